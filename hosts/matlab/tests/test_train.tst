## dpl_train and dpl_predict: data of every kind, options and errors.

%!shared X, y, Xtest, ytest, model, expected
%! [X, y, Xtest, ytest] = load_digits();
%! model = dpl_train(X, y, 'Atoms', 10);
%! expected = residuals(model, Xtest);

%!test # labels agree with residuals, and mostly with the truth
%! [label, r] = dpl_predict(model, Xtest);
%! assert(size(r), [rows(Xtest), 10]);
%! assert(label, dpl_predict(model, Xtest));
%! assert(mean(label == ytest) > 0.93);

%!test # the paper's residuals and codes follow from the dictionaries
%! paper = dpl_train(X, y, 'Atoms', 10, 'Tau', 0.05);
%! [D, P] = dpl_dictionaries(paper);
%! unit = normcol_equal(Xtest');
%! assert(dpl_codes(paper, Xtest), (P * unit)', 1e-9);
%! assert(residuals(paper, Xtest)(:, 4), sumsq(unit - D{4} * P(31:40, :) * unit)', 1e-9);

%!test # every type of X gives the same model
%! for convert = {@single, @uint8, @int8, @int16, @uint16, @int32, @uint32, @int64, @uint64, @sparse}
%!   other = dpl_train(convert{1}(X), y, 'Atoms', 10);
%!   assert(residuals(other, convert{1}(Xtest)), expected, 1e-9);
%! end

%!test # logical X, full and sparse
%! r = residuals(dpl_train(double(X > 7), y), double(Xtest > 7));
%! assert(residuals(dpl_train(X > 7, y), Xtest > 7), r, 1e-9);
%! assert(residuals(dpl_train(sparse(X > 7), y), sparse(Xtest > 7)), r, 1e-9);

%!test # Octave's ranges and diagonal matrices are not stored in full
%! assert(residuals(model, eye(64)), residuals(model, full(eye(64))));
%! assert(residuals(model, 1:64), residuals(model, [1, 2:64]));

%!test # samples in columns, with names and words in any case
%! other = dpl_train(X', y', 'ATOMS', int8(10), 'observationsin', 'Columns');
%! assert(residuals(other, Xtest', 'ObservationsIn', 'columns'), expected, 1e-9);

%!test # no samples
%! [label, r] = dpl_predict(model, zeros(0, 64));
%! assert({size(label), size(r), size(dpl_predict(model, zeros(0, 64)))}, {[0 1], [0 10], [0 1]});

%!test # every setting reaches the library
%! settings = struct('Atoms', 3, 'Tau', 0.1, 'Lambda', 0.01, 'Gamma', 1e-3, 'Solver', 'paper', ...
%!   'MaxIterations', 2, 'Tolerance', 1e-9, 'ChangeTolerance', 1e-8, 'Seed', 4e9, ...
%!   'Balanced', true, 'Standardize', true, 'Normalize', false, 'Bias', 2, 'Kernel', 'polynomial', 'Width', 0.5, ...
%!   'Degree', 3, 'Landmarks', 40, 'Rank', 2, 'BoostRare', true, 'MaxBytes', 0, 'RareOffset', -0.01, ...
%!   'SamplesPerLandmark', 2, 'FillMissing', true, 'Recall', []);
%! pairs = [fieldnames(settings), struct2cell(settings)]';
%! other = dpl_train(X, y, pairs{:}, 'Threads', 1);
%! assert(other.settings, settings);
%! assert({other.report.Rounds, other.report.Stop}, {2, 'round_limit'});
%! assert(other.report.EnergyHistory(2), other.report.Energy);

%!test # [] is the default, and the last of two values counts
%! assert(isequal(dpl_train(X, y, 'Atoms', 2, 'Tau', [], 'Weights', [], 'atoms', 10), model));

%!test # a weight of 2 is a repeated sample
%! w = 1 + (mod(1:rows(X), 3) == 0);
%! repeated = dpl_train([X; X(w == 2, :)], [y; y(w == 2)], 'Atoms', 10);
%! weighted = dpl_train(X, y, 'Atoms', 10, 'Weights', uint8(w));
%! assert(residuals(weighted, Xtest), residuals(repeated, Xtest), 1e-6);

%!test # a bias tells x from -x
%! signed = [X(y == 0, :); -X(y == 0, :)];
%! side = signed(:, 4) + signed(:, 5) > 0;
%! biased = dpl_train(signed, side, 'Bias', true, 'Atoms', 2);
%! assert(dpl_predict(biased, signed), side);
%! assert(biased.settings.Bias, sqrt(mean(sumsq(signed, 2))), 1e-9);
%! assert(size(dpl_dictionaries(biased){1}), [65, 2]);

%!test # a kernel, with landmarks in either layout
%! kernel = dpl_train(X, y, 'Kernel', 'RBF', 'Landmarks', X(1:200, :));
%! other = dpl_train(X', y, 'Kernel', 'rbf', 'Landmarks', X(1:200, :)', 'ObservationsIn', 'columns');
%! assert(mean(dpl_predict(kernel, Xtest) == ytest) > 0.96);
%! assert(residuals(other, Xtest), residuals(kernel, Xtest), 1e-7);
%! raises('dpl:unsupported', 'kernel', @dpl_dictionaries, kernel);

%!test # bad options
%! raises('dpl:option', '''100%s\n''', @dpl_train, X, y, '100%s\n', 1);
%! raises('dpl:option', 'no value', @dpl_train, X, y, 'Atoms');
%! raises('dpl:option', 'name of an option', @dpl_train, X, y, 30, 0.05);
%! raises('dpl:option', 'Atoms', @dpl_predict, model, X, 'Atoms', 3);
%! raises('dpl:setting', 'not ''%d%n''', @dpl_train, X, y, 'Kernel', '%d%n');
%! raises('dpl:setting', '''rows'' or ''columns''', @dpl_train, X, y, 'ObservationsIn', 2);
%! raises('dpl:setting', 'tau', @dpl_train, X, y, 'Tau', -1);
%! raises('dpl:setting', 'rare_offset', @dpl_train, X, y, 'RareOffset', 2);
%! raises('dpl:setting', 'samples_per_landmark', @dpl_train, X, y, 'SamplesPerLandmark', 0);
%! raises('dpl:setting', 'Bias', @dpl_train, X, y, 'Bias', -2);
%! raises('dpl:setting', 'Seed', @dpl_train, X, y, 'Seed', 2^32);
%! raises('dpl:setting', 'true or false', @dpl_train, X, y, 'Normalize', 0.5);
%! for atoms = {-1, 2.5, NaN, Inf, [1 2], '3', {3}, struct()}
%!   raises('dpl:setting', 'Atoms', @dpl_train, X, y, 'Atoms', atoms{1});
%! end
%! raises('dpl:memory', '1000 bytes', @dpl_train, X, y, 'MemoryLimit', 1000);

%!test # bad data
%! raises('dpl:complex', 'X', @dpl_train, X + 1i, y);
%! raises('dpl:complex', 'X', @dpl_predict, model, sparse(X + 1i));
%! raises('dpl:complex', 'Tau', @dpl_train, X, y, 'Tau', 1i);
%! raises('dpl:data', 'cell', @dpl_train, num2cell(X), y);
%! raises('dpl:data', '3 dimensions', @dpl_train, ones(4, 4, 4), 1:4);
%! raises('dpl:data', 'NaN', @dpl_train, [X; NaN(1, 64)], [y; 0]);
%! raises('dpl:data', 'label', @dpl_train, X', y);
%! raises('dpl:data', 'weight', @dpl_train, X, y, 'Weights', [1 2]);
%! raises('dpl:data', 'class', @dpl_train, X, 0 * y);
%! raises('dpl:data', 'no sample', @dpl_train, [], []);
%! raises('dpl:data', '63', @dpl_predict, model, X(:, 2:end));
%! raises('dpl:argument', 'model', @dpl_predict, X, model);
%! raises('dpl:argument', 'model', @dpl_predict, dpl_stats(), X);
%! raises('dpl:unsupported', 'tune', @dpl_probabilities, model, X);

%!test # an option can be spelt as the library's messages spell it
%! assert(dpl_train(X, y, 'boost_rare', true, 'max_iterations', 7).settings, ...
%!   dpl_train(X, y, 'BoostRare', true, 'MaxIterations', 7).settings);
