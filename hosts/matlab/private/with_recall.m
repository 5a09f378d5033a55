function options = with_recall(options, owner, kind)
%WITH_RECALL Finds the class that the option Recall names, among those of a model or a gallery.
if isfield(options, 'RecallClass')
    options.RecallId = find_labels(owner, kind, options.RecallClass);
end
end
