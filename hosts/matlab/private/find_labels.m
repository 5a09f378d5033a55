function labels = find_labels(about, classes)
%FIND_LABELS The int64 label of each row of CLASSES, in the statistics that ABOUT describes.
known = decode_labels(about.labels, about.legend);
if ischar(known)
    known = cellstr(known);
end
if ischar(classes)
    classes = cellstr(classes);
end
labels = zeros(size(classes), 'int64');
for i = 1:numel(classes)
    if iscell(classes)
        [at, name] = deal(strcmp(known, classes{i}), ['''', classes{i}, '''']);
    else
        [at, name] = deal(false, mat2str(classes(i)));
        if ~iscell(known)
            at = known == classes(i);
        end
    end
    if ~any(at)
        error('dpl:labels', 'the statistics have no class %s', name);
    end
    labels(i) = about.labels(find(at, 1));
end
end
