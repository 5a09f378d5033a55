function model = make_model(bytes, given)
%MAKE_MODEL The struct for a model's bytes. GIVEN are labels of the type that it should return.
about = libdpl('describe', bytes);
[model.classes, order] = sorted_classes(about, given);
model.ids = about.labels(order);
model.features = about.features;
model.feature_names = about.feature_names;
model.settings = about.settings;
model.report = about.report;
model.calibration = about.calibration;
model.compact = about.compact;
model.search = about.search;
model.scores = about.scores;
% Deep enough that Octave does not print them when it displays the model.
model.file.model.bytes = bytes;
if ~issorted(order)
    model.file.model.order = order;
end
end
