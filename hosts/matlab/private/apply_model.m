function [out, residual] = apply_model(command, model, X, pairs, varargin)
%APPLY_MODEL Runs a MEX command that takes a model, samples, name-value PAIRS and any more.
%   Its result, indices of classes or rows for each class, is put in the order of MODEL.classes.
options = parse_options(pairs, {'layout', 'resources'});
bytes = bytes_of(model, 'model');
[X, options] = named_samples(X, options, 'X');
out = libdpl(command, bytes, X, options, varargin{:});
if iscell(out)
    [out, residual] = out{:};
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
