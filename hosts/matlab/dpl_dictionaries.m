function [DictMat, EncoderMat] = dpl_dictionaries(model)
%DPL_DICTIONARIES The dictionaries of a linear model, laid out as TrainDPL returns them.
%   [DICTMAT, ENCODERMAT] = DPL_DICTIONARIES(MODEL) gives a 1-by-K cell of the p-by-m synthesis
%   dictionaries, and the analysis dictionaries stacked to (K*m)-by-p, in the order of
%   MODEL.classes. A bias counts as a last feature. A kernel model has no such dictionaries.
%
%   See also DPL_IMPORT, DPL_CODES, TrainDPL.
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
