function [DictMat, EncoderMat] = dpl_dictionaries(model)
%DPL_DICTIONARIES The dictionaries of a linear model, laid out as TrainDPL returns them.
%   [DICTMAT, ENCODERMAT] = DPL_DICTIONARIES(MODEL) gives a 1-by-K cell of the p-by-m synthesis
%   dictionaries, and the analysis dictionaries stacked to (K*m)-by-p, in the order of
%   MODEL.classes. A bias counts as a last feature. A kernel model has no such dictionaries.
%
%   They act on observations as the model scales them, by default to unit length, and not on raw
%   ones. DPL_PREDICT, DPL_CODES and DPL_RECONSTRUCT take raw observations.
%
%   See also DPL_PLOT, DPL_IMPORT, DPL_CODES, TrainDPL.
narginchk(1, 1);
bytes = bytes_of(model, 'model');
DictMat = libdpl('synthesis', bytes);
analysis = libdpl('analysis', bytes);
if isfield(model.file.model, 'order')
    DictMat = DictMat(model.file.model.order);
    analysis = analysis(model.file.model.order);
end
EncoderMat = vertcat(analysis{:});
end
