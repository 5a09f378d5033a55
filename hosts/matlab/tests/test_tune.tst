## dpl_tune and dpl_probabilities.

%!shared X, y, Xtest, ytest, linear
%! [X, y, Xtest, ytest] = load_digits();
%! X = X(1:300, :);
%! y = y(1:300);
%! linear = {'Kernel', 'linear', 'Bias', false, 'Gamma', 1e-3};

%!test # the default search
%! names = cellstr(num2str(y));
%! model = dpl_tune(X, names);
%! label = dpl_predict(model, Xtest);
%! assert(mean(str2double(label) == ytest) > 0.9);
%! assert(ismember({'linear', 'rbf'}, model.scores.Kernel));
%! row = model.search.Chosen;
%! assert({model.scores.Kernel{row}, model.scores.Lambda(row), model.scores.Accuracy(row)}, ...
%!   {model.settings.Kernel, model.settings.Lambda, model.search.Accuracy});
%! probability = dpl_probabilities(model, Xtest);
%! assert(sum(probability, 2), ones(rows(Xtest), 1), 1e-12);
%! [~, best] = max(probability, [], 2);
%! assert(model.classes(best), label);
%! loaded = through_file(model, @dpl_save, @dpl_load);
%! assert(isequaln(loaded, model));
%! assert(dpl_probabilities(loaded, Xtest', 'ObservationsIn', 'columns'), probability, 1e-9);

%!test # one value fixes a setting, and a list is a grid
%! model = dpl_tune(X, y, linear{:}, 'Lambda', [1e-3 1e-2], 'Atoms', {4, int8(8)}, 'Folds', 3, ...
%!   'SearchSamples', 200);
%! assert(sortrows([model.scores.Atoms, model.scores.Lambda]), [4 1e-3; 4 1e-2; 8 1e-3; 8 1e-2]);
%! assert(model.scores.Gamma, repmat(1e-3, 4, 1));
%! assert(model.search.Folds == 3 && model.search.SearchSamples < 300);

%!test # grids of words and of biases, and the library's own list
%! model = dpl_tune(X, y, linear{:}, 'Lambda', 0.01, 'Kernel', {'RBF', 'polynomial'}, 'Width', [1 2]);
%! assert(unique(model.scores.Kernel), {'polynomial'; 'rbf'});
%! model = dpl_tune(X, y, linear{:}, 'Lambda', 0.01, 'Bias', {false, true, 3});
%! assert(numel(unique(model.scores.Bias)), 3);
%! model = dpl_tune(X, y, linear{:}, 'Lambda', 0.01, 'Tau', 'search');
%! assert(numel(unique(model.scores.Tau)) > 1);

%!test # given folds, of any type, and weights: the score is that of a loop over the folds
%! group = mod(1:300, 3)' + 1;
%! w = 1 + mod(1:300, 2)';
%! settings = [linear, {'Lambda', 0.01, 'Atoms', 2}];
%! model = dpl_tune(X, y, settings{:}, 'Folds', {'u', 'v', 'w'}(group), 'Weights', w);
%! right = false(300, 1);
%! for out = group == 1:3
%!   fold = dpl_train(X(~out, :), y(~out), settings{:}, 'Weights', w(~out));
%!   right(out) = dpl_predict(fold, X(out, :)) == y(out);
%! end
%! assert(model.search.Accuracy, w' * right / sum(w), 0.011);
%! assert(model.search.Folds, 3);

%!test # bad searches
%! raises('dpl:setting', 'sigmoid', @dpl_tune, X, y, 'Kernel', {'rbf', 'sigmoid'});
%! raises('dpl:setting', 'Atoms', @dpl_tune, X, y, 'Atoms', [2 2.5]);
%! raises('dpl:setting', 'Degree', @dpl_tune, X, y, 'Degree', [2 3]);
%! raises('dpl:data', 'fold', @dpl_tune, X, y, 'Folds', [1 2]);
%! raises('dpl:data', 'groups are the labels', @dpl_tune, X, y, 'Folds', y);

%!test # standardising: searched, fixed, and in a gallery
%! units = 10 .^ mod(1:64, 7);
%! model = dpl_tune(X .* units, y);
%! assert(model.settings.Standardize && model.scores.Standardize(model.search.Chosen));
%! assert(model.search.Brier, model.scores.Brier(model.search.Chosen));
%! estimate = model.scores.Estimate;
%! assert(islogical(estimate) && any(estimate) && all(isnan(model.scores.AccuracySpread(estimate))));
%! assert(size(model.scores.FoldAccuracy), [numel(estimate), model.search.Folds]);
%! assert(all(isnan(model.scores.FoldAccuracy(estimate, :))(:)));
%! assert(model.search.MeanRecall, model.scores.MeanRecall(model.search.Chosen));
%! stats = dpl_stats('Standardize', true, 'Landmarks', X .* units);
%! streamed = dpl_stats_train(dpl_stats_add(stats, X .* units, y));
%! assert(residuals(streamed, X .* units), residuals(dpl_train(X, y, 'Standardize', true), X), 1e-6);

%!warning id=dpl:model dpl_train(X + 1e4, y, 'Tau', 0.05);
%!warning <raise width> dpl_tune(X, y, 'Kernel', 'rbf', 'Width', 1e-9);
%!warning <scaling> dpl_stats_train(dpl_stats_add(dpl_stats(), X + 1e4, y), 'Tau', 0.05);

%!test # a plain sweep has just its rows, with the mean and the spread of a loop over the folds
%! evalc(regexp(help('dpl_tune'), 'sweep:(.*)See also', 'tokens', 'once'){1});
%! [tau, lambda] = ndgrid([0.01 0.05 0.25], [1e-4 1e-3 1e-2 1e-1]);
%! assert(sweep(:, 1:2), [lambda(:), tau(:)]);
%! assert(~any(s.Estimate) && all(s.Atoms > 0) && all(sweep(:, 4) > 0));
%! fold = mod(1:300, 3)';
%! s = dpl_tune(X, y, 'Lambda', [1e-3 1], 'GridOnly', true, 'Folds', fold).scores;
%! for row = 1:2
%!   fitted = @(out) dpl_train(X(~out, :), y(~out), 'Lambda', s.Lambda(row), 'Atoms', s.Atoms(row));
%!   score = cellfun(@(out) mean(dpl_predict(fitted(out), X(out, :)) == y(out)), num2cell(fold == 0:2, 1));
%!   assert([s.Accuracy(row), s.AccuracySpread(row)], [mean(score), std(score, 1)], 1e-9);
%!   assert(s.FoldAccuracy(row, :), score, 1e-9);
%!   right = false(300, 1);
%!   for out = fold == 0:2
%!     right(out) = dpl_predict(fitted(out), X(out, :)) == y(out);
%!   end
%!   assert(s.MeanRecall(row), mean(accumarray(y + 1, double(right), [], @mean)), 1e-9);
%! end

%!test # the settings of the winner, its rank among them, reproduce it
%! for kernel = {'linear', 'rbf'}
%!   model = dpl_tune(X, y, 'Kernel', kernel{1});
%!   assert(model.scores.Rank(model.search.Chosen), model.settings.Rank);
%!   assert(0 < model.settings.Rank && model.settings.Rank == model.report.Codes);
%!   pairs = [fieldnames(model.settings), struct2cell(model.settings)]';
%!   assert(residuals(dpl_train(X, y, pairs{:}), Xtest), residuals(model, Xtest), 1e-6);
%! end
%! raises('dpl:setting', 'landmarks', @dpl_train, X, y, 'Kernel', 'rbf', 'Landmarks', 0);
%! for name = [fieldnames(model.scores); {'Chosen'; 'Temperature'}]'
%!   assert(~isempty(strfind(help('dpl_tune'), name{1})), name{1});
%! end

%!test # a script can still give the authors' interface a tuned model's dictionaries and Atoms
%! model = dpl_tune(X, y, linear{:}, 'Standardize', false, 'RareOffset', 0);
%! [D, P] = dpl_dictionaries(model);
%! assert(columns(D{1}) < model.settings.Atoms);
%! index = ClassificationDPL(normcol_equal(Xtest'), D, P, model.settings.Atoms);
%! assert(model.classes(index), dpl_predict(model, Xtest));
