function stats = dpl_stats_drop(stats, classes, varargin)
%DPL_STATS_DROP Make a gallery forget classes.
%   STATS = DPL_STATS_DROP(STATS, CLASSES) forgets the samples and the name of one class, or of
%   several. A row of char names one class. It is an error if STATS has no such class. Threads and
%   MemoryLimit are as in DPL_TRAIN.
%
%   In a stream, the landmarks that were made from their samples go too. Older copies of STATS, and
%   models trained before, still hold the classes.
%
%   See also DPL_STATS, DPL_STATS_ADD, DPL_STATS_REMOVE.
narginchk(2, Inf);
options = parse_options(varargin, {'resources'});
bytes = bytes_of(stats, 'statistics');
labels = find_labels(stats, 'statistics', as_labels(classes, true, 'classes'));
stats = reduced_stats(libdpl('stats_drop', bytes, unique(labels), options), stats.classes);
end
