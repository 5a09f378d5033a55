% octave benches/octave_host.m DATA.mat ATOMS LAMBDA
% Prints the least seconds, in 15 runs, of dpl_train and of dpl_predict (labels only); then
% the seconds for one column by ClassificationDPL, and by its formula in plain Octave.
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

[DictMat, EncoderMat] = dpl_dictionaries(model);
[ours, plain] = deal(zeros(1, 15));
count = min(100, columns(Xtest));
for i = 1:numel(ours)
    start = tic();
    for j = 1:count
        label = ClassificationDPL(Xtest(:, j), DictMat, EncoderMat, atoms);
    end
    ours(i) = toc(start) / count;
    start = tic();
    for j = 1:count
        sample = Xtest(:, j);
        codes = reshape(EncoderMat * sample, atoms, []);
        residual = zeros(size(DictMat));
        for k = 1:numel(DictMat)
            residual(k) = sumsq(sample - DictMat{k} * codes(:, k));
        end
        [~, label] = min(residual);
    end
    plain(i) = toc(start) / count;
end
printf('%.9f\n', min(training), min(classifying), min(ours), min(plain));
