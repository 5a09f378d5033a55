function stats = dpl_stats_drop(stats, classes)
%DPL_STATS_DROP Remove classes from statistics.
%   STATS = DPL_STATS_DROP(STATS, CLASSES) forgets the observations and the name of one class, or
%   of several. A row of char names one class. It is an error if STATS has no such class.
%
%   A kernel's landmarks that were its observations go too, so nothing saved from the new STATS
%   holds them. Older copies of STATS, and models trained before, still do.
%
%   See also DPL_STATS, DPL_STATS_ADD, DPL_STATS_REMOVE.
narginchk(2, 2);
bytes = bytes_of(stats, 'statistics');
labels = stats_labels(bytes, as_labels(classes, true, 'classes'));
stats = reduced_stats(libdpl('stats_drop', bytes, unique(labels)), stats.classes);
end
