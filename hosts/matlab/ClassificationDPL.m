function [PredictLabel, Error] = ClassificationDPL(TestData, DictMat, EncoderMat, DictSize)
%ClassificationDPL Classify with dictionary pairs, with the interface of the DPL authors' code.
%   [PREDICTLABEL, ERROR] = ClassificationDPL(TESTDATA, DICTMAT, ENCODERMAT, DICTSIZE) classifies
%   the columns of the p-by-N matrix TESTDATA, which it does not normalise. The dictionaries come
%   from TrainDPL, this one or the authors', and have DICTSIZE atoms in each class.
%
%   PREDICTLABEL is 1-by-N, with classes 1 to K. ERROR is the K-by-N squared residuals.
%
%   Each call prepares the dictionaries anew. To classify in a loop, use DPL_IMPORT once and
%   then DPL_PREDICT.
%
%   See also TrainDPL, NORMCOL_EQUAL, DPL_IMPORT, DPL_PREDICT.
narginchk(4, 4);
[D, P] = as_dictionaries(DictMat, EncoderMat);
if ~isequal(DictSize, size(DictMat{1}, 2))
    error('dpl:setting', 'DictSize must be %d, the number of columns in each of DictMat', ...
        size(DictMat{1}, 2));
end
Error = libdpl('imported_residuals', D, P, int64(1:numel(DictMat)), struct('Normalize', false), ...
    as_samples(TestData, 'TestData'));
[~, PredictLabel] = min(Error, [], 1);
end
