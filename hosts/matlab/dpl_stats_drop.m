function stats = dpl_stats_drop(stats, classes)
%DPL_STATS_DROP Remove classes from statistics.
%   STATS = DPL_STATS_DROP(STATS, CLASSES) forgets the observations and the name of one class, or
%   of several. A row of char names one class. It is an error if a class is not in STATS.classes.
%
%   See also DPL_STATS, DPL_STATS_ADD.
narginchk(2, 2);
known = stats_classes(stats);
classes = as_labels(classes, true, 'classes');
codes = encode_labels(join_labels(known.classes, classes));
K = numel(known.labels);
absent = find(~ismember(codes(K + 1:end), codes(1:K)), 1);
if ~isempty(absent)
    error('dpl:labels', 'the statistics have no class %s', as_text(classes(absent, :)));
end
dropped = ismember(codes(1:K), codes(K + 1:end));
[rest, legend] = renumber(known, known.classes(~dropped, :));
bytes = libdpl('stats_drop', known.bytes, known.labels(dropped), rest, legend);
stats = make_stats(bytes, stats.classes);
end

function text = as_text(label)
if ischar(label) || iscell(label)
    text = ['''', char(label), ''''];
else
    text = mat2str(label);
end
end
