function model = dpl_calibrate(model, X, y, varargin)
%DPL_CALIBRATE Calibrate a model, for DPL_PROBABILITIES and DPL_FAMILIARITY.
%   MODEL = DPL_CALIBRATE(MODEL, X, Y) takes any model, and labelled observations of its classes
%   that it was not trained on. They should be like those that it will meet. Options are those of
%   DPL_PREDICT.
%
%   DPL_TRAIN(X, Y, 'Calibrate', true) and DPL_TUNE calibrate from the training data alone.
%
%   See also DPL_FAMILIARITY, DPL_PROBABILITIES, DPL_TRAIN.
narginchk(3, Inf);
options = parse_options(varargin, {'layout', 'resources'});
bytes = bytes_of(model, 'model');
[X, options] = named_samples(X, options, 'X');
labels = find_labels(libdpl('describe', bytes), labels_for(y, X, options), 'the model has no class');
model = make_model(libdpl('calibrate', bytes, X, options, labels), model.classes);
end
