## One class, operating points and gaps.

%!shared X, y, Xtest, ytest
%! [X, y, Xtest, ytest] = load_digits();

%!test # with no labels, familiarity says how ordinary a sample is
%! model = through_file(dpl_train(X(y == 0, :), []), @dpl_save, @dpl_load);
%! strange = dpl_familiarity(model, Xtest) <= 0.05;
%! assert(model.classes == 0 && mean(strange(ytest == 0)) < 0.15 && all(strange(ytest ~= 0)));
%! assert(dpl_calibrate(model, Xtest(ytest == 0, :), []).calibration.Samples, sum(ytest == 0));
%! assert(size(dpl_held_out_residuals(X(y == 0, :), [])), [sum(y == 0), 1]);
%! raises('dpl:data', 'no labels', @dpl_train, X(y == 0, :), y(y == 0));

%!test # predictions honour a recall, whichever call set it
%! name = @(digits) {'other'; 'eight'}(1 + (digits == 8));
%! [few, asked] = deal(@(X) X(:, 19:24), {'Recall', {'eight', 0.9}});
%! plain = dpl_train(few(X), name(y));
%! late = dpl_stats_add(dpl_stats_add(dpl_stats(), few(X(1, :)), name(y(1))), few(X(2:end, :)), name(y(2:end)));
%! caught = @(model) mean(strcmp(dpl_predict(model, few(Xtest(ytest == 8, :))), 'eight'));
%! assert(caught(plain) < 0.6 && isempty(plain.settings.Recall));
%! for model = {dpl_train(few(X), name(y), asked{:}), dpl_tune(few(X), name(y), asked{:}), ...
%!     dpl_stats_train(late, asked{:}), dpl_calibrate(plain, few(Xtest), name(ytest), asked{:})}
%!   assert(caught(model{1}) > 0.8 && model{1}.report.Recalls(1) >= 0.9);
%!   assert(model{1}.settings.Recall, {{'eight'}, 0.9});
%! end
%! raises('dpl:labels', 'nine', @dpl_train, X, name(y), 'Recall', {'nine', 0.9});
%! raises('dpl:setting', 'one class and a fraction', @dpl_train, X, y, 'Recall', 0.9);
%! raises('dpl:data', 'at least 999', @dpl_train, X, y, 'Recall', {8, 0.999});

%!test # a gap takes its feature's mean
%! [gappy, probe] = deal(X, Xtest(1:5, :));
%! [gappy(1:9:end, 20), probe(:, 20)] = deal(NaN);
%! model = dpl_train(gappy, y, 'FillMissing', true);
%! filled = probe;
%! filled(:, 20) = mean(gappy(~isnan(gappy(:, 20)), 20));
%! assert(residuals(model, probe), residuals(model, filled), 1e-12);
%! raises('dpl:data', 'NaN', @dpl_train, gappy, y);
