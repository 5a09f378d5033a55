function [codes, legend] = encode_labels(y)
%ENCODE_LABELS The int64 label of each row of Y, and the JSON legend that every host reads.
%   Whole numbers stand for themselves. Other labels are CODED: numbered from 0, ascending.
[in_legend, native] = label_types();
entry.type = in_legend{strcmp(class(y), native)};
is_text = ischar(y) || iscell(y);
coded = is_text || (isfloat(y) && any(y ~= fix(y) | y >= 2^63 | y < -2^63)) ...
    || (isa(y, 'uint64') && any(y > uint64(intmax('int64'))));

if size(y, 1) == 0
    codes = zeros(0, 1, 'int64');
elseif coded
    if ischar(y)
        y = cellstr(y);
    end
    [distinct, ~, index] = unique(y);
    codes = int64(index(:) - 1);
    entry.labels = num2cell(0:numel(distinct) - 1);
    entry.names = label_texts(distinct);
    check_text(strjoin(entry.names(:)', ' '));
else
    codes = int64(y);
end
legend = jsonencode(entry);
end

function check_text(text)
if any(text == 0)
    error('dpl:labels', 'a label cannot hold the character char(0)');
end
try
    regexp(text, '.', 'once');  % Octave's text is bytes, and this refuses any but UTF-8.
catch
    error('dpl:labels', 'a label is not valid Unicode; convert it with native2unicode');
end
end
