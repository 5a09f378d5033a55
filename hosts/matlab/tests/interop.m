% octave interop.m save FILE      train on the even rows of the digits, from 0, and save the model
% octave interop.m predict FILE   load a model and print the label of each odd row
history_save(false);
here = make_absolute_filename(fileparts(mfilename('fullpathext')));
addpath(fileparts(here), fullfile(here, 'support'));
[X, y, Xtest] = load_digits();
args = argv();
if numel(args) == 2 && strcmp(args{1}, 'save')
    dpl_save(dpl_train(X, y), args{2});
elseif numel(args) == 2 && strcmp(args{1}, 'predict')
    printf('%d\n', dpl_predict(dpl_load(args{2}), Xtest));
else
    error('usage: octave interop.m save|predict FILE');
end
