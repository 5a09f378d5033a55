function familiarity = dpl_familiarity(model, X, varargin)
%DPL_FAMILIARITY Whether observations belong to any known class.
%   FAMILIARITY = DPL_FAMILIARITY(MODEL, X) gives a column of numbers in (0, 1]. Rejecting those at
%   or below ALPHA turns away about ALPHA of the observations of known classes, as long as they are
%   like those that calibrated MODEL. Options are those of DPL_PREDICT.
%
%   Example:
%     model = dpl_train(X, y, 'Calibrate', true);
%     unknown = dpl_familiarity(model, Xtest) <= 0.05;
%
%   See also DPL_CALIBRATE, DPL_PREDICT_TOP, DPL_PROBABILITIES.
narginchk(2, Inf);
familiarity = apply_model('familiarity', model, X, varargin).';
end
