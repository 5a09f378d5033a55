function model = trained_model(bytes, given)
%TRAINED_MODEL MAKE_MODEL for a model just trained or calibrated, which also raises its warnings.
model = make_model(bytes, given);
for message = regexp(model.report.Warning, '[^\n]+', 'match')
    warning('dpl:model', '%s', message{1});
end
end
