function label = one_label(bytes, given, name)
%ONE_LABEL The int64 label of one class of the statistics in BYTES.
given = as_labels(given, true, name);
if size(given, 1) ~= 1
    error('dpl:labels', '%s must be one class, not %d', name, size(given, 1));
end
label = stats_labels(bytes, given);
end
