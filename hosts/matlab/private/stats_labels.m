function labels = stats_labels(bytes, classes)
%STATS_LABELS FIND_LABELS in the statistics in BYTES. A class without a name answers to its id.
labels = find_labels(libdpl('stats_describe', bytes), classes, 'the statistics have no class', ...
    @(name) libdpl('stats_find', bytes, name));
end
