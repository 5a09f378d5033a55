## Groups, wherever samples are held out, and the warnings about a calibration.

%!shared X, y, Xtest, ytest, frames, labels, clip, rejected
%! [X, y, Xtest, ytest] = load_digits();
%! ## Both sets are spread over the whole file, so that they are alike.
%! [X, y, Xtest, ytest] = deal(X(1:6:end, :), y(1:6:end), Xtest(1:2:end, :), ytest(1:2:end));
%! ## Three noisy frames of each digit, too unlike each other to pass for copies.
%! randn('state', 1);
%! clip = repmat((1:150)', 3, 1);
%! [frames, labels] = deal(X(clip, :) + 1.5 * randn(450, 64), y(clip));
%! Xtest = Xtest + 1.5 * randn(size(Xtest));
%! rejected = @(model) mean(dpl_familiarity(model, Xtest) <= 0.05);

%!test # a group is held out as a whole, whatever the type of its label
%! own = @(r) r(sub2ind(size(r), (1:450)', labels + 1));
%! grouped = dpl_held_out_residuals(frames, labels, 'Groups', clip);
%! assert(mean(own(grouped)) > 1.2 * mean(own(dpl_held_out_residuals(frames, labels, 'Groups', 1:450))));
%! names = num2str(clip, '%03d');
%! for same = {clip' / 8, int16(clip), names, cellstr(names), string(cellstr(names))}
%!   assert(dpl_held_out_residuals(frames, labels, 'Groups', same{1}), grouped, 1e-9);
%! end

%!test # calibrating and tuning by groups keep the rejection rate near alpha
%! for train = {@(varargin) dpl_train(varargin{:}, 'Calibrate', true), @dpl_tune}
%!   assert(rejected(train{1}(frames, labels, 'Groups', clip)), 0.05, 0.04);
%!   assert(rejected(train{1}(frames, labels, 'Groups', 1:450)) > 0.2);
%! end

%!test # bad groups
%! raises('dpl:data', 'group', @dpl_tune, frames, labels, 'Groups', 1:3);
%! raises('dpl:labels', 'Groups(2) is NaN', @dpl_held_out_residuals, X(1:2, :), 1:2, 'Groups', [1 NaN]);
%! raises('dpl:setting', 'Groups', @dpl_train, frames, labels, 'Calibrate', true, 'Folds', clip);

%!warning id=dpl:model dpl_calibrate(dpl_train(X, y), Xtest(1:2, :), ytest(1:2));
%!warning <train> dpl_calibrate(dpl_train(X, y), X, y);

%!test # a sound calibration is silent
%! assert(evalc('dpl_calibrate(dpl_train(X, y), Xtest, ytest);'), '');

%!test # a model's settings can be passed on as they are
%! settings = dpl_train(X, y, 'Rank', 3, 'Atoms', 10).settings;
%! pairs = [fieldnames(settings), struct2cell(settings)]';
%! assert(dpl_held_out_residuals(X, y, pairs{:}), ...
%!   dpl_held_out_residuals(X, y, 'Rank', 3, 'Atoms', 10), 1e-9);
%! assert(norm(dpl_held_out_residuals(X, y, 'Rank', 3) - dpl_held_out_residuals(X, y)) > 0.01);
