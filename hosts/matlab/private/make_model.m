function model = make_model(bytes, given)
%MAKE_MODEL The struct that users hold for the BYTES of a model's file.
%   GIVEN are the user's labels, or [], and decide whether classes are string or categorical.
%   Add no field at the top level: models must form struct arrays with those in old .mat files.
about = libdpl('describe', bytes);
[model.classes, order] = sorted_classes(about, given);
model.ids = about.labels(order);
model.features = about.features;
model.feature_names = about.feature_names;
model.settings = about.settings;
model.settings.Recall = [];
if ~isempty(about.recall)
    position = find(order == about.recall_class + 1);
    model.settings.Recall = {model.classes(position, :), about.recall};
end
model.report = about.report;
model.report.Recalls = about.report.Recalls(order);
if all(isnan(model.report.Recalls))
    model.report.Recalls = [];
end
model.calibration = about.calibration;
model.compact = about.compact;
model.search = about.search;
model.scores = about.scores;
% The bytes are nested so deep that Octave does not print them when it displays the model.
model.file.model.bytes = bytes;
if ~issorted(order)  % The library orders the classes differently; APPLY_MODEL converts.
    model.file.model.order = order;
end
end
