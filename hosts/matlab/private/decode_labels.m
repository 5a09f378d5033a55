function [classes, partly_named] = decode_labels(labels, legend)
%DECODE_LABELS What int64 LABELS stand for, one in each row. The inverse of ENCODE_LABELS.
[type, listed, names] = read_legend(legend);
is_text = any(strcmp(type, {'char', 'cell'}));
partly_named = is_text && ~all(ismember(labels, listed));
if ~is_text && isempty(listed)
    classes = whole_numbers(labels, type);
    return
end

[found, where] = ismember(labels, listed);
classes = cell(numel(labels), 1);
classes(found) = names(where(found));
classes(~found) = label_texts(labels(~found));
switch type
    case 'cell'
    case 'char'
        classes = char(classes);
    case 'uint64'
        classes = cellfun(@exact_uint64, classes);
    otherwise
        classes = cast(str2double(classes), type);
end
end

function [type, listed, names] = read_legend(legend)
% C programs may keep any text in a legend. What is not in the hosts' form means plain integers.
type = '';
listed = zeros(0, 1, 'int64');
names = cell(0, 1);
try
    entry = jsondecode(legend);
    [in_legend, native] = label_types();
    type = native{strcmp(entry.type, in_legend)};
catch
    return
end
if isfield(entry, 'labels') && isfield(entry, 'names') && isnumeric(entry.labels) ...
        && iscellstr(entry.names) && numel(entry.labels) == numel(entry.names)
    listed = int64(entry.labels(:));
    names = entry.names(:);
end
end

function classes = whole_numbers(labels, type)
% In the legend's type, or else as double, provided that no label changes.
for candidate = {type, 'double', 'int64'}
    if ~isempty(candidate{1})
        classes = cast(labels, candidate{1});
        if all(int64(classes) == labels)
            return
        end
    end
end
end

function value = exact_uint64(digits)
% STR2DOUBLE would round it.
value = uint64(0);
for digit = digits - '0'
    value = value * uint64(10) + uint64(digit);
end
end
