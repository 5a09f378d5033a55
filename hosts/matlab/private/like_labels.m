function classes = like_labels(classes, given)
%LIKE_LABELS Text classes as string or categorical, if the labels GIVEN were. Files hold only text.
given = bare_labels(given, 'y');
if isa(given, 'string')
    classes = string(classes);
elseif isa(given, 'categorical')
    classes = cellstr(classes);
    names = union(categories(given), classes, 'stable');
    classes = categorical(classes, names, 'Ordinal', isordinal(given));
end
end
