function stats = dpl_stats_merge(stats, other, varargin)
%DPL_STATS_MERGE Combine two galleries.
%   STATS = DPL_STATS_MERGE(STATS, OTHER) gives a gallery with the samples of both. Their classes
%   may differ, and are matched by their labels. STATS keeps its settings. If either is a stream, so
%   is the result, and two streams must have the same scaling and landmarks. KeepBytes is as in
%   DPL_STATS, and Threads and MemoryLimit as in DPL_TRAIN.
%
%   See also DPL_STATS, DPL_STATS_ADD, DPL_STATS_TUNE.
narginchk(2, Inf);
options = parse_options(varargin, {'keep', 'resources'});
result = libdpl('stats_merge', bytes_of(stats, 'statistics'), bytes_of(other, 'statistics'), options);
stats = grown_stats(result, stats.classes, other.classes);
end
