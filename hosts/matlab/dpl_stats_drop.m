function stats = dpl_stats_drop(stats, classes)
%DPL_STATS_DROP Remove classes from statistics.
%   STATS = DPL_STATS_DROP(STATS, CLASSES) forgets the observations and the name of one class, or
%   of several. A row of char names one class. It is an error if a class is not in STATS.classes.
%
%   See also DPL_STATS, DPL_STATS_ADD.
narginchk(2, 2);
bytes = bytes_of(stats, 'statistics');
labels = find_labels(libdpl('stats_describe', bytes), as_labels(classes, true, 'classes'), ...
    'the statistics have no class');
stats = make_stats(libdpl('stats_drop', bytes, unique(labels)), stats.classes);
end
