function stats = dpl_stats_merge(stats, other, varargin)
%DPL_STATS_MERGE Combine two sets of statistics.
%   STATS = DPL_STATS_MERGE(STATS, OTHER) gives the statistics of the observations in both. Their
%   classes may differ, but they must agree on features, normalising, bias and kernel. Threads
%   and MemoryLimit are as in DPL_TRAIN.
%
%   See also DPL_STATS, DPL_STATS_ADD, DPL_STATS_TRAIN.
narginchk(2, Inf);
options = parse_options(varargin, {'resources'});
bytes = libdpl('stats_merge', bytes_of(stats, 'statistics'), bytes_of(other, 'statistics'), options);
stats = make_stats(bytes, stats.classes, other.classes);
end
