## What dpl_train chooses when no option says otherwise, and how the model reports it.

%!shared heat, word
%! [heat, word] = deal([1; 2; 3; 31; 32; 33], {'cold'; 'cold'; 'cold'; 'hot'; 'hot'; 'hot'});

%!test # classes that differ only in size are told apart, in silence
%! [model, id] = warned(@dpl_train, heat, word);
%! assert({dpl_predict(model, heat), id}, {word, ''});

%!test # false is not the same as unset
%! settings = @(varargin) warned(@dpl_train, heat, word, varargin{:}).settings;
%! scales = @(s) s.Standardize || s.Bias > 0;
%! assert(scales(settings()) && scales(settings('Standardize', [], 'Bias', [])));
%! assert(~settings('Standardize', false).Standardize && settings('Bias', false).Bias == 0);
%! assert(~scales(settings('Standardize', false, 'Bias', false)) && ~scales(settings('Tau', 0.05)));

%!test # the settings that were chosen train the same model again
%! randn('state', 1);
%! rare = mod(1:400, 8)' == 0;
%! X = (randn(400, 3) + 2 * rare) .* [1, 1e3, 1e-3];
%! model = dpl_train(X, rare);
%! assert(model.settings.Standardize && model.settings.RareOffset ~= 0);
%! names = {'Standardize', 'Normalize', 'Bias', 'Lambda', 'Gamma', 'RareOffset'};
%! pairs = [names; cellfun(@(name) model.settings.(name), names, 'UniformOutput', false)];
%! assert(residuals(dpl_train(X, rare, pairs{:}), X), residuals(model, X), 1e-9);

%!test # landmarks are means, unless samples are asked for
%! [X, y] = load_digits();
%! trained = @(varargin) dpl_train(X(1:90, :), y(1:90), varargin{:});
%! means = trained('Kernel', 'rbf');
%! assert(means.settings.SamplesPerLandmark == 3 && means.report.Landmarks <= 30);
%! assert(trained('Kernel', 'rbf', 'SamplesPerLandmark', 1).report.Landmarks, 90);
%! assert(trained().settings.SamplesPerLandmark, []);

%!test # each warning is raised on its own, and calibrating keeps those of training
%! paper = warned(@dpl_train, heat, word, 'Tau', 0.05);
%! stats = dpl_stats_add(dpl_stats(), heat, word);
%! for call = {'dpl_train(heat, word, ''Tau'', 0.05, ''Calibrate'', true)', ...
%!     'dpl_stats_train(stats, ''Tau'', 0.05, ''Calibrate'', true)', ...
%!     'dpl_calibrate(paper, [4; 30], word(3:4))'}
%!   printed = evalc(['model = ', call{1}, ';']);
%!   kept = strsplit(model.report.Warning, "\n");
%!   assert(numel(kept) >= 2 && strcmp(kept{1}, paper.report.Warning));
%!   assert(regexp(printed, '(?<=warning: )the model[^\n]*', 'match'), kept);
%! end

%!warning <fewer than 19> dpl_tune([heat; heat + 0.5], [word; word]);

%!test # the report says when runs of rows were held out
%! randn('state', 1);
%! y = repelem((1:4)', 100);
%! X = 0.3 * randn(4, 20)(y, :) + filter(0.436, [1, -0.9], randn(400, 20));
%! length_for = @(order) warned(@dpl_train, X(order, :), y(order), 'Calibrate', true).report.RunLength;
%! [~, shuffled] = sort(randn(400, 1));
%! assert(length_for(1:400) > 1 && length_for(shuffled) == 0);

%!test # TrainDPL chooses nothing, even if its weights are left empty
%! trained = @(varargin) nthargout(1:2, @TrainDPL, heat', [1 1 1 2 2 2], 1, varargin{:});
%! evalc('[given, empty] = deal(trained(0.05, 3e-3, 1e-4), trained([], [], []));');
%! assert(empty, given);
