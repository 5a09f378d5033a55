## TrainDPL, ClassificationDPL and normcol_equal, against the paper's formulas.

%!shared Data, Label, TestData, TestLabel, D, P
%! [X, y, Xtest, ytest] = load_digits();
%! [Data, Label, TestData, TestLabel] = deal(normcol_equal(X'), y' + 1, normcol_equal(Xtest'), ytest' + 1);
%! [D, P] = TrainDPL(Data, Label, 12, 0.05, 3e-3, 1e-4);

%!function E = by_formula(Y, D, P)
%!  m = columns(D{1});
%!  for k = 1:numel(D)
%!    E(k, :) = sumsq(Y - D{k} * P((k - 1) * m + (1:m), :) * Y, 1);
%!  end
%!endfunction

%!test # the layout, and the paper's classifier on our dictionaries
%! assert({size(D), size(D{10}), size(P)}, {[1 10], [64 12], [120 64]});
%! assert(max(sumsq([D{:}])) <= 1 + 1e-12);
%! [label, E] = ClassificationDPL(TestData, D, P, 12);
%! assert(E, by_formula(TestData, D, P), 1e-9);
%! assert(size(label), size(TestLabel));
%! assert(mean(label == TestLabel) > 0.93);

%!test # any dictionaries classify: long atoms, repeated atoms, more atoms than features
%! randn('state', 1);
%! for m = [3 9]
%!   foreign = {randn(6, m), ones(6, m), single(randn(6, m))};
%!   encoder = randn(3 * m, 6);
%!   Y = 5 * randn(6, 20);
%!   expected = by_formula(Y, cellfun(@double, foreign, 'UniformOutput', false), encoder);
%!   [label, E] = ClassificationDPL(Y, foreign, encoder, m);
%!   assert(E, expected, -1e-9);
%!   assert(label, nthargout(2, @min, expected));
%! end

%!test # a loop reuses the prepared dictionaries, and notices any change to them
%! [changed, encoder, y] = deal(D, P, TestData(:, 1));
%! ClassificationDPL(y, changed, encoder, 12);
%! assert(gateway('same_arrays', 2, changed{3}, encoder, D{3}, P));
%! changed{3}(5) = 0.5;
%! assert(nthargout(2, @ClassificationDPL, y, changed, encoder, 12), by_formula(y, changed, P), 1e-9);
%! encoder(7, 20) = 2;
%! assert(nthargout(2, @ClassificationDPL, y, changed, encoder, 12), by_formula(y, changed, encoder), 1e-9);
%! raises('dpl:data', 'EncoderMat is 64x120', @ClassificationDPL, y, changed, reshape(encoder, 64, 120), 12);

%!test # training does not normalise, and takes its settings in order
%! model = dpl_train(3 * Data', Label, 'Normalize', false, 'Atoms', 5, 'Tau', 0.2, 'Lambda', 0.01, 'Gamma', 0.03);
%! [D5, P5] = TrainDPL(3 * Data, int32(Label'), 5, 0.2, 0.01, 0.03);
%! assert(by_formula(TestData, D5, P5), residuals(model, TestData')', 1e-9);

%!test # a class with no samples keeps its place, and explains nothing
%! places = [2, 3, 6:12, 127];
%! [spaced, encoder] = TrainDPL(Data, int8(places(Label)), 12, 0.05, 3e-3, 1e-4);
%! assert({size(spaced), size(encoder), spaced(places), spaced{4}}, {[1 127], [127 * 12, 64], D, zeros(64, 12)});
%! [label, E] = ClassificationDPL(2 * TestData, spaced, encoder, 12);
%! assert(E(places, :), by_formula(2 * TestData, D, P), 1e-9);
%! assert(E(setdiff(1:127, places), :), 4 * ones(117, columns(E)), 1e-12);
%! assert(label, places(ClassificationDPL(TestData, D, P, 12)));
%! [spaced, encoder] = TrainDPL([1 0.9 0 0.1; 0 0.1 1 0.9], [1 1 3 3], 1, 0.05, 3e-3, 1e-4);
%! assert(ClassificationDPL([1 0; 0 1], spaced, encoder, 1), [1 3]);

%!test # more atoms than a class has samples
%! [wide, encoder] = TrainDPL(Data(:, 1:60), Label(1:60), 30, 0.05, 3e-3, 1e-4);
%! assert({size(wide{1}), size(encoder)}, {[64 30], [300 64]});

%!test # imported dictionaries make a model, whatever the order of its classes
%! model = dpl_import(D, P, 'jihgfedcba');
%! assert(residuals(model, 7 * TestData'), fliplr(by_formula(TestData, D, P)'), 1e-9);
%! model = dpl_import(D, P, 1:10, 'Normalize', false);
%! assert(residuals(model, 7 * TestData'), by_formula(7 * TestData, D, P)', 1e-8);

%!test
%! assert(normcol_equal([3 0 3e200 3e-200; -4 0 4e200 4e-200]), [0.6 0 0.6 0.6; -0.8 0 0.8 0.8], 2 * eps);
%! assert(normcol_equal(uint8([30; 40])), [0.6; 0.8], 2 * eps);
%! assert(normcol_equal(sparse([2 0 -3])), [1 0 -1]);
%! assert(normcol_equal(single([0; 2])), single([0; 1]));

%!test # errors
%! raises('dpl:labels', '1 to K', @TrainDPL, Data, Label - 1, 12, 0.05, 3e-3, 1e-4);
%! raises('dpl:labels', 'only 10 classes', @TrainDPL, Data, 1e6 * Label, 12, 0.05, 3e-3, 1e-4);
%! raises('dpl:complex', 'Data', @TrainDPL, 1i * Data, Label, 12, 0.05, 3e-3, 1e-4);
%! raises('dpl:setting', 'DictSize must be 12', @ClassificationDPL, TestData, D, P, 10);
%! raises('dpl:data', 'EncoderMat is 64x120', @ClassificationDPL, TestData, D, P', 12);
%! raises('dpl:data', 'DictMat{10}', @ClassificationDPL, TestData, [D(1:9), {1}], P, 12);
%! raises('dpl:data', '63', @ClassificationDPL, TestData(2:end, :), D, P, 12);
%! raises('dpl:labels', '9 classes', @dpl_import, D, P, 1:9);
