function model = dpl_calibrate(model, X, y, varargin)
%DPL_CALIBRATE Calibrate a model, so that it gives probabilities and familiarity.
%   MODEL = DPL_CALIBRATE(MODEL, X, Y) takes any model, and labelled samples of its classes that it
%   was not trained on. They should resemble the samples that it will classify. Options are those
%   of DPL_PREDICT, and Recall as in DPL_TRAIN. For a model of one class, Y is [].
%
%   It gives the warning dpl:model if there are too few samples, or if they look like the model's
%   own training samples, which would make it reject far too many.
%
%   If you have no samples to spare, DPL_TRAIN(X, Y, 'Calibrate', true) and DPL_TUNE calibrate by
%   cross-validation on the training data.
%
%   See also DPL_DECIDE, DPL_FAMILIARITY, DPL_PROBABILITIES, DPL_TRAIN.
narginchk(3, Inf);
options = parse_options(varargin, {'recall', 'layout', 'resources'});
options = with_recall(options, model, 'model');
bytes = bytes_of(model, 'model');
[X, options] = samples_for(model, 'model', X, options);
labels = find_labels(model, 'model', labels_for(y, X, options));
model = trained_model(libdpl('calibrate', bytes, X, options, labels), model.classes);
end
