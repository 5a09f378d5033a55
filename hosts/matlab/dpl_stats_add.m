function stats = dpl_stats_add(stats, X, y, varargin)
%DPL_STATS_ADD Add a batch of samples to a gallery.
%   STATS = DPL_STATS_ADD(STATS, X, Y) adds the rows of X, whose labels Y may be of new classes.
%   Weights, Groups, ObservationsIn, FeatureNames, Threads and MemoryLimit are as in DPL_TRAIN, and
%   KeepBytes as in DPL_STATS. A group's value means the same in every batch. For N samples of one
%   named class, Y is REPMAT({'zoe'}, N, 1).
%
%   Text may join a gallery of numbers, whose classes then all become text. Numbers cannot join text.
%
%   A class keeps its int64 label in STATS.ids for life, and a new name gets one that STATS has
%   never used. Each call copies the whole gallery, so a large batch is faster than many small ones.
%
%   See also DPL_STATS, DPL_STATS_REMOVE, DPL_STATS_TRAIN.
narginchk(3, Inf);
[options, weights] = parse_options(varargin, {'weights', 'groups', 'keep', 'layout', 'resources'});
bytes = bytes_of(stats, 'statistics');
[X, options] = samples_for(stats, 'statistics', X, options);
labels = labels_for(y, X, options);
if ischar(y) && size(y, 1) < size(labels, 1) && has_words(stats.classes)
    error('dpl:labels', ['a row of char is one label for each character, but these classes ', ...
        'have longer names: pass repmat({''%s''}, N, 1) for N samples of one class'], y);
end
result = libdpl('stats_add', bytes, X, encode_labels(labels), weights, options);
stats = grown_stats(result, stats.classes, y);
end

function yes = is_text(classes)
yes = ~(isnumeric(classes) || islogical(classes));
end

function yes = has_words(classes)
yes = is_text(classes) && any(cellfun('length', cellstr(classes)) > 1);
end
