function [DictMat, EncoderMat] = dpl_dictionaries(model)
%DPL_DICTIONARIES The dictionaries of a linear model, laid out as TrainDPL returns them.
%   [DICTMAT, ENCODERMAT] = DPL_DICTIONARIES(MODEL) gives them for K classes, in the order of
%   MODEL.classes, with p features and m atoms in each class. DICTMAT is a 1-by-K cell of the
%   p-by-m synthesis dictionaries, whose columns are the atoms. ENCODERMAT is the m-by-p analysis
%   dictionaries, stacked to (K*m)-by-p. A bias counts as a last feature. It is an error for a
%   kernel model, or for one that only classifies.
%
%   The number m is MODEL.report.Codes. That is less than MODEL.settings.Atoms if Rank is set, as
%   DPL_TUNE usually sets it.
%
%   The dictionaries act on samples as the model scales them, which MODEL.settings shows, and not
%   on raw ones. DPL_PREDICT, DPL_CODES and DPL_RECONSTRUCT take raw samples. The dictionaries do
%   not hold the RareOffset. For ones that give the model's own labels with NORMCOL_EQUAL and
%   ClassificationDPL, set Standardize and Bias to false, and RareOffset to 0.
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
