function [label, residual] = dpl_predict(model, X, varargin)
%DPL_PREDICT Classify observations.
%   LABEL = DPL_PREDICT(MODEL, X) gives a column with the class of each row of X, in the type of
%   the training labels.
%
%   [LABEL, RESIDUAL] = DPL_PREDICT(MODEL, X) also gives the squared residuals, with a row for
%   each observation and a column for each of MODEL.classes. The least in a row is its class.
%   They are measured after the model has scaled X; DPL_RECONSTRUCT works in the units of X.
%   Labels alone take less work.
%
%   DPL_PREDICT(MODEL, X, 'ObservationsIn', 'columns') classifies the columns of X. The results
%   still have a row for each observation. FeatureNames, or a table's names, must be the model's
%   if it has any. Threads and MemoryLimit are as in DPL_TRAIN.
%
%   See also DPL_TRAIN, DPL_PROBABILITIES, DPL_CODES.
narginchk(2, Inf);
if nargout < 2
    index = apply_model('predict', model, X, varargin);
else
    residual = apply_model('residuals', model, X, varargin).';
    [~, index] = min(residual, [], 2);
end
label = model.classes(index, :);
end
