function known = stats_classes(stats)
%STATS_CLASSES The bytes of statistics, with their int64 labels, legend and classes.
bytes = bytes_of(stats, 'statistics');
known = libdpl('stats_describe', bytes);
[known.classes, known.coded] = decode_labels(known.labels, known.legend);
known.bytes = bytes;
end
