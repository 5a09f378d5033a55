function [DictMat, EncoderMat] = TrainDPL(Data, Label, DictSize, tau, lambda, gamma)
%TrainDPL Train dictionary pairs, with the interface of the DPL authors' code.
%   [DICTMAT, ENCODERMAT] = TrainDPL(DATA, LABEL, DICTSIZE, TAU, LAMBDA, GAMMA) trains on the
%   columns of the p-by-N matrix DATA, which it does not normalise. LABEL holds their classes,
%   1 to K, and DICTSIZE is the number of atoms m in each class.
%
%   DICTMAT is a 1-by-K cell of p-by-m synthesis dictionaries. ENCODERMAT is the analysis
%   dictionaries, stacked to (K*m)-by-p.
%
%   See also ClassificationDPL, NORMCOL_EQUAL, DPL_TRAIN.
narginchk(6, 6);
Label = as_labels(Label, false, 'Label');
if ~isnumeric(Label) || any(Label < 1 | Label ~= fix(Label))
    error('dpl:labels', 'Label must hold the numbers 1 to K; dpl_train takes any labels');
end
present = unique(Label);
absent = find(present ~= (1:numel(present))', 1);
if ~isempty(absent)
    error('dpl:labels', 'Label must hold each of 1 to K, but no sample has class %d', absent);
end
model = dpl_train(as_samples(Data, 'Data'), Label, 'ObservationsIn', 'columns', ...
    'Normalize', false, 'Atoms', DictSize, 'Tau', tau, 'Lambda', lambda, 'Gamma', gamma);
[DictMat, EncoderMat] = dpl_dictionaries(model);
end
