function [DictMat, EncoderMat] = TrainDPL(Data, Label, DictSize, tau, lambda, gamma)
%TrainDPL Train dictionary pairs, with the interface of the DPL authors' code.
%   [DICTMAT, ENCODERMAT] = TrainDPL(DATA, LABEL, DICTSIZE, TAU, LAMBDA, GAMMA) trains on the
%   columns of the p-by-N matrix DATA. It does not normalise them: call NORMCOL_EQUAL first. LABEL
%   holds their classes, 1 to K, and DICTSIZE is the number of atoms m in each class. TAU, LAMBDA
%   and GAMMA weigh the terms of the energy, which HELP DPL_TRAIN gives.
%
%   DICTMAT is a 1-by-K cell of p-by-m synthesis dictionaries. ENCODERMAT is the analysis
%   dictionaries, stacked to (K*m)-by-p. K is the largest label, and a class with no samples
%   keeps its place, with dictionaries of zeros.
%
%   It minimises the paper's energy with libdpl's default solver, so its numbers differ from the
%   authors'. For their Algorithm 1, use DPL_TRAIN with 'Solver', 'paper'.
%
%   Example:
%     [D, P] = TrainDPL(normcol_equal(TrData), TrLabel, 30, 0.05, 3e-3, 1e-4);
%     PredictLabel = ClassificationDPL(normcol_equal(TtData), D, P, 30);
%
%   See also ClassificationDPL, NORMCOL_EQUAL, DPL_TRAIN.
narginchk(6, 6);
Data = as_samples(Data, 'Data');
Label = as_labels(Label, false, 'Label');
if ~isnumeric(Label) || any(Label < 1 | Label ~= fix(Label))
    error('dpl:labels', 'Label must hold the numbers 1 to K; dpl_train takes any labels');
end
Label = double(Label);
if isempty(tau)
    tau = 0.05;  % The paper's. With no weight at all, DPL_TRAIN would choose a scaling of its own.
end
model = dpl_train(Data, Label, 'ObservationsIn', 'columns', ...
    'Normalize', false, 'Atoms', DictSize, 'Tau', tau, 'Lambda', lambda, 'Gamma', gamma);
[DictMat, EncoderMat] = dpl_dictionaries(model);
if max(Label) > numel(DictMat)
    [DictMat, EncoderMat] = with_gaps(DictMat, EncoderMat, model.classes);
end
end

function [DictMat, EncoderMat] = with_gaps(D, P, classes)
[p, m] = size(D{1});
K = max(classes);
if 8 * (K - numel(classes)) * m * p > 2^30
    error('dpl:labels', ['Label goes up to %d, but has only %d classes: the rest would fill ', ...
        'over 1 GiB with zeros. dpl_train takes any labels'], K, numel(classes));
end
DictMat = repmat({zeros(p, m)}, 1, K);
DictMat(classes) = D;
EncoderMat = zeros(K * m, p);
EncoderMat((1:m)' + m * (classes' - 1), :) = P;
end
