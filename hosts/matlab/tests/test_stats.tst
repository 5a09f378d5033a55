## Galleries give the model of a single call, and are plain values too.

%!shared X, y, Xtest, names, stats
%! [X, y, Xtest] = load_digits();
%! names = {'zero'; 'one'; 'two'; 'three'; 'four'; 'five'; 'six'; 'seven'; 'eight'; 'nine'}(y + 1);
%! stats = dpl_stats_add(dpl_stats(), X, names);

%!function agree(stats, Xtest, X, y, varargin)
%!  whole = dpl_train(X, y, 'Atoms', 8, 'Tau', 0.05, varargin{:});
%!  model = dpl_stats_train(stats, 'Atoms', 8, 'Tau', 0.05);
%!  assert(model.classes, whole.classes);
%!  assert(residuals(model, Xtest), residuals(whole, Xtest), 1e-6);
%!endfunction

%!test # batches that bring new classes, for each kind of label
%! for labels = {y, int8(-y), y / 2, names, char(names)}
%!   batched = dpl_stats();
%!   for batch = [y == 4, y > 4, y < 4]
%!     batched = dpl_stats_add(batched, X(batch, :), labels{1}(batch, :));
%!   end
%!   agree(batched, Xtest, X, labels{1});
%! end

%!test # every result follows the ascending classes, whatever order they came in
%! late = dpl_stats();
%! for digit = 0:9
%!   late = dpl_stats_add(late, X(y == digit, :), names(y == digit));
%! end
%! [model, whole] = deal(dpl_stats_train(late, 'Atoms', 4, 'Tau', 0.05), dpl_train(X, names, 'Atoms', 4, 'Tau', 0.05));
%! assert({late.classes, late.weights}, {stats.classes, stats.weights});
%! assert(dpl_predict(model, Xtest), dpl_predict(whole, Xtest));
%! assert(dpl_codes(model, Xtest), dpl_codes(whole, Xtest), 1e-6);
%! assert(nthargout(1:2, @dpl_dictionaries, model), nthargout(1:2, @dpl_dictionaries, whole), 1e-6);

%!test # merging, with classes in common and not, and with nothing
%! part = y < 3 | (y < 6 & mod(1:rows(X), 2)');
%! a = dpl_stats_add(dpl_stats(), X(part, :), names(part));
%! b = dpl_stats_add(dpl_stats(), X(~part, :)', names(~part), 'ObservationsIn', 'columns');
%! agree(dpl_stats_merge(a, b), Xtest, X, names);
%! agree(dpl_stats_merge(dpl_stats_merge(dpl_stats(), b), a), Xtest, X, names);
%! agree(dpl_stats_merge(stats, dpl_stats()), Xtest, X, names);
%! agree(dpl_stats_merge(stats, stats), Xtest, X, names, 'Weights', 2 + 0 * y);

%!test # weights, a bias and a kernel
%! w = 1 + mod(y + (1:rows(X))', 3);
%! settings = {'Kernel', 'rbf', 'Width', 2, 'Landmarks', X(1:50, :), 'Bias', true};
%! weighted = dpl_stats_add(dpl_stats(settings{:}), X, y, 'Weights', w);
%! assert(weighted.weights, accumarray(y + 1, w));
%! agree(weighted, Xtest, X, y, settings{:}, 'Weights', w);

%!test # dropping forgets the samples and the name
%! fewer = dpl_stats_drop(dpl_stats_drop(stats, 'seven'), {'one', 'nine'});
%! kept = ~ismember(y, [1 7 9]);
%! agree(fewer, Xtest, X(kept, :), names(kept));
%! assert(isempty(strfind(char(fewer.file.statistics.bytes'), 'seven')));
%! assert(isempty(dpl_stats_drop(fewer, fewer.classes).classes));
%! assert(dpl_stats_drop(dpl_stats_add(dpl_stats(), X, y), 1:8).classes, [0; 9]);

%!test # enrolment: one new class, one sample at a time, into a saved gallery
%! old = dpl_stats_add(dpl_stats(), X(y ~= 5, :), names(y ~= 5));
%! enrolled = through_file(old, @dpl_stats_save, @dpl_stats_load);
%! assert(isequal(enrolled, old));
%! before = gateway('cache_misses');
%! for i = find(y == 5)'
%!   enrolled = dpl_stats_add(enrolled, X(i, :), 'five');
%! end
%! assert(gateway('cache_misses'), before);
%! agree(enrolled, Xtest, X, names);

%!test # a change, accepted or not, leaves the old value as it was
%! dpl_stats_add(stats, X, names);
%! dpl_stats_drop(stats, 'one');
%! raises('dpl:data', 'NaN', @dpl_stats_add, stats, NaN(1, 64), 'a new class');
%! agree(stats, Xtest, X, names);
%! assert(isequal(dpl_stats_add(stats, zeros(0, 64), []), stats));

%!test # labels keep their first type until one does not fit it
%! small = dpl_stats_add(dpl_stats(), X(1:2, :), int8([1 2]));
%! assert(dpl_stats_add(small, X(3, :), 3).classes, int8([1; 2; 3]));
%! assert(dpl_stats_add(small, X(3, :), 300).classes, [1; 2; 300]);
%! assert(dpl_stats_add(dpl_stats_add(dpl_stats(), X(1, :), single(1)), X(2, :), 0.1).classes, [0.1; 1]);

%!test # another program's legend is kept
%! bytes = gateway('stats_new', struct('Legend', 'notes'));
%! bytes = gateway('stats_add', bytes, X, int64(y), [], struct()){1};
%! foreign = dpl_stats();
%! foreign.file.statistics.bytes = bytes;
%! more = dpl_stats_add(foreign, X, y + 1);
%! assert(legend_in(more.file.statistics.bytes), 'notes');

%!test # errors
%! raises('dpl:labels', 'numbers cannot join text', @dpl_stats_add, stats, X, y);
%! raises('dpl:labels', 'no class ''100%s''', @dpl_stats_drop, stats, '100%s');
%! raises('dpl:data', '63', @dpl_stats_add, stats, X(:, 2:end), names);
%! raises('dpl:data', 'class', @dpl_stats_train, dpl_stats());
%! raises('dpl:option', 'Weights', @dpl_stats, 'Weights', 3);
%! raises('dpl:argument', 'statistics', @dpl_stats_train, dpl_train(X, y));
