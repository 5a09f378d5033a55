function X = dpl_stats_samples(stats, label)
%DPL_STATS_SAMPLES The samples that a gallery keeps of one class.
%   X = DPL_STATS_SAMPLES(STATS, LABEL) has a row for each, as double, in the order in which they
%   were added. X has no rows if STATS has become a stream.
%
%   See also DPL_STATS_NEAREST, DPL_STATS_REMOVE, DPL_STATS.
narginchk(2, 2);
X = libdpl('stats_samples', bytes_of(stats, 'statistics'), one_label(stats, label, 'label')).';
end
