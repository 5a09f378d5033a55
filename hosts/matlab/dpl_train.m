function model = dpl_train(X, y, varargin)
%DPL_TRAIN Train a classifier by projective dictionary pair learning.
%   MODEL = DPL_TRAIN(X, Y) trains on the rows of X, which is double, single, integer, logical,
%   sparse or a table of those. Y has one label for each: numeric, logical, char, cellstr, string
%   or categorical.
%
%   MODEL = DPL_TRAIN(X, Y, NAME, VALUE, ...) sets options. Names ignore case, and [] stands for
%   the default. MODEL.settings shows the values used.
%
%     ObservationsIn   'rows' (the default) or 'columns'
%     FeatureNames     kept in the model, which then refuses other names; a table gives its own
%     Atoms            atoms in each class
%     Tau              the weight that ties codes to the analysis dictionary
%     Lambda           the weight that silences a class's dictionary on other classes
%     Gamma            the ridge on the analysis dictionary
%     Standardize      true centres each feature and divides it by its spread
%     Normalize        true (the default) scales observations to unit length
%     Bias             true, or a positive number, appends a constant feature. Use it on centred
%                      data: without it a linear model cannot tell x from -x.
%     Kernel           'linear' (the default), 'polynomial' or 'rbf'
%     Width, Degree    the kernel's width relative to the data, and the polynomial's degree
%     Landmarks        the most landmarks a kernel draws, or a matrix of them laid out like X
%     Weights          one for each observation; 2 equals a repeated observation
%     Balanced         true gives every class the same total weight
%     Calibrate        true also calibrates, for DPL_PROBABILITIES and DPL_FAMILIARITY
%     Solver           'optimal' (the default) or 'paper'
%     MaxIterations, Tolerance, ChangeTolerance    when the solver stops
%     Seed             of the paper's random start, the landmarks and the folds
%     Threads          the most threads to use
%     MemoryLimit      refuse a job that needs more bytes than this
%
%   MODEL is a plain struct, which SAVE and LOAD keep whole. Read its fields classes, ids,
%   features, feature_names, settings and report, but do not change them. Ctrl-C stops training.
%   A model that cannot tell its own training classes apart gives the warning dpl:model, which
%   names the likely cure.
%
%   Example:
%     model = dpl_train(X, y, 'Atoms', 30);
%     label = dpl_predict(model, Xtest);
%
%   See also DPL_PREDICT, DPL_TUNE, DPL_SAVE, DPL_STATS, DPL_DICTIONARIES.
narginchk(2, Inf);
[options, weights] = parse_options(varargin, ...
    {'solver', 'scaling', 'features', 'calibration', 'weights', 'layout', 'resources'});
[X, options] = named_samples(X, options, 'X');
[labels, options.Legend] = encode_labels(as_labels(y, false, 'y'));
model = trained_model(libdpl('train', X, labels, weights, options), y);
end
