function stats = dpl_stats_merge_classes(stats, into, from)
%DPL_STATS_MERGE_CLASSES Make one class of two that are the same.
%   STATS = DPL_STATS_MERGE_CLASSES(STATS, INTO, FROM) gives the observations of the class FROM to
%   the class INTO, which keeps its name and id. FROM's name is forgotten.
%
%   See also DPL_STATS_RENAME, DPL_STATS_MERGE, DPL_STATS_REMOVE.
narginchk(3, 3);
bytes = bytes_of(stats, 'statistics');
labels = [one_label(bytes, into, 'into'), one_label(bytes, from, 'from')];
stats = reduced_stats(libdpl('stats_merge_classes', bytes, labels), stats.classes);
end
