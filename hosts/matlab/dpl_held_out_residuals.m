function [residual, classes] = dpl_held_out_residuals(X, y, varargin)
%DPL_HELD_OUT_RESIDUALS Residuals of training samples, from models that were not trained on them.
%   [RESIDUAL, CLASSES] = DPL_HELD_OUT_RESIDUALS(X, Y) has a row for each sample and a column for
%   each of CLASSES, which ascend. A class's only sample gets Inf in its own column.
%
%   Options are those of DPL_TRAIN, except Weights, Calibrate and SearchSamples. Samples with the
%   same value of Groups are held out together. Folds is the number of folds, for settings under
%   which samples cannot be held out one at a time.
%
%   A sample that another class fits much better than its own is probably mislabelled.
%
%   Example, which lists the most suspect first:
%     [residual, classes] = dpl_held_out_residuals(X, y);
%     [~, k] = ismember(y(:), classes);
%     own = sub2ind(size(residual), (1:numel(k))', k);
%     others = residual;
%     others(own) = Inf;
%     [ratio, suspect] = sort(residual(own) ./ min(others, [], 2), 'descend');
%
%   See also DPL_CONFUSION, DPL_STATS_REMOVE, DPL_RECONSTRUCT, DPL_TRAIN.
narginchk(2, Inf);
options = parse_options(varargin, ...
    {'solver', 'scaling', 'features', 'boost', 'recall', 'budget', 'folds', 'groups', ...
    'layout', 'resources'});
[X, options] = named_samples(X, options, 'X');
if isnumeric(y) && isempty(y)  % One class.
    result = libdpl('held_out', X, int64([]), 1, options);
    [residual, classes] = deal(result{1}.', 0);
    return
end
given = as_labels(y, false, 'y');
labels = training_labels(y, options);
[~, first] = unique(labels.index);
result = libdpl('held_out', X, labels, numel(first), options);
% The library orders classes by their int64 labels, and may sort text differently from MATLAB.
[~, ~, position] = unique(result{2}(first));
residual = result{1}(position, :).';
classes = like_labels(given(first, :), y);
end
