## Enrolling with no other data than the gallery: calibration, tuning, newcomers and explanations.

%!shared X, y, Xtest, ytest, names, gallery_of
%! [X, y, Xtest, ytest] = load_digits();
%! [X, y] = deal(X(1:300, :), y(1:300));
%! names = strcat({'digit '}, num2cell(char('0' + y)));
%! gallery_of = @(model, X, y) through_file(dpl_stats_add(dpl_stats(model), X, y), ...
%!   @dpl_stats_save, @dpl_stats_load);

%!test # a gallery from a calibrated model gives calibrated models, unless it is told not to
%! [A, a, B, b] = load_digits();
%! [A, a] = deal([A; B], [a; b]);
%! [known, old] = deal(mod(1:rows(A), 2)' == 1, mod(1:rows(A), 2)' == 1 & a < 9);
%! stats = gallery_of(dpl_train(A(old, :), a(old), 'Calibrate', true), A(old, :), a(old));
%! stats = dpl_stats_add(stats, A(known & ~old, :), a(known & ~old));
%! for budget = [0, 40e3]
%!   model = dpl_stats_train(stats, 'MaxBytes', budget);
%!   assert(mean(dpl_familiarity(model, A(~known, :)) <= 0.05), 0.05, 0.03);
%!   assert(model.compact, budget > 0);
%! end
%! assert(model.report.Bytes <= 40e3);
%! assert(isempty(dpl_stats_train(stats, 'Calibrate', false).calibration));

%!test # any gallery calibrates on request, as one call does
%! stats = dpl_stats_add(dpl_stats(), X, y);
%! assert(isempty(dpl_stats_train(stats).calibration));
%! assert(dpl_familiarity(dpl_stats_train(stats, 'Calibrate', true), Xtest), ...
%!   dpl_familiarity(dpl_train(X, y, 'Calibrate', true), Xtest), 0.02);

%!test # a gallery remembers its model's budget
%! stats = gallery_of(dpl_train(X(y < 9, :), y(y < 9), 'MaxBytes', 20e3), X, y);
%! assert(dpl_stats_train(stats).report.Bytes <= 20e3);
%! assert(~dpl_stats_train(stats, 'MaxBytes', 0).compact);

%!test # tuning afresh gives the model of one call, and the help's example carries on from it
%! stats = dpl_stats_add(dpl_stats(), X, names);
%! evalc(regexp(help('dpl_stats_tune'), 'new ones:(.*)See also', 'tokens', 'once'){1});
%! whole = dpl_tune(X, names);
%! assert({model.settings, model.classes}, {whole.settings, whole.classes});
%! assert(residuals(model, Xtest), residuals(whole, Xtest), 1e-6);
%! assert(residuals(dpl_stats_train(stats), Xtest), residuals(model, Xtest), 1e-5);
%! swept = dpl_stats_tune(stats, 'Lambda', [1e-3 1e-2], 'Tau', [0.05 0.1], 'GridOnly', true);
%! assert(numel(swept.scores.Accuracy), 4);
%! raises('dpl:option', 'Groups', @dpl_stats_tune, stats, 'Groups', y);

%!test # a gallery says when it becomes a stream, which refuses what needs the samples
%! first = gallery_of(dpl_train(X, names, 'Calibrate', true), X, names);
%! [stats, id, message] = warned(@dpl_stats_add, first, X, names, 'KeepBytes', 1e5);
%! assert(strcmp(id, 'dpl:gallery') && ~isempty(strfind(message, 'keep_bytes')));
%! raises('dpl:data', 'stream', @dpl_stats_tune, stats);
%! raises('dpl:data', 'stream', @dpl_stats_train, stats, 'Calibrate', true);
%! raises('dpl:data', 'stream', @dpl_stats_nearest, stats, X, 'digit 1');
%! raises('dpl:data', 'stream', @dpl_stats_remove, stats, X, names);
%! assert(size(dpl_stats_samples(stats, 'digit 1')), [0, 64]);
%! [model, id, message] = warned(@dpl_stats_train, stats);
%! assert(isempty(model.calibration) && strcmp(id, 'dpl:model'));
%! assert(~isempty(strfind(message, 'not calibrated')), message);

%!test # empty copies of a stream merge exactly
%! whole = dpl_stats_add(dpl_stats('Kernel', 'rbf', 'KeepBytes', 0), X, names);
%! half = @(rows) dpl_stats_add(dpl_stats(whole), X(rows, :), names(rows));
%! merged = dpl_stats_merge(half(1:7), half(8:300));
%! assert(residuals(dpl_stats_train(merged), Xtest), residuals(dpl_stats_train(whole), Xtest), 1e-6);

%!test # groups of any type mean the same in every batch
%! for groups = {mod(1:300, 7)', strcat({'writer '}, num2cell(char('a' + mod(1:300, 7)')))}
%!   model = dpl_train(X, y, 'Groups', groups{1}, 'Calibrate', true);
%!   raises('dpl:data', 'groups', @dpl_stats_add, dpl_stats(model), X, y);
%!   stats = dpl_stats_add(dpl_stats(model), X(1:3, :), y(1:3), 'Groups', groups{1}(1:3));
%!   stats = dpl_stats_add(stats, X(4:end, :), y(4:end), 'Groups', groups{1}(4:end));
%!   assert(dpl_familiarity(dpl_stats_train(stats), Xtest), dpl_familiarity(model, Xtest));
%! end

%!test # BoostRare finds more of a newcomer's samples; galleries remember it, and tuning honours it
%! [A, a] = load_digits();
%! ## The four are by several writers, since the offset is fitted by holding each of them out.
%! kept = a ~= 3 | mod(cumsum(a == 3), 24) == 1;
%! [A, a] = deal(A(kept, :), a(kept));
%! recall = @(model) mean(dpl_predict(model, Xtest(ytest == 3, :)) == 3);
%! boosted = dpl_train(A, a, 'BoostRare', true);
%! assert(recall(boosted) > recall(warned(@dpl_train, A, a)));
%! paper = @(varargin) warned(@dpl_train, A, a, 'Tau', 0.05, varargin{:});
%! assert(min(recall(boosted), recall(paper('BoostRare', true))) > recall(paper()) + 0.2);
%! for stats = {dpl_stats_add(dpl_stats('BoostRare', true), A, a), gallery_of(boosted, A, a)}
%!   assert(residuals(dpl_stats_train(stats{1}), Xtest), residuals(boosted, Xtest), 1e-6);
%! end
%! assert(dpl_stats_tune(stats{1}, 'Kernel', 'linear').settings.BoostRare);
%! assert(~warned(@dpl_stats_train, stats{1}, 'BoostRare', false).settings.BoostRare);

%!test # newcomers become landmarks, unless the landmarks were given by hand
%! old = y < 9;
%! first = @(varargin) dpl_train(X(old, :), y(old), 'Kernel', 'rbf', varargin{:});
%! grown = dpl_stats_train(gallery_of(first('SamplesPerLandmark', 1), X, y));
%! means = dpl_stats_train(gallery_of(first(), X, y)).report.Landmarks;
%! assert(first().report.Landmarks < means && means <= 100);
%! fixed = dpl_stats_train(dpl_stats_add(dpl_stats('Kernel', 'rbf', 'Landmarks', X(old, :)), X, y));
%! assert([grown.report.Landmarks, fixed.report.Landmarks], [300, sum(old)]);

%!test # a gallery remembers the atoms that were asked for, and not what they came to
%! few = arrayfun(@(i) sum(y(1:i) == y(i)), 1:300)' <= 3;
%! atoms = @(varargin) dpl_stats_train(gallery_of(dpl_train(X(few, :), y(few), varargin{:}), X, y)).settings.Atoms;
%! assert([atoms(), atoms('Atoms', 3)], [dpl_train(X, y).settings.Atoms, 3]);
%! tuned = warned(@dpl_tune, X(few, :), y(few));
%! assert(dpl_stats_train(gallery_of(tuned, X, y)).report.Codes > 3);

%!test # text joins a gallery of numbers, which then refuses numbers
%! stats = dpl_stats_add(dpl_stats(), X(y < 2, :), y(y < 2) + 5);
%! zoe = X(y == 2, :);
%! more = dpl_stats_add(stats, zoe, repmat({'zoe'}, rows(zoe), 1));
%! assert({more.classes, more.ids}, {{'5'; '6'; 'zoe'}, int64([5; 6; 7])});
%! assert(dpl_predict(dpl_stats_train(more), zoe(1, :)), {'zoe'});
%! assert(dpl_stats_add(more, zoe(1, :), '5').weights, more.weights + [1; 0; 0]);
%! raises('dpl:labels', 'numbers cannot join text', @dpl_stats_add, more, zoe(1, :), 5);

%!test # two classes never go by one name
%! stats = dpl_stats_add(dpl_stats(), X(1:2, :), [1 2]);
%! raises('dpl:data', '"2"', @dpl_stats_rename, stats, 1, '2');
%! renamed = dpl_stats_rename(dpl_stats_drop(stats, 2), 1, '2');
%! assert(dpl_stats_add(renamed, X(2, :), '2').classes, {'2'});

%!test # the nearest enrolled samples explain a label, under a kernel too
%! unit = @(X) normcol_equal(X')';
%! for kernel = {'linear', 'rbf'}
%!   model = dpl_train(X, names, 'Kernel', kernel{1});
%!   stats = gallery_of(model, single(X), names);
%!   label = dpl_predict(model, Xtest(1:12, :));
%!   [row, distance] = dpl_stats_nearest(stats, Xtest(1:12, :)', label, 3, 'ObservationsIn', 'columns');
%!   for i = 1:12
%!     own = X(strcmp(names, label{i}), :);
%!     assert(dpl_stats_samples(stats, label{i}), own);
%!     [sorted, order] = sort(sqrt(sumsq(unit(own) - unit(Xtest(i, :)), 2)));
%!     assert([row(i, :); distance(i, :)], [order(1:3), sorted(1:3)]', 1e-7);
%!   end
%! end
%! photo = X(7, :);
%! evalc(regexp(help('dpl_stats_nearest'), 'Example:(.*)See also', 'tokens', 'once'){1});
%! assert(alike(1, :), photo);
%! assert(size(dpl_stats_nearest(stats, zeros(0, 64), label)), [0, 1]);
%! raises('dpl:argument', 'k is 300', @dpl_stats_nearest, stats, photo, label, 300);
%! raises('dpl:argument', 'whole number', @dpl_stats_nearest, stats, photo, label, 1.5);
%! raises('dpl:labels', 'no class ''zoe''', @dpl_stats_samples, stats, 'zoe');
