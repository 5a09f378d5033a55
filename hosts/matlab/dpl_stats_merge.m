function stats = dpl_stats_merge(stats, other, varargin)
%DPL_STATS_MERGE Combine two sets of statistics.
%   STATS = DPL_STATS_MERGE(STATS, OTHER) gives the statistics of the observations in both. Their
%   classes may differ, but they must agree on features, normalising, bias and kernel. Threads
%   and MemoryLimit are as in DPL_TRAIN.
%
%   See also DPL_STATS, DPL_STATS_ADD, DPL_STATS_TRAIN.
narginchk(2, Inf);
options = parse_options(varargin, {'resources'});
a = stats_classes(stats);
b = stats_classes(other);
[codes, legend] = renumber(a, join_labels(a.classes, b.classes));
K = numel(a.labels);
bytes = libdpl('stats_merge', a.bytes, codes(1:K), legend, b.bytes, codes(K + 1:end), options);
stats = make_stats(bytes, stats.classes, other.classes);
end
