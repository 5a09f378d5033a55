## What users hold as samples and labels. Octave has no table, string, categorical or
## gpuArray, so those are the small classes in stand_ins.

%!shared X, y, names, expected, features, guess
%! [X, y] = load_digits();
%! [X, y] = deal(X(y < 3, [20 29 37 44]), y(y < 3));
%! names = {'pear'; 'fig'; 'é'}(y + 1);
%! expected = residuals(dpl_train(X, y, 'Atoms', 2), X);
%! features = {'a', '100%s', 'größe', 'd'};
%! guess = dpl_predict(dpl_train(X, names, 'Atoms', 2), X);

%!test # integers over their whole range; those that the library reads are not converted
%! for type = {'int8', 'int16', 'uint16', 'int32', 'uint8', 'uint32', 'int64', 'uint64'}
%!   [low, high] = deal(double(intmin(type{1})), double(intmax(type{1})));
%!   wide = cast(low + X / 16 * (high - low), type{1});
%!   clean = residuals(dpl_train(double(wide), y, 'Atoms', 2), double(wide));
%!   model = dpl_train(wide', y, 'Atoms', 2, 'ObservationsIn', 'columns');
%!   assert(residuals(model, wide), clean, 1e-9);
%!   assert(isa(call_private('as_samples', wide, 'X'), type{1}), high < 2^32 - 1);
%! end

%!test # feature names are kept in the file, and checked by all that takes samples
%! model = dpl_train(X, y, 'Atoms', 2, 'FeatureNames', features, 'Calibrate', true, 'Groups', 1:rows(X));
%! model = through_file(model, @dpl_save, @dpl_load);
%! stats = dpl_stats_add(dpl_stats(), X, y, 'FeatureNames', char(features));
%! stats = through_file(stats, @dpl_stats_save, @dpl_stats_load);
%! [D, P] = dpl_dictionaries(dpl_train(X, y, 'Atoms', 2, 'Bias', false));
%! for made = {model, stats, dpl_stats_train(stats), dpl_compact(model), dpl_stats_add(dpl_stats(model), X, y, 'Groups', 1:rows(X)), ...
%!     dpl_import(D, P, 1:3, 'FeatureNames', features), ...
%!     dpl_tune(X, y, 'FeatureNames', string(features'), 'Groups', 1:rows(X))}
%!   assert(made{1}.feature_names, features);
%! end
%! unnamed = residuals(dpl_train(X, y, 'Atoms', 2, 'Groups', 1:rows(X)), X);
%! assert(residuals(model, X, 'FeatureNames', features'), unnamed, 1e-9);
%! assert(residuals(model, X, 'FeatureNames', {}), unnamed, 1e-9);
%! swapped = {'FeatureNames', features([1 3 2 4])};
%! for call = {{@dpl_predict, model, X}, {@dpl_predict_top, model, X, 2}, {@dpl_codes, model, X}, ...
%!     {@dpl_probabilities, model, X}, {@dpl_familiarity, model, X}, {@dpl_calibrate, model, X, y}, ...
%!     {@dpl_reconstruct, model, X, 1}, {@dpl_stats_add, stats, X, y}, {@dpl_stats_remove, stats, X, y}}
%!   raises('dpl:data', '100%s', call{1}{:}, swapped{:});
%! end
%! raises('dpl:data', 'größe', @dpl_stats_merge, stats, dpl_stats_add(dpl_stats(), X, y, swapped{:}));
%! raises('dpl:data', '3 feature names', @dpl_train, X, y, 'FeatureNames', features(1:3));
%! raises('dpl:setting', 'FeatureNames', @dpl_train, X, y, 'FeatureNames', 1:4);
%! assert(dpl_train(X, y).feature_names, cell(1, 0));

%!test # a table of mixed types, with a variable of two columns
%! T = table({'a', 'b', 'c'}, int8(X(:, 1)), X(:, 2:3) + 0.25, single(X(:, 4)));
%! plain = X + [0, 0.25, 0.25, 0];
%! model = dpl_train(T, table({'fruit'}, names), 'Atoms', 2);
%! assert(model.feature_names, {'a', 'b_1', 'b_2', 'c'});
%! assert(residuals(model, T), residuals(dpl_train(plain, names, 'Atoms', 2), plain), 1e-9);
%! assert(dpl_stats('Kernel', 'rbf', 'Landmarks', T).feature_names, model.feature_names);
%! other = table({'c', 'b', 'a'}, X(:, 4), X(:, 2:3), X(:, 1));
%! raises('dpl:data', '"c"', @dpl_predict, model, other);
%! raises('dpl:data', 'c, b_1, b_2, a', @dpl_train, other, y, 'Kernel', 'rbf', 'Landmarks', T);
%! raises('dpl:setting', 'table', @dpl_predict, model, T, 'ObservationsIn', 'columns');
%! raises('dpl:data', 'X.fruit', @dpl_train, table({'a', 'fruit'}, X, names), y);
%! raises('dpl:labels', 'one variable', @dpl_train, X, T);

%!test # from a GPU
%! model = dpl_train(gpuArray(X), gpuArray(y), 'Atoms', 2, 'Weights', gpuArray(1 + 0 * y));
%! assert({model.classes, residuals(model, gpuArray(X))}, {[0; 1; 2], expected}, 1e-9);

%!test # string labels, options and file names
%! model = dpl_train(X, string(names'), string('Atoms'), 2, 'Kernel', string('linear'));
%! label = dpl_predict(model, X);
%! assert({class(label), cellstr(label)}, {'string', guess});
%! [file, cleanup] = scratch_file('é.dpl');
%! dpl_save(model, string(file));
%! assert(dpl_predict(dpl_load(string(file)), X), guess);
%! raises('dpl:labels', 'y(2) is missing', @dpl_train, X(1:2, :), string({'a'; NaN}));

%!test # categorical labels keep their order and their unused categories
%! order = {'pear'; 'unused'; 'é'; 'fig'};
%! given = categorical(names, order, 'Ordinal', true);
%! label = dpl_predict(dpl_train(X, table({'y'}, given), 'Atoms', 2), X);
%! assert({cellstr(label), categories(label), isordinal(label)}, {guess, order, true});
%! raises('dpl:labels', 'y(2) is missing', @dpl_train, X(1:2, :), categorical({'a'; ''}, {'a'}));

%!test # a name that has gone is no category either
%! order = {'pear'; 'é'; 'fig'};
%! stats = dpl_stats_add(dpl_stats(), X, categorical(names, order, 'Ordinal', true));
%! assert(categories(dpl_stats_rename(stats, 'é', 'plum').classes), {'pear'; 'plum'; 'fig'});
%! fewer = dpl_stats_drop(stats, 'é');
%! for left = {fewer, dpl_stats_train(fewer), dpl_stats_merge_classes(stats, 'fig', 'é'), ...
%!     dpl_stats_remove(stats, X(y == 2, :), names(y == 2)), ...
%!     dpl_stats_add(fewer, X(1, :), categorical({'fig'}, order))}
%!   assert(categories(left{1}.classes), {'pear'; 'fig'});
%! end

%!test # what cannot be read is named
%! raises('dpl:labels', 'datetime; convert', @dpl_train, X, datetime());
%! raises('dpl:data', 'not a datetime', @dpl_train, datetime(), y);
%! raises('dpl:data', 'not a char', @dpl_train, char(X + 64), y);
%! raises('dpl:data', 'not a struct', @dpl_train, struct('X', X), y);
%! raises('dpl:labels', 'vector', @dpl_train, X, y == 0:2);
%! raises('dpl:labels', 'vector', @dpl_train, X(1:4, :), repmat('a', [2 1 2]));
%! raises('dpl:labels', 'y(3)', @dpl_train, X(1:3, :), single([1 2 Inf]));

%!test # a name is not spelt out into classes of one letter
%! stats = dpl_stats_add(dpl_stats(), X, names);
%! raises('dpl:labels', 'repmat({''bob''}', @dpl_stats_add, stats, X(1:3, :), 'bob');
%! letters = dpl_stats_add(dpl_stats(), X(1:2, :), 'ab');
%! assert(dpl_stats_add(letters, X(1:3, :), 'bob').classes, ['a'; 'b'; 'o']);
