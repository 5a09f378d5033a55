function [options, weights] = search_options(pairs, more_sets)
%SEARCH_OPTIONS PARSE_OPTIONS for a search, which takes a list of values for some settings.
%   The MEX file reads a cell array as such a list, and an empty one as the library's own list.
%   MORE_SETS names the sets of options that this caller takes beyond those of every search.
[options, weights] = parse_options(pairs, [{'solver', 'scaling', 'features', 'boost', 'budget', ...
    'recall', 'folds', 'search', 'grid', 'layout', 'resources'}, more_sets]);
known = libdpl('option_table');
searched = known([known{:, 3}], 1)';
for name = searched(isfield(options, searched))
    value = options.(name{1});
    if ischar(value) && strcmpi(value, 'search')
        options.(name{1}) = {};
    elseif (isnumeric(value) || islogical(value)) && ~isscalar(value)
        options.(name{1}) = num2cell(value);
    end
end
end
