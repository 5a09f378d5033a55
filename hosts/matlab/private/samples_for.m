function [X, options] = samples_for(owner, kind, X, options)
%SAMPLES_FOR NAMED_SAMPLES for the samples X that are given to a model or a gallery.
%   If the dpl command made OWNER from a table, X may be that table, with its text and its other
%   columns. docs/cli.md describes the schema, which says what the command made of each column.
text = libdpl('schema', bytes_of(owner, kind), strcmp(kind, 'model'));
if isempty(text)
    [X, options] = named_samples(X, options, 'X');
    return
end
schema = jsondecode(text);
layout = table_columns(schema, owner.feature_names, owner.features);
if is_raw_table(X, owner.feature_names) && ~in_columns(options)
    X = encode_table(X, layout);
else
    [X, options] = named_samples(X, options, 'X');
    check_encoded(X, layout, owner.features, in_columns(options));
end
if isfield(schema, 'means') && isfloat(X) && size(X, 2 - in_columns(options)) == owner.features
    [i, j] = find(isnan(X));  % Earlier releases kept the values for gaps here.
    feature = {j, i};
    X(isnan(X)) = schema.means(feature{1 + in_columns(options)});
end
end

function yes = is_raw_table(X, features)
yes = (isa(X, 'table') || isa(X, 'timetable')) && ~isequal(X.Properties.VariableNames, features);
end

function check_encoded(X, layout, p, transposed)
% A table that still has its ignored columns and its categories' codes may be as wide as the model.
if p > numel(layout) || size(X, 2 - transposed) ~= p
    return
elseif transposed
    X = X.';
end
for column = layout(strcmp({layout.role}, 'category'))
    part = X(:, column.features);
    if any(part(:) ~= 0 & part(:) ~= 1 & ~isnan(part(:))) || any(sum(part == 1, 2) > 1)
        error('dpl:data', ['X does not hold the category %s as a 0 or a 1 for each of its ', ...
            'values, so it seems not to be encoded: pass a table with its names'], column.name);
    end
end
end
