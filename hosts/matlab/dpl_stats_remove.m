function stats = dpl_stats_remove(stats, X, y, varargin)
%DPL_STATS_REMOVE Take samples back out of a gallery.
%   STATS = DPL_STATS_REMOVE(STATS, X, Y) undoes DPL_STATS_ADD for the rows of X. Give the labels
%   that they were added with. Each row takes out one sample whole, or with Weights that much of its
%   weight. The other options are those of DPL_PREDICT.
%
%   It is an error if a sample was never added, or if STATS has become a stream.
%
%   Example, which moves a mislabelled photo:
%     stats = dpl_stats_add(dpl_stats_remove(stats, photo, 'bob'), photo, 'zoe');
%
%   See also DPL_HELD_OUT_RESIDUALS, DPL_STATS_SAMPLES, DPL_STATS_ADD, DPL_STATS_DROP.
narginchk(3, Inf);
[options, weights] = parse_options(varargin, {'weights', 'layout', 'resources'});
[X, options] = samples_for(stats, 'statistics', X, options);
bytes = bytes_of(stats, 'statistics');
labels = find_labels(stats, 'statistics', labels_for(y, X, options));
stats = reduced_stats(libdpl('stats_remove', bytes, X, labels, weights, options), stats.classes);
end
