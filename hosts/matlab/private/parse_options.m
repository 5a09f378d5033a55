function [options, weights] = parse_options(pairs, sets)
%PARSE_OPTIONS Turns name-value PAIRS into the struct that the MEX file reads.
%   SETS names the sets of options that the caller takes, such as 'solver'; any other option is an
%   error. An option that is absent or [] gets no field, and so keeps the library's default.
options = struct();
weights = [];
if isempty(pairs)
    return
end
names = names_in(sets);
for i = 1:2:numel(pairs)
    name = plain(pairs{i});
    if ~(ischar(name) && isrow(name))
        error('dpl:option', 'expected the name of an option, but found a %s', class(name));
    end
    % The library's messages advise options such as max_bytes, so that spelling must work too.
    match = strcmpi(strrep(name, '_', ''), names);
    if ~any(match)
        error('dpl:option', 'unknown option ''%s''; this function takes %s', ...
            name, strjoin(names, ', '));
    elseif i == numel(pairs)
        error('dpl:option', 'option ''%s'' has no value', name);
    end
    options.(names{match}) = pairs{i + 1};
end

given = options;
options = struct();
for field = fieldnames(given)'
    name = field{1};
    value = given.(name);
    if isnumeric(value) && isempty(value)
        continue
    elseif strcmp(name, 'Weights')
        weights = as_weights(value);
    elseif strcmp(name, 'Landmarks') && ~isscalar(value)
        options.LandmarkSamples = value;
    elseif strcmp(name, 'Landmarks') && isequal(value, 0) && is_linear(given)
        continue  % As in a linear model's settings, which users pass back to reproduce it.
    elseif strcmp(name, 'FeatureNames')
        options = with_names(options, value);
    elseif strcmp(name, 'Classes')
        options.Classes = as_labels(value, true, name);
    elseif strcmp(name, 'Folds') && ~isscalar(value)
        if ~any(strcmp(sets, 'given folds'))
            error('dpl:setting', 'Folds must be one number here; Groups holds samples out together');
        end
        [~, options.FoldOf] = distinct_labels(as_labels(value, false, name));
    elseif strcmp(name, 'Groups')
        options.Groups = group_ids(value);
    elseif strcmp(name, 'Recall')
        [options.RecallClass, options.RecallFraction] = as_recall(value);
    else
        options.(name) = plain(value, name);
    end
end
if isfield(options, 'LandmarkSamples')
    [landmarks, options] = named_samples(options.LandmarkSamples, options, 'Landmarks');
    options.LandmarkSamples = landmarks;
end
end

function names = names_in(sets)
% The MEX file lists the options that are one number or word. The rest are handled here.
known = libdpl('option_table');
known = [known(:, 1:2); {'Weights', 'weights'; 'ObservationsIn', 'layout'
    'FeatureNames', 'layout'; 'FeatureNames', 'names'; 'Groups', 'groups'; 'Recall', 'recall'
    'ImageSize', 'atoms'; 'PixelOrder', 'atoms'; 'Classes', 'atoms'; 'Atoms', 'atoms'
    'Score', 'scores'}];
names = known(ismember(known(:, 2), sets), 1)';
end

function yes = is_linear(options)
yes = isfield(options, 'Kernel') && isequal(plain(options.Kernel), 'linear');
end

function value = plain(value, name)
% Converts numbers to double and strings to char, inside cell arrays too.
if isa(value, 'string') && isscalar(value)
    value = char(value);
elseif isa(value, 'string')
    value = cellstr(value);
elseif nargin < 2
    return
elseif iscell(value)
    value = cellfun(@(one) plain(one, name), value, 'UniformOutput', false);
elseif isnumeric(value)
    value = double(as_samples(value, name));
elseif islogical(value)
    value = full(value);
end
end

function options = with_names(options, names)
names = as_labels(names, true, 'FeatureNames');
if ~(ischar(names) || iscell(names))
    error('dpl:setting', 'FeatureNames must be text, not %s', class(names));
elseif ~isempty(names)
    options.FeatureNames = cellstr(names)';
end
end

function ids = group_ids(groups)
% Groups may be of any type that labels may. Whole numbers stand for themselves.
groups = as_labels(groups, false, 'Groups');
if (isnumeric(groups) || islogical(groups)) && all(int64(groups) == groups)
    ids = int64(groups);
else
    [texts, index] = distinct_labels(groups);
    ids = libdpl('group_ids', texts);
    ids = ids(index);
end
end

function [label, fraction] = as_recall(pair)
if iscell(pair) && numel(pair) == 2 && isnumeric(pair{2}) && isscalar(pair{2})
    [label, fraction] = deal(as_labels(pair{1}, true, 'Recall{1}'), double(pair{2}));
    if size(label, 1) == 1
        return
    end
end
error('dpl:setting', 'Recall must be one class and a fraction, such as {''fault'', 0.95}');
end

function weights = as_weights(weights)
weights = double(as_samples(weights, 'Weights'));
if ~isvector(weights)
    error('dpl:data', 'Weights must be a vector, but its size is %s', mat2str(size(weights)));
end
end
