function [label, residual] = dpl_predict(model, X, varargin)
%DPL_PREDICT Classify samples.
%   LABEL = DPL_PREDICT(MODEL, X) gives a column with the class of each row of X, in the type of
%   the training labels.
%
%   [LABEL, RESIDUAL] = DPL_PREDICT(MODEL, X) also gives the residuals: the squared error with
%   which each class reconstructs each sample. There is a row for each sample and a column for each
%   of MODEL.classes, and the least in a row decides its class. They are measured after the model
%   has scaled X, and include its RareOffset. Asking for the labels alone is faster.
%
%   DPL_PREDICT(MODEL, X, NAME, VALUE, ...) takes these options:
%
%     ObservationsIn   'columns' if each sample is a column of X. The results still have a row
%                      for each sample.
%     FeatureNames     must be the model's, if it has any; a table gives its own
%     Threads, MemoryLimit    as in DPL_TRAIN
%
%   See also DPL_TRAIN, DPL_CONFUSION, DPL_DECIDE, DPL_RECONSTRUCT.
narginchk(2, Inf);
if nargout < 2
    index = apply_model('predict', model, X, varargin);
else
    residual = apply_model('residuals', model, X, varargin).';
    [~, index] = min(residual, [], 2);
end
label = model.classes(index, :);
end
