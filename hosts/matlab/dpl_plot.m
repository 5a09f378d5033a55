function drawn = dpl_plot(model, what, varargin)
%DPL_PLOT Draw a model's atoms, its energy by round, or its tuning scores.
%   DPL_PLOT(MODEL) or DPL_PLOT(MODEL, 'atoms') shows a linear model's atoms as images, with a row
%   for each class. Each atom has its own scale, on which mid-grey is 0. Options:
%
%     ImageSize    [height, width], or [height, width, 3] for colour; a square by default
%     PixelOrder   'columns' (the default) for images stored as IMG(:), or 'rows' as C stores them
%     Classes      the classes to show; the first 20 by default
%     Atoms        how many atoms of each class; 20 by default
%
%   DPL_PLOT(MODEL, 'energy') shows the energy after each round of training.
%
%   DPL_PLOT(MODEL, 'scores') shows the score of each candidate that DPL_TUNE tried, by its row in
%   MODEL.scores, and rings the one that won. Score is 'Brier' (the default), 'Accuracy' or 'LogLoss'.
%
%   It draws in the current axes. H = DPL_PLOT(...) gives the image, or the lines.
%
%   Example:
%     dpl_plot(model, 'atoms', 'ImageSize', [32 32], 'Classes', {'zoe', 'bob'});
%
%   See also DPL_DICTIONARIES, DPL_RECONSTRUCT, DPL_TUNE.
narginchk(1, Inf);
bytes_of(model, 'model');
if nargin < 2
    what = 'atoms';
end
what = one_of(what, {'atoms', 'energy', 'scores'}, 'the second argument');
switch what
    case 'atoms'
        handles = plot_atoms(model, parse_options(varargin, {'atoms'}));
    case 'energy'
        narginchk(2, 2);
        handles = plot_energy(model.report);
    case 'scores'
        handles = plot_scores(model, parse_options(varargin, {'scores'}));
end
if nargout > 0
    drawn = handles;
end
end

function curve = plot_energy(report)
rounds = numel(report.EnergyHistory);
if rounds == 0
    error('dpl:unsupported', 'this model has no record of training to draw');
end
curve = plot(1:rounds, report.EnergyHistory, '.-', 'MarkerSize', 12);
set(gca, 'XLim', [0.5, rounds + 0.5], 'XTick', 1:ceil(rounds / 10):rounds);
xlabel('Round');
ylabel('Energy');
title(sprintf('Energy %.6g after round %d', report.Energy, rounds));
end

function series = plot_scores(model, options)
if isempty(model.scores)
    error('dpl:unsupported', 'this model has no scores: it is compact, or not from dpl_tune');
end
name = 'Brier';
if isfield(options, 'Score')
    name = one_of(options.Score, {'Brier', 'Accuracy', 'LogLoss'}, 'Score');
end
[score, chosen] = deal(model.scores.(name), model.search.Chosen);
kinds = model.scores.Kernel;
kinds(model.scores.Estimate) = strcat(kinds(model.scores.Estimate), ', estimated');
[kinds, ~, kind] = unique(kinds);
markers = 'o+sxd*';
points = cell(3, numel(kinds));
for k = 1:numel(kinds)
    points(:, k) = {find(kind == k); score(kind == k); markers(k)};
end
series = plot(points{:}, chosen, score(chosen), 'ko');
set(series, 'MarkerSize', 4);
set(series(end), 'MarkerSize', 10);
xlim([0, numel(score) + 1]);
legend(series, [kinds; {'chosen'}], 'Location', 'eastoutside');
xlabel('Candidate');
ylabel(name);
title(sprintf('Chosen: %d, with %s %.3g', chosen, name, score(chosen)));
end
