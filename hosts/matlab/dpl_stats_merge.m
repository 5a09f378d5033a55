function stats = dpl_stats_merge(stats, other, varargin)
%DPL_STATS_MERGE Combine two galleries.
%   STATS = DPL_STATS_MERGE(STATS, OTHER) gives a gallery with the samples of both. Their classes
%   may differ, and are matched by their labels. They must agree on features, scaling, bias and
%   kernel, unless STATS is still empty and OTHER keeps all its samples. Threads and MemoryLimit
%   are as in DPL_TRAIN.
%
%   See also DPL_STATS, DPL_STATS_ADD, DPL_STATS_TUNE.
narginchk(2, Inf);
options = parse_options(varargin, {'resources'});
result = libdpl('stats_merge', bytes_of(stats, 'statistics'), bytes_of(other, 'statistics'), options);
[bytes, message] = result{:};
stats = make_stats(bytes, stats.classes, other.classes);
if ~isempty(message)
    warning('dpl:gallery', '%s', message);
end
end
