function out = apply_model(command, model, X, pairs)
%APPLY_MODEL Runs a MEX command that takes a model, samples and name-value PAIRS.
options = parse_options(pairs, {'layout', 'resources'});
out = libdpl(command, bytes_of(model, 'model'), as_samples(X, 'X'), options);
end
