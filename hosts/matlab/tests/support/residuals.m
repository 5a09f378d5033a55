function r = residuals(varargin)
%RESIDUALS The second output of DPL_PREDICT.
[~, r] = dpl_predict(varargin{:});
end
