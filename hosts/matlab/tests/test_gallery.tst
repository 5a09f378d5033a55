## The life of a gallery: labels, names, corrections, forgetting and carrying on.

%!shared X, y, names, Xtest, kinds
%! [X, y, Xtest] = load_digits();
%! [X, y, Xtest] = deal(X(1:150, :), y(1:150), Xtest(1:40, :));
%! names = strcat({'person '}, num2cell(char('0' + y)));
%! kinds = {{'Tau', 0.05}, {'Tau', 0.05, 'Kernel', 'rbf', 'Landmarks', X}};

%!function stats = from_c(X, ids, legend)
%!  bytes = gateway('stats_add', gateway('stats_new', struct('Legend', legend)), X, ids, [], ...
%!    struct('Legend', legend)){1};
%!  stats = reloaded(struct('file', struct('statistics', struct('bytes', bytes))));
%!endfunction

%!function stats = reloaded(stats)
%!  stats = through_file(stats, @dpl_stats_save, @dpl_stats_load);
%!endfunction

%!function same_model(a, b, Xtest)
%!  assert(a.classes, b.classes);
%!  assert(residuals(dpl_stats_train(a), Xtest), residuals(dpl_stats_train(b), Xtest), 1e-6);
%!endfunction

%!test # labels, however large, and other programs' notes last through every change
%! for ids = {int64([101; 205]), int64(2)^60 + int64([1; 2])}
%!   legend = sprintf('{"type":"string","labels":[%d,%d],"names":["zoe","bob"],"site":"door 4"}', ids{1});
%!   stats = from_c(X(1:2, :), ids{1}, legend);
%!   assert({stats.classes, stats.ids}, {{'bob'; 'zoe'}, flipud(ids{1})});
%!   stats = reloaded(dpl_stats_add(stats, X(3:4, :), {'zoe', 'aaron'}));
%!   all_ids = [ids{1}(2) + 1; flipud(ids{1})];
%!   assert({stats.classes, stats.weights}, {{'aaron'; 'bob'; 'zoe'}, [1; 1; 2]});
%!   model = dpl_stats_train(stats);
%!   assert(isequal(stats.ids, model.ids, all_ids));
%!   assert(dpl_predict(model, X(1:4, :)), {'zoe'; 'bob'; 'zoe'; 'aaron'});
%!   stats = dpl_stats_add(reloaded(dpl_stats_drop(stats, 'aaron')), X(5, :), 'eve');
%!   assert(isequal(stats.ids, [ids{1}(2); ids{1}(2) + 2; ids{1}(1)]) && holds(stats, 'door 4'));
%! end

%!test # a free-text legend lasts through adding and naming
%! big = int64(2)^60 + int64([1; 2]);
%! stats = reloaded(dpl_stats_add(from_c(X(1:2, :), big, 'my notes'), X(3, :), big(2)));
%! assert(isequal(stats.classes, big) && isequal(stats.weights, [1; 2]));
%! assert(legend_in(stats.file.statistics.bytes), 'my notes');
%! stats = reloaded(dpl_stats_rename(stats, big(2), 'zoe'));
%! assert(stats.classes, {'1152921504606846977'; 'zoe'});
%! assert(isequal(stats.ids, big) && holds(stats, 'my notes'));
%! assert(dpl_stats_rename(stats, big(1), 'bob').classes, {'bob'; 'zoe'});
%! raises('dpl:labels', 'no class 1152921504606846979', @dpl_stats_drop, stats, big(2) + 1);

%!test # renaming
%! stats = dpl_stats_add(dpl_stats(), X, names);
%! renamed = dpl_stats_rename(stats, 'person 9', '100%s Zoë');
%! assert({renamed.classes{1}, renamed.ids(1)}, {'100%s Zoë', stats.ids(10)});
%! assert(~holds(renamed, 'person 9'));
%! same_model(renamed, dpl_stats_add(dpl_stats(), X, strrep(names, 'person 9', '100%s Zoë')), Xtest);
%! raises('dpl:data', 'person 1', @dpl_stats_rename, stats, 'person 9', 'person 1');
%! for bad = {7, '', {''}, {'a', 'b'}}
%!   raises('dpl:labels', 'one text', @dpl_stats_rename, stats, 'person 9', bad{1});
%! end
%! raises('dpl:labels', 'no class ''nobody''', @dpl_stats_rename, stats, 'nobody', 'a');
%! raises('dpl:labels', 'one class', @dpl_stats_rename, stats, names(1:2), 'a');

%!test # merging two classes, and moving a sample
%! for kind = kinds
%!   gathered = @(X, y, varargin) dpl_stats_add(dpl_stats(kind{1}{:}), X, y, varargin{:});
%!   stats = gathered(X, names);
%!   merged = dpl_stats_merge_classes(stats, 'person 7', 'person 1');
%!   same_model(merged, gathered(X, strrep(names, '1', '7')), Xtest);
%!   assert(isequal(merged.ids, stats.ids([1, 3:10])) && ~holds(merged, 'person 1'));
%!   raises('dpl:labels', 'no class', @dpl_stats_merge_classes, merged, 'person 7', 'person 1');
%!   wrong = gathered(X, [{'person 5'}; names(2:end)]);
%!   moved = dpl_stats_add(dpl_stats_remove(wrong, X(1, :), 'person 5'), X(1, :), names{1});
%!   ## A landmark that the caller gave goes with its sample, and does not come back.
%!   expected = cellfun(@(own) own(1 + (rows(own) > 1):end, :), kind{1}, 'UniformOutput', false);
%!   same_model(moved, dpl_stats_add(dpl_stats(expected{:}), X, names), Xtest);
%!   raises('dpl:data', 'added', @dpl_stats_remove, stats, Xtest(1, :), 'person 5');
%! end
%! w = 1 + mod(1:150, 3);
%! fewer = dpl_stats_remove(dpl_stats_add(dpl_stats(), X, y / 2, 'Weights', w), X(1:20, :)', y(1:20) / 2, ...
%!   'Weights', w(1:20), 'ObservationsIn', 'columns');
%! same_model(fewer, dpl_stats_add(dpl_stats(), X(21:end, :), y(21:end) / 2, 'Weights', w(21:end)), Xtest);

%!test # nothing saved after a drop holds the name or the samples
%! marked = X;
%! marked(y == 4, 30) = pi;
%! mark = char(typecast(pi, 'uint8'));
%! for kind = {{}, {'Kernel', 'polynomial', 'Landmarks', marked}}
%!   stats = dpl_stats_add(dpl_stats('Normalize', false, kind{1}{:}), marked, names);
%!   assert(holds(stats, 'person 4') && holds(stats, mark));
%!   stats = dpl_stats_drop(reloaded(stats), 'person 4');
%!   model = dpl_stats_train(stats);
%!   for value = {stats, model}
%!     assert(~holds(value{1}, 'person 4') && ~holds(value{1}, mark));
%!   end
%! end
%! assert(model.settings.Landmarks, sum(y ~= 4));

%!test # carrying on from a tuned model
%! old = y ~= 0;
%! for kernel = {'linear', 'rbf'}
%!   tuned = dpl_tune(X(old, :), names(old), 'Kernel', kernel{1}, 'Lambda', [0.02 0.04], 'Atoms', 7);
%!   stats = reloaded(dpl_stats_add(dpl_stats(tuned), X(old, :), names(old)));
%!   assert(residuals(dpl_stats_train(stats), Xtest), residuals(tuned, Xtest), 1e-5);
%!   stats = dpl_stats_add(stats, X(~old, :), names(~old));
%!   model = dpl_stats_train(stats);
%!   ## Only the offset and a kernel's landmarks follow the newcomer.
%!   assert(model.settings.Landmarks > tuned.settings.Landmarks, strcmp(kernel{1}, 'rbf'));
%!   expected = setfield(tuned.settings, 'Landmarks', model.settings.Landmarks);
%!   expected.RareOffset = model.settings.RareOffset;
%!   assert({model.settings, model.ids}, {expected, [9; tuned.ids]});
%!   assert(mean(strcmp(dpl_predict(model, X), names)) > 0.95);
%!   fewer = dpl_stats_train(stats, 'Atoms', 3).settings;
%!   assert(rmfield(fewer, {'Rank', 'RareOffset'}), rmfield(setfield(expected, 'Atoms', 3), {'Rank', 'RareOffset'}));
%! end
%! raises('dpl:option', 'model', @dpl_stats, tuned, 'Kernel', 'rbf');

%!test # the help's example finds flipped labels
%! [X2, y2] = load_digits();
%! flipped = 50:90:899;
%! y2(flipped) = mod(y2(flipped) + 5, 10);
%! example = regexp(get_help_text('dpl_held_out_residuals'), 'first:(.*)See also', 'tokens', 'once'){1};
%! eval(regexprep(example, '\<([Xy])\>', '$12'));
%! assert(sum(ismember(suspect(1:20), flipped)) >= 9);
%! for kind = kinds
%!   [by_name, classes] = dpl_held_out_residuals(X, names, kind{1}{:});
%!   assert(classes, unique(names));
%!   assert(by_name, dpl_held_out_residuals(X, int8(y), kind{1}{:}), 1e-9);
%!   assert(mean(nthargout(2, @min, by_name, [], 2) == y + 1) > 0.85);
%! end
%! by = @(folds) dpl_held_out_residuals(X, y, 'Atoms', 2, 'Folds', folds);
%! assert(~isequal(by(2), by(3)));
%! raises('dpl:setting', 'Folds', by, y);

%!test # reconstructions are in the user's units, and agree with the residuals
%! model = dpl_stats_train(dpl_stats_add(dpl_stats_add(dpl_stats(), X(y > 4, :), names(y > 4)), ...
%!   X(y <= 4, :), names(y <= 4)), 'Tau', 0.05);
%! [label, r] = dpl_predict(model, Xtest);
%! lost = @(seen) sumsq(Xtest - seen, 2) ./ sumsq(Xtest, 2);
%! assert(lost(dpl_reconstruct(model, Xtest, 'person 3')), r(:, 4), 1e-9);
%! assert(lost(dpl_reconstruct(model, uint16(Xtest'), label, 'ObservationsIn', 'columns')), min(r, [], 2), 1e-9);
%! shifted = dpl_train(1000 + 50 * X, y, 'Standardize', true);
%! seen = dpl_reconstruct(shifted, 1000 + 50 * X, y);
%! assert(norm(seen - (1000 + 50 * X), 'fro') < 0.5 * norm(50 * (X - mean(X)), 'fro'));
%! raises('dpl:data', '2 labels for 40', @dpl_reconstruct, model, Xtest, label(1:2));
%! raises('dpl:labels', 'no class 3', @dpl_reconstruct, model, Xtest, 3);
%! raises('dpl:unsupported', 'kernel', @dpl_reconstruct, dpl_train(X, y, 'Kernel', 'rbf'), Xtest, 3);

%!test # values that SAVE kept before they had the fields ids and feature_names
%! stats = rmfield(dpl_stats_add(dpl_stats(), X, names), {'ids', 'feature_names'});
%! model = rmfield(dpl_stats_train(stats), {'ids', 'feature_names'});
%! assert(dpl_predict(warned(@dpl_calibrate, model, X, names), X), dpl_predict(model, X));
%! assert(dpl_stats_drop(stats, 'person 0').ids, int64(1:9)');
