function labels = find_labels(about, classes, missing, search)
%FIND_LABELS The int64 label of each row of CLASSES, in the model or statistics that ABOUT describes.
%   MISSING begins the error for a class that is not there, unless SEARCH(its text) finds a label.
known = decode_labels(about);
if ischar(known)
    known = label_texts(known);
end
if ischar(classes)
    classes = label_texts(classes);
end
[classes, ~, index] = unique(classes);
labels = zeros(numel(classes), 1, 'int64');
for i = 1:numel(classes)
    label = [];
    if iscell(classes)
        label = about.labels(strcmp(known, classes{i}));
    elseif ~iscell(known)
        label = about.labels(known == classes(i));
    end
    if isempty(label) && nargin > 3
        label = search(char(label_texts(classes(i))));
    end
    if isempty(label)
        quote = repmat('''', 1, iscell(classes));
        error('dpl:labels', '%s %s', missing, [quote, char(label_texts(classes(i))), quote]);
    end
    labels(i) = label(1);
end
labels = labels(index(:));
end
