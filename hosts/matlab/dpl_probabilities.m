function probability = dpl_probabilities(model, X, varargin)
%DPL_PROBABILITIES Calibrated class probabilities.
%   PROBABILITY = DPL_PROBABILITIES(MODEL, X) has a row for each observation and a column for
%   each of MODEL.classes. The first largest in a row is the class that DPL_PREDICT gives.
%   MODEL must be calibrated or tuned. Options are those of DPL_PREDICT.
%
%   See also DPL_CALIBRATE, DPL_TUNE, DPL_PREDICT.
narginchk(2, Inf);
probability = apply_model('probabilities', model, X, varargin).';
end
