function [classes, partly_named] = decode_labels(about)
%DECODE_LABELS What the int64 labels in ABOUT stand for, one in each row. See ENCODE_LABELS.
[type, blank] = read_legend(about.legend);
[labels, classes] = deal(about.labels, about.names);
named = ~cellfun('isempty', classes) | ismember(double(labels), blank);
is_text = any(strcmp(type, {'char', 'cell'}));
partly_named = is_text && ~all(named);
if ~is_text && ~any(named)
    classes = whole_numbers(labels, type);
    return
end

classes(~named) = label_texts(labels(~named));
switch type
    case {'cell', ''}
    case 'char'
        classes = char(classes);
    case 'uint64'
        classes = cellfun(@exact_uint64, classes);
    otherwise
        classes = cast(str2double(classes), type);
end
end

function [type, blank] = read_legend(legend)
% C programs may keep any text in a legend. What is not in the hosts' form means plain integers.
% BLANK is the label, if any, whose name is '': the library gives that for no name too.
type = '';
blank = [];
try
    entry = jsondecode(legend);
    [in_legend, native] = label_types();
    type = native{strcmp(entry.type, in_legend)};
    if isfield(entry, 'names')
        blank = double(entry.labels(cellfun('isempty', entry.names)));
    end
catch
    return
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
