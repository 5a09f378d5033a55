function [row, distance] = dpl_stats_nearest(stats, X, y, varargin)
%DPL_STATS_NEAREST Explain a label by the enrolled samples of that class that are most alike.
%   [ROW, DISTANCE] = DPL_STATS_NEAREST(STATS, X, Y, K) finds, for each sample of X, the K nearest
%   samples of the class Y in the gallery, nearest first. ROW has their rows in
%   DPL_STATS_SAMPLES(STATS, Y), and DISTANCE their distances after the gallery's scaling. Y is one
%   class, or one for each sample. K is 1 if you leave it out. Options are those of DPL_PREDICT.
%
%   Unlike DPL_RECONSTRUCT, it serves for every kind of model. It is an error if the gallery keeps
%   fewer than K samples of the class.
%
%   Example:
%     label = dpl_predict(model, photo);
%     enrolled = dpl_stats_samples(stats, label);
%     alike = enrolled(dpl_stats_nearest(stats, photo, label, 3), :);
%
%   See also DPL_STATS_SAMPLES, DPL_RECONSTRUCT, DPL_PREDICT.
narginchk(3, Inf);
[k, pairs] = leading_count(varargin);
if ~(isnumeric(k) && isscalar(k) && k >= 1 && k == fix(k) && k < 2^31)
    error('dpl:argument', 'k must be a whole number, and at least 1');
end
k = double(k);
options = parse_options(pairs, {'layout', 'resources'});
[X, options] = samples_for(stats, 'statistics', X, options);
bytes = bytes_of(stats, 'statistics');
labels = find_labels(stats, 'statistics', as_labels(y, true, 'y'));
nearest = @(samples, label) libdpl('stats_nearest', bytes, samples, options, label, k);
both = for_each_class(nearest, 2 * k, X, labels, options);
[row, distance] = deal(both(:, 1:k), both(:, k + 1:end));
end
