function [out, varargout] = apply_model(command, model, X, pairs, varargin)
%APPLY_MODEL Runs a MEX command that takes a model, samples, name-value PAIRS and more arguments.
%   OUT has a column for each sample, and holds either indices of classes or rows for each class.
%   The library orders classes by their int64 labels, so OUT is converted to the order of
%   MODEL.classes. Any further results of the command are returned as they are.
options = parse_options(pairs, {'layout', 'resources'});
bytes = bytes_of(model, 'model');
[X, options] = samples_for(model, 'model', X, options);
out = libdpl(command, bytes, X, options, varargin{:});
if iscell(out)
    [out, varargout] = deal(out{1}, out(2:end));
end
if ~isfield(model.file.model, 'order') || strcmp(command, 'familiarity')
    return
end
order = model.file.model.order;
if isinteger(out)
    [~, out] = ismember(out, order);
else
    blocks = reshape(1:size(out, 1), [], numel(order));
    out = out(blocks(:, order), :);
end
end
