function layout = table_columns(schema, features, p)
%TABLE_COLUMNS Every column of the table that a SCHEMA describes, for a model of P FEATURES.
%   Each has a name, which may be '', a role, the values of a category, and the features it becomes.
%   The schema lists only the columns that are not plain numbers.
listed = {};
if isfield(schema, 'columns') && ~isempty(schema.('columns'))
    listed = schema.('columns');
end
if isstruct(listed)
    listed = num2cell(listed);
end
layout = struct('name', {}, 'role', {}, 'values', {}, 'features', {});
used = 0;
while used < p || ~isempty(listed)
    [name, role, values, count] = deal('', 'number', {}, 1);
    if ~isempty(listed) && (listed{1}.at <= numel(layout) || used >= p)
        [name, role, values, count] = described(listed{1});
        listed(1) = [];
    elseif ~isempty(features)
        name = features{used + 1};
    end
    layout(end + 1) = struct('name', name, 'role', role, 'values', {values}, ...
        'features', used + (1:count)); %#ok<AGROW>
    used = used + count;
end
end

function [name, role, values, count] = described(column)
[name, role, values, count] = deal('', column.role, {}, 0);
if isfield(column, 'name')
    name = column.name;
end
if isfield(role, 'category')
    [role, values, count] = deal('category', role.category, numel(role.category));
elseif isfield(role, 'vector')
    [role, count] = deal('vector', role.vector);
end
end
