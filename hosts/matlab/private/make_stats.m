function stats = make_stats(bytes, given, more)
%MAKE_STATS The struct for statistics' bytes. Classes take the type of GIVEN, or if empty of MORE.
if nargin > 2 && isempty(given)
    given = more;
end
about = libdpl('stats_describe', bytes);
[stats.classes, order] = sorted_classes(about, given);
stats.ids = about.labels(order);
stats.weights = about.weights(order);
stats.features = about.features;
stats.feature_names = about.feature_names;
stats.file.statistics.bytes = bytes;
end
