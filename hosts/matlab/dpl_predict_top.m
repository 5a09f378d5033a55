function [label, residual] = dpl_predict_top(model, X, k, varargin)
%DPL_PREDICT_TOP The best few classes of each observation.
%   [LABEL, RESIDUAL] = DPL_PREDICT_TOP(MODEL, X, K) gives the K best classes, best first, and
%   their squared residuals, with a row for each observation. Labels that were char come back as
%   cellstr. Options are those of DPL_PREDICT.
%
%   See also DPL_PREDICT, DPL_FAMILIARITY.
narginchk(3, Inf);
bytes_of(model, 'model');
classes = model.classes;
if ischar(classes)
    classes = cellstr(classes);
end
if ~(isnumeric(k) && isscalar(k) && any(k == 1:numel(classes)))
    error('dpl:argument', 'k must be a whole number from 1 to the %d classes', numel(classes));
end
[index, residual] = apply_model('top', model, X, varargin, double(k));
label = reshape(classes(index), size(index)).';
residual = residual.';
end
