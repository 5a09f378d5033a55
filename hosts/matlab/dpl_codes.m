function codes = dpl_codes(model, X, varargin)
%DPL_CODES The analysis codes of observations.
%   CODES = DPL_CODES(MODEL, X) has a row for each observation, holding P_k z for each of
%   MODEL.classes in turn: MODEL.settings.Atoms columns for each class. Here z is the observation
%   after the model's standardising, bias, scaling to unit length and kernel, which are applied
%   for you. Options are those of DPL_PREDICT.
%
%   See also DPL_PREDICT, DPL_DICTIONARIES.
narginchk(2, Inf);
codes = apply_model('codes', model, X, varargin).';
end
