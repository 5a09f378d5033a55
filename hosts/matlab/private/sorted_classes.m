function [classes, order] = sorted_classes(about, given)
%SORTED_CLASSES The classes that ABOUT describes, ascending, in the type of the labels GIVEN.
%   ORDER is each one's position in the library's results, which go by label.
[classes, partly_named] = decode_labels(about);
if partly_named  % Names and the bare labels of a C program have no order in common.
    order = (1:numel(about.labels))';
elseif ischar(classes)
    [~, order] = sort(cellstr(classes));
else
    [~, order] = sort(classes);
end
order = order(1:numel(about.labels), :);
classes = like_labels(classes(order, :), given);
end
