function X = encode_table(T, layout)
%ENCODE_TABLE The features that the dpl command makes of a table with this LAYOUT, from TABLE_COLUMNS.
variables = T.Properties.VariableNames;
inputs = find(~cellfun('isempty', {layout.features}));
places = find_inputs(variables, layout, inputs);
parts = cell(size(inputs));
for j = 1:numel(inputs)
    [column, name] = deal(layout(inputs(j)), variables{places(j)});
    cells = T.(name);
    if isa(cells, 'string') || isa(cells, 'categorical')
        gaps = ismissing(cells);
        cells = cellstr(cells);
        cells(gaps) = {''};
    elseif ischar(cells)
        cells = cellstr(cells);
    end
    if strcmp(column.role, 'category')
        parts{j} = one_hot(cells(:), column.values(:)');
    else
        parts{j} = numbers(cells, numel(column.features), ['X.', name]);
    end
end
X = [parts{:}];
end

function places = find_inputs(variables, layout, inputs)
% By name, or else by position: the table has all the columns, all but the label, or only the inputs.
names = {layout(inputs).name};
if all(~cellfun('isempty', names))
    [found, places] = ismember(names, variables);
    % READTABLE turns names into identifiers, unless it is told not to.
    [~, places(~found)] = ismember(matlab.lang.makeValidName(names(~found)), variables);
    if ~all(places)
        error('dpl:data', 'X has no variable %s', strjoin(names(~places), ', '));
    end
    return
end
for present = {1:numel(layout), find(~strcmp({layout.role}, 'label')), inputs}
    if numel(present{1}) == numel(variables)
        [~, places] = ismember(inputs, present{1});
        return
    end
end
error('dpl:data', 'X has %d variables, but the model was made from a table of %d, with %d inputs', ...
    numel(variables), numel(layout), numel(inputs));
end

function part = one_hot(cells, values)
% A value that was not seen in training has no 1, and a gap is NaN throughout.
if iscell(cells)
    cells = strtrim(cells);
    [~, place] = ismember(cells, values);
    gaps = ~place & is_gap(cells);
elseif islogical(cells)
    [~, of_flag] = ismember({'false'; 'true'}, lower(values));
    [place, gaps] = deal(of_flag(cells + 1), false(size(cells)));
else
    [~, place] = ismember(double(cells), str2double(values));
    gaps = isnan(cells);
end
part = double(place(:) == 1:numel(values));
part(gaps, :) = NaN;
end

function part = numbers(cells, count, name)
if iscell(cells)
    each = cellfun(@(one) row_of(one, count, name), cells(:), 'UniformOutput', false);
    cells = vertcat(zeros(0, count), each{:});
end
part = double(as_samples(cells, name));
if size(part, 2) ~= count
    error('dpl:data', '%s has %d columns, but the model takes %d', name, size(part, 2), count);
end
end

function row = row_of(cell, count, name)
% One cell of numbers, which may be written as text.
if ~ischar(cell)
    row = double(as_samples(cell(:)', name));
elseif is_gap({strtrim(cell)}) || any(strcmpi(strtrim(cell), {'-', '.', 'None'}))
    row = NaN(1, count);
else
    words = regexprep(regexp(lower(cell), '[^][,\s]+', 'match'), {'^true$', '^false$'}, {'1', '0'});
    row = str2double(words);
    if any(isnan(row) & ~is_gap(words))
        error('dpl:data', '%s holds ''%s'', which is not a number', name, cell);
    end
end
if numel(row) ~= count
    error('dpl:data', 'a cell of %s has %d numbers, but the model takes %d', name, numel(row), count);
end
end

function yes = is_gap(texts)
yes = ismember(lower(texts), {'', '?', 'na', 'n/a', '#n/a', '<na>', 'nan', '-nan', 'null', '\n'});
end
