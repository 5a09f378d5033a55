## Removing samples and forgetting classes: exactly the right ones go, from the landmarks too.

%!shared X, y, Xtest, photos, called, landmarks
%! [X, y, Xtest] = load_digits();
%! photos = @(digit, which) X(find(y == digit)(which), :);
%! called = @(name, count) repmat({name}, count, 1);
%! landmarks = @(stats) dpl_stats_train(stats).report.Landmarks;

%!test # a class's own landmarks go, after a name that sorts first has joined and the model has shrunk
%! [old, who] = deal([photos(1, 1:5); photos(2, 1:8)], [called('bob', 5); called('zoe', 8)]);
%! stats = dpl_stats_add(dpl_stats(dpl_train(old, who, 'Kernel', 'rbf', 'SamplesPerLandmark', 1)), old, who);
%! second = dpl_stats_train(dpl_stats_add(stats, photos(0, 1:3), called('aaron', 3)));
%! others = [photos(0, 11); photos(1, 11); photos(2, 11)];
%! for model = {second, through_file(dpl_compact(second), @dpl_save, @dpl_load)}
%!   stats = dpl_stats_add(dpl_stats(model{1}), others, {'aaron', 'bob', 'zoe'});
%!   lost = @(name) landmarks(stats) - landmarks(dpl_stats_drop(stats, name));
%!   assert(cellfun(lost, {'aaron', 'bob', 'zoe'}), [3, 5, 8] + 1);
%! end

%!test # the last class with landmarks can be dropped, and the samples that stay take over
%! bob = photos(1, 1:6);
%! bob(:, 30) = pi;
%! mark = char(typecast(pi, 'uint8'));
%! stats = dpl_stats_add(dpl_stats('Kernel', 'polynomial', 'Normalize', false, 'Landmarks', bob), bob, called('bob', 6));
%! kept = dpl_stats_add(stats, [photos(0, 1:9); photos(2, 1:9)], [called('eve', 9); called('zoe', 9)]);
%! [fewer, id] = warned(@dpl_stats_drop, kept, 'bob');
%! assert(holds(kept, mark) && ~holds(fewer, mark) && isempty(id));
%! assert(dpl_predict(dpl_stats_train(fewer), [photos(0, 1); photos(2, 1)]), {'eve'; 'zoe'});
%! ## Where no other class keeps its samples, the class still goes, and the caller is told what stays.
%! rand('state', 1);
%! scatters = dpl_stats_add(stats, 16 * rand(2002, 64), [called('eve', 1001); called('zoe', 1001)]);
%! [fewer, id, message] = warned(@dpl_stats_drop, scatters, 'bob');
%! assert({fewer.classes, id}, {{'eve'; 'zoe'}, 'dpl:gallery'});
%! assert(holds(fewer, mark) && ~isempty(strfind(message, 'landmarks remain')));
%! assert(isempty(nthargout(2, @warned, @dpl_stats_drop, fewer, 'eve')));

%!test # a heavy sample comes and goes without a trace, and only true samples can be removed
%! [A, a] = deal(X(1:100, :), y(1:100));
%! for kind = {{}, {'Normalize', false}, {'Kernel', 'rbf', 'Width', 0.03, 'Landmarks', A}}
%!   stats = dpl_stats_add(dpl_stats(kind{1}{:}), A, a);
%!   heavy = {A(1, :) + 1, 0, 'Weights', 2e8};
%!   after = dpl_stats_remove(dpl_stats_add(stats, heavy{:}), heavy{:});
%!   assert(after.weights, stats.weights);
%!   assert(residuals(dpl_stats_train(after), A), residuals(dpl_stats_train(stats), A));
%!   assert(sum(dpl_stats_remove(after, A(1:30, :), a(1:30)).weights), 70);
%!   raises('dpl:data', 'added', @dpl_stats_remove, after, -A(1, :), a(1));
%! end
%! unscaled = dpl_stats_add(dpl_stats('Normalize', false), A, a);
%! raises('dpl:data', 'added', @dpl_stats_remove, unscaled, A(1, :) / 2, a(1));

%!test # a removed sample is no landmark any more
%! [A, a] = deal(X(1:60, :), y(1:60));
%! A(5, 30) = pi;
%! model = dpl_train(A, a, 'Kernel', 'polynomial', 'Normalize', false, 'Standardize', false, ...
%!   'SamplesPerLandmark', 1);
%! stats = dpl_stats_add(dpl_stats(model), A, a);
%! fewer = dpl_stats_remove(stats, A(5, :), a(5));
%! mark = char(typecast(pi, 'uint8'));
%! assert(holds(stats, mark) && ~holds(fewer, mark) && landmarks(fewer) == 59);

%!test # a class whose samples are all removed and added again keeps its label
%! stats = dpl_stats_add(dpl_stats(), X(1:3, :), {'ann', 'bob', 'zoe'});
%! emptied = through_file(dpl_stats_remove(stats, X(2, :), 'bob'), @dpl_stats_save, @dpl_stats_load);
%! assert(emptied.classes, {'ann'; 'zoe'});
%! assert(dpl_stats_add(emptied, X(4, :), 'bob').ids, stats.ids);

%!test # compacting, merging, forgetting and loading keep to a memory limit
%! model = dpl_train(X(1:200, :), y(1:200), 'Kernel', 'rbf');
%! stats = dpl_stats_add(dpl_stats(model), X(1:200, :), y(1:200));
%! [file, cleanup] = scratch_file('gallery');
%! dpl_stats_save(stats, file);
%! dpl_save(model, [file, '.dpl']);
%! for call = {{@dpl_compact, model}, {@dpl_stats_merge, stats, stats}, {@dpl_stats_drop, stats, 3}, ...
%!     {@dpl_stats_load, file}, {@dpl_load, [file, '.dpl']}}
%!   raises('dpl:memory', '1000 bytes', call{1}{:}, 'MemoryLimit', 1000);
%! end
