% octave benches/octave_host.m DATA.mat ATOMS LAMBDA
% Prints the least seconds, in 15 runs, of dpl_train and of dpl_predict (labels only).
% DATA.mat is in the authors' layout: TrData and TtData (features by samples), and TrLabel.
history_save(false);
here = make_absolute_filename(fileparts(mfilename('fullpathext')));
addpath(fullfile(here, '..', 'hosts', 'matlab'));
args = argv();
if numel(args) ~= 3
    error('usage: octave octave_host.m DATA.mat ATOMS LAMBDA');
end
data = load(args{1});
[X, y, Xtest] = deal(double(data.TrData), double(data.TrLabel), double(data.TtData));
[atoms, lambda] = deal(str2double(args{2}), str2double(args{3}));

[training, classifying] = deal(zeros(1, 15));
for i = 1:numel(training)
    clear model
    start = tic();
    model = dpl_train(X, y, 'Atoms', atoms, 'Lambda', lambda, 'ObservationsIn', 'columns');
    training(i) = toc(start);
end
for i = 1:numel(classifying)
    start = tic();
    label = dpl_predict(model, Xtest, 'ObservationsIn', 'columns');
    classifying(i) = toc(start);
end
printf('%.6f %.6f\n', min(training), min(classifying));
