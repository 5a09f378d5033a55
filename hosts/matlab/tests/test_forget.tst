## Removing samples and forgetting classes: exactly the right ones go, from the landmarks too.

%!shared X, y, Xtest, photos, called, landmarks
%! [X, y, Xtest] = load_digits();
%! photos = @(digit, which) X(find(y == digit)(which), :);
%! called = @(name, count) repmat({name}, count, 1);
%! landmarks = @(stats) dpl_stats_train(stats).report.Landmarks;

%!test # a gallery takes no landmark, and no name of an absent class, from its model
%! [old, who] = deal([photos(1, 1:5); photos(2, 1:8)], [called('bob', 5); called('zoe', 8)]);
%! old(6:end, 30) = pi;
%! model = dpl_train(old, who, 'Kernel', 'polynomial', 'Normalize', false, 'Tau', 0.05, 'SamplesPerLandmark', 1);
%! stats = dpl_stats_add(dpl_stats(model), [old(1:5, :); photos(0, 1:3)], [who(1:5); called('aaron', 3)]);
%! mark = char(typecast(pi, 'uint8'));
%! assert(holds(model, mark) && landmarks(stats) == 8);
%! for value = {stats, dpl_stats_train(stats)}
%!   assert(~holds(value{1}, mark) && ~holds(value{1}, 'zoe'));
%! end

%!test # landmarks that were given go with their class, and the samples that stay take over
%! bob = photos(1, 1:6);
%! bob(:, 30) = pi;
%! mark = char(typecast(pi, 'uint8'));
%! stats = dpl_stats_add(dpl_stats('Kernel', 'polynomial', 'Normalize', false, 'Landmarks', bob), bob, called('bob', 6));
%! kept = dpl_stats_add(stats, [photos(0, 1:9); photos(2, 1:9)], [called('eve', 9); called('zoe', 9)]);
%! [fewer, id] = warned(@dpl_stats_drop, kept, 'bob');
%! assert(holds(kept, mark) && ~holds(fewer, mark) && isempty(id));
%! assert(dpl_predict(dpl_stats_train(fewer), [photos(0, 1); photos(2, 1)]), {'eve'; 'zoe'});

%!test # a heavy sample comes and goes without a trace, and only true samples can be removed
%! [A, a] = deal(X(1:100, :), y(1:100));
%! for kind = {{}, {'Normalize', false}, {'Kernel', 'rbf', 'Width', 0.03, 'Landmarks', A}}
%!   stats = dpl_stats_add(dpl_stats(kind{1}{:}), A, a);
%!   heavy = {A(1, :) + 1, 0, 'Weights', 2e8};
%!   after = dpl_stats_remove(dpl_stats_add(stats, heavy{:}), heavy{1:2});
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

%!test # compacting, merging, forgetting and loading keep to a memory limit
%! model = dpl_train(X(1:200, :), y(1:200), 'Kernel', 'rbf');
%! stats = dpl_stats_add(dpl_stats(model), X(1:200, :), y(1:200), 'KeepBytes', 0);
%! [file, cleanup] = scratch_file('gallery');
%! dpl_stats_save(stats, file);
%! dpl_save(model, [file, '.dpl']);
%! for call = {{@dpl_compact, model}, {@dpl_stats_merge, stats, stats}, {@dpl_stats_drop, stats, 3}, ...
%!     {@dpl_stats_load, file}, {@dpl_load, [file, '.dpl']}}
%!   raises('dpl:memory', '1000 bytes', call{1}{:}, 'MemoryLimit', 1000);
%! end
