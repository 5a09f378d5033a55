function labels = training_labels(y, options)
%TRAINING_LABELS ENCODE_LABELS for the user's Y, with the position of the class that Recall names.
labels = encode_labels(as_labels(y, false, 'y'));
if isfield(options, 'RecallClass')
    name = label_texts(options.RecallClass);
    position = find(strcmp(labels.values, name{1}));
    if isempty(position)
        error('dpl:labels', 'Recall names the class %s, which is not in y', name{1});
    end
    labels.recall = [position, options.RecallFraction];
end
end
