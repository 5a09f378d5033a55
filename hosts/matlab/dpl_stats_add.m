function stats = dpl_stats_add(stats, X, y, varargin)
%DPL_STATS_ADD Add a batch of observations to statistics.
%   STATS = DPL_STATS_ADD(STATS, X, Y) adds the rows of X, whose labels Y may be of new classes.
%   Weights, ObservationsIn, Threads and MemoryLimit are as in DPL_TRAIN.
%
%   Each call writes the statistics anew, so large batches cost less than many small ones.
%
%   See also DPL_STATS, DPL_STATS_TRAIN.
narginchk(3, Inf);
[options, weights] = parse_options(varargin, {'weights', 'layout', 'resources'});
X = as_samples(X, 'X');
in_columns = isfield(options, 'ObservationsIn') && any(strcmpi(options.ObservationsIn, 'columns'));
[labels, options.Legend] = encode_labels(as_labels(y, size(X, 1 + in_columns) == 1, 'y'));
bytes = libdpl('stats_add', bytes_of(stats, 'statistics'), X, labels, weights, options);
stats = make_stats(bytes, stats.classes, y);
end
