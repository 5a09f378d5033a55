function texts = label_texts(labels)
%LABEL_TEXTS A column of labels as cellstr. Numbers get every digit that tells them apart.
if ischar(labels) || iscell(labels)
    texts = cellstr(labels);
    return
end
formats = struct('double', '%.17g', 'single', '%.9g', 'uint64', '%u');
format = '%d';
if isfield(formats, class(labels))
    format = formats.(class(labels));
end
texts = arrayfun(@(x) sprintf(format, x), labels, 'UniformOutput', false);
end
