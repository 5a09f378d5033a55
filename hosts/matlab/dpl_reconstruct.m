function seen = dpl_reconstruct(model, X, y, varargin)
%DPL_RECONSTRUCT Samples as one class's dictionary reconstructs them, in the units of X.
%   SEEN = DPL_RECONSTRUCT(MODEL, X, Y) has a row for each sample, which holds its reconstruction
%   from the atoms of the class Y. Y is one class, or one for each sample; a row of char is one
%   class. The model's standardising and scaling are undone, so SEEN can be shown beside X.
%   Options are those of DPL_PREDICT.
%
%   It is an error for a kernel model, or for one that only classifies. DPL_STATS_NEAREST can
%   explain the labels of those.
%
%   Example:
%     seen = dpl_reconstruct(model, photo, dpl_predict(model, photo));
%     imagesc([reshape(photo, 32, 32), reshape(seen, 32, 32)]);
%
%   See also DPL_PREDICT, DPL_PLOT, DPL_STATS_NEAREST.
narginchk(3, Inf);
options = parse_options(varargin, {'layout', 'resources'});
[X, options] = samples_for(model, 'model', X, options);
bytes = bytes_of(model, 'model');
labels = find_labels(model, 'model', as_labels(y, true, 'y'));
reconstruct = @(samples, label) libdpl('reconstruct', bytes, samples, options, label);
seen = for_each_class(reconstruct, model.features, X, labels, options);
end
