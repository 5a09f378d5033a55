## Small models: MaxBytes and Rank, and the report of what was kept.

%!shared X, y, Xtest, ytest, names, full_model, accuracy
%! [X, y, Xtest, ytest] = load_digits();
%! names = {'zero'; 'one'; 'two'; 'three'; 'four'; 'five'; 'six'; 'seven'; 'eight'; 'nine'};
%! full_model = dpl_train(X, names(y + 1));
%! accuracy = @(model) mean(strcmp(dpl_predict(model, Xtest), names(ytest + 1)));

%!test # the saved file fits, the report says what it keeps, and it answers as before
%! model = dpl_train(X, names(y + 1), 'MaxBytes', 30e3, 'Calibrate', true);
%! [loaded, text] = through_file(model, @dpl_save, @dpl_load);
%! model.report.Recalls = [];  # A budget leaves them out of the file.
%! assert(numel(text) <= 30e3 && numel(text) == model.report.Bytes && isequal(loaded, model));
%! assert(model.compact && model.settings.MaxBytes == 30e3);
%! assert(model.report.Bits < 64 && model.report.Codes < full_model.report.Codes);
%! assert({full_model.report.Bits, full_model.report.Landmarks}, {64, 0});
%! assert(accuracy(model) > accuracy(full_model) - 0.02);
%! [label, probability, familiarity] = dpl_decide(loaded, Xtest);
%! assert(label, dpl_predict(model, Xtest));
%! assert(probability, max(dpl_probabilities(model, Xtest), [], 2), 1e-6);
%! assert(abs(mean(familiarity <= 0.05) - 0.05) <= 0.03);
%! raises('dpl:unsupported', 'compact', @dpl_dictionaries, model);

%!test # a kernel, a search and a gallery keep to a budget too
%! kernel = dpl_train(X, names(y + 1), 'Kernel', 'rbf', 'MaxBytes', int32(100e3));
%! assert(0 < kernel.report.Landmarks && kernel.report.Landmarks < rows(X));
%! tuned = dpl_tune(X(1:300, :), names(y(1:300) + 1), 'MaxBytes', 100e3);
%! assert(tuned.search.Accuracy, tuned.scores.Accuracy(tuned.search.Chosen));
%! streamed = dpl_stats_train(dpl_stats_add(dpl_stats(), X, names(y + 1)), 'MaxBytes', 100e3);
%! for model = {kernel, tuned, streamed}
%!   assert(model{1}.compact && model{1}.report.Bytes <= 100e3 && accuracy(model{1}) > 0.9);
%! end

%!test # if nothing fits, the error gives a budget that does, and a model that suffers from it warns
%! try, dpl_train(X, y, 'Kernel', 'rbf', 'MaxBytes', 100); catch refusal, end
%! assert(refusal.identifier, 'dpl:setting');
%! least = max(str2double(regexp(refusal.message, '\d+', 'match')));
%! [model, id, message] = warned(@dpl_train, X, y, 'Kernel', 'rbf', 'MaxBytes', least);
%! assert(model.report.Bytes <= least && strcmp(id, 'dpl:model'));
%! assert(~isempty(strfind(message, 'budget')) && strcmp(message, model.report.Warning));
%! raises('dpl:setting', 'MaxBytes', @dpl_train, X, y, 'MaxBytes', -1);

%!test # Rank gives a full model with that many atoms, and no certificate
%! model = dpl_train(X, y, 'Rank', 8, 'Tau', 0.05);
%! assert({model.settings.Rank, model.report.Codes, model.report.Gap, model.compact}, {8, 8, [], false});
%! [D, P] = dpl_dictionaries(model);
%! unit = normcol_equal(Xtest');
%! assert(dpl_codes(model, Xtest), (P * unit)', 1e-9);
%! assert(residuals(model, Xtest)(:, 2), sumsq(unit - D{2} * P(9:16, :) * unit)', 1e-9);
