function labels = find_labels(about, classes, missing)
%FIND_LABELS The int64 label of each row of CLASSES, in the model or statistics that ABOUT describes.
%   MISSING begins the error for a class that is not there.
known = decode_labels(about.labels, about.legend);
if ischar(known)
    known = cellstr(known);
end
if ischar(classes)
    classes = cellstr(classes);
end
[classes, ~, index] = unique(classes);
labels = zeros(numel(classes), 1, 'int64');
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
        error('dpl:labels', '%s %s', missing, name);
    end
    labels(i) = about.labels(find(at, 1));
end
labels = labels(index(:));
end
