function stats = dpl_stats_add(stats, X, y, varargin)
%DPL_STATS_ADD Add a batch of observations to statistics.
%   STATS = DPL_STATS_ADD(STATS, X, Y) adds the rows of X, whose labels Y may be of new classes.
%   A class keeps its id, and a new name gets an id that STATS has never used. Weights,
%   ObservationsIn, FeatureNames, Threads and MemoryLimit are as in DPL_TRAIN.
%
%   Each call writes the statistics anew, so large batches cost less than many small ones.
%
%   See also DPL_STATS, DPL_STATS_REMOVE, DPL_STATS_TRAIN.
narginchk(3, Inf);
[options, weights] = parse_options(varargin, {'weights', 'layout', 'resources'});
bytes = bytes_of(stats, 'statistics');
[X, options] = named_samples(X, options, 'X');
labels = labels_for(y, X, options);
if ischar(y) && size(y, 1) < size(labels, 1) && has_words(stats.classes)
    error('dpl:labels', ['a row of char is one label for each character, but these classes ', ...
        'have longer names: pass repmat({''%s''}, N, 1) for N observations of one class'], y);
end
[labels, options.Legend] = encode_labels(labels);
stats = make_stats(libdpl('stats_add', bytes, X, labels, weights, options), stats.classes, y);
end

function yes = has_words(classes)
yes = ~(isnumeric(classes) || islogical(classes)) && any(cellfun('length', cellstr(classes)) > 1);
end
