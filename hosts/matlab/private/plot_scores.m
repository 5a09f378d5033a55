function series = plot_scores(model, options)
%PLOT_SCORES Draws the score of each candidate that DPL_TUNE tried, and rings the winner.
%   The scores are read from the model's bytes, since a struct from an old .mat file lacks some.
about = libdpl('describe', bytes_of(model, 'model'));
if isempty(about.scores)
    error('dpl:unsupported', 'this model has no scores: it is compact, or not from dpl_tune');
end
name = 'Brier';
if isfield(options, 'Score')
    name = one_of(options.Score, {'Brier', 'Accuracy', 'LogLoss', 'MeanRecall'}, 'Score');
end
[score, chosen] = deal(about.scores.(name), about.search.Chosen);
kinds = about.scores.Kernel;
kinds(about.scores.Estimate) = strcat(kinds(about.scores.Estimate), ', estimated');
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
