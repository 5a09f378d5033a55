function drawn = dpl_plot(model, what, varargin)
%DPL_PLOT Draw a model's atoms, its convergence, its tuning scores or its confusion matrix.
%   DPL_PLOT(MODEL) or DPL_PLOT(MODEL, 'atoms') shows a linear model's atoms as images, with a row
%   for each class. Each atom has its own scale, on which mid-grey is 0. Options:
%
%     ImageSize    [height, width], or [height, width, 3] for colour; a square by default
%     PixelOrder   'columns' (the default) for images stored as IMG(:), or 'rows' as C stores them
%     Classes      the classes to show; the first 20 by default
%     Atoms        how many atoms of each class; 20 by default
%
%   DPL_PLOT(MODEL, 'energy') shows the convergence: the energy after each round of training.
%   The default solver usually comes very near the minimum in its first round, so its curve is
%   short and flat, and may be just two equal points. Where the model has a proof of
%   convergence, a dashed line marks the energy that no dictionaries can go below. For the falling
%   curve of the paper, train with 'Solver', 'paper'.
%
%   DPL_PLOT({MODEL1, MODEL2, ...}, 'energy') compares the curves of several models.
%
%   DPL_PLOT(MODEL, 'scores') shows the score of each candidate that DPL_TUNE tried, by its row in
%   MODEL.scores, and rings the winner. Score is 'Brier' (the default), 'Accuracy', 'LogLoss' or
%   'MeanRecall'.
%
%   DPL_PLOT(MODEL, 'confusion', X, Y) classifies the test samples X, and draws DPL_CONFUSION of
%   their true labels Y and the predicted ones. Options are those of DPL_PREDICT.
%
%   It draws in the current axes. H = DPL_PLOT(...) gives the image, or the lines.
%
%   Example:
%     paper = dpl_train(X, y, 'Solver', 'paper');
%     dpl_plot({paper, dpl_train(X, y)}, 'energy');
%
%   See also DPL_CONFUSION, DPL_DICTIONARIES, DPL_RECONSTRUCT, DPL_TUNE.
narginchk(1, Inf);
if nargin < 2
    what = 'atoms';
end
what = one_of(what, {'atoms', 'energy', 'scores', 'confusion'}, 'the second argument');
models = {model};
if strcmp(what, 'energy') && iscell(model) && ~isempty(model)
    models = model;
end
for i = 1:numel(models)
    bytes_of(models{i}, 'model');
end
switch what
    case 'atoms'
        handles = plot_atoms(model, parse_options(varargin, {'atoms'}));
    case 'energy'
        narginchk(2, 2);
        handles = plot_energy(models);
    case 'scores'
        handles = plot_scores(model, parse_options(varargin, {'scores'}));
    case 'confusion'
        narginchk(4, Inf);
        predicted = dpl_predict(model, varargin{[1, 3:end]});
        [counts, classes] = dpl_confusion(varargin{2}, predicted);
        handles = plot_confusion(counts, as_labels(classes, true, 'classes'));
end
if nargout > 0
    drawn = handles;
end
end
