## What a user can learn from HELP alone is there, and is true.

%!shared X, y, Xtest, ytest, model, text, lists
%! [X, y, Xtest, ytest] = load_digits();
%! model = dpl_train(X, y);
%! text = help('dpl_train');
%! lists = @(text, name) ~isempty(regexp(text, ['\n +(\w+, )?', name, '[ ,]'], 'once'));

%!test # every public function has help, and a line in HELP DPL
%! host = fileparts(which('dpl_train'));
%! for name = setdiff(strrep({dir(fullfile(host, '*.m')).name}, '.m', ''), {'Contents', 'dpl'})
%!   assert(strncmpi(get_help_text(name{1}), name{1}, numel(name{1})), name{1});
%!   assert(lists(help('dpl'), name{1}), name{1});
%! end
%! assert(~isempty(strfind(evalc('dpl'), 'dpl_predict')));

%!test # HELP DPL_TRAIN lists every option that it takes, and every field of the model
%! try, dpl_train(X, y, '?', 1); catch refusal, end
%! options = strsplit(regexprep(refusal.message, '.* takes ', ''), ', ');
%! assert(numel(options) > 20);
%! for name = setdiff([options, fieldnames(model)', fieldnames(model.report)'], {'file', 'feature_names'})
%!   assert(lists(text, name{1}), name{1});
%! end

%!test # the defaults that it gives are the library's, where that chooses nothing
%! listed = regexp(text, '\n {5}([A-Z]\w+) +\(?(''\w+''|true|false|\d[-\d.e]*)\)? ', 'tokens');
%! listed = vertcat(listed{:});
%! assert(rows(listed) >= 22);
%! pairs = [listed(:, 1), cellfun(@eval, listed(:, 2), 'UniformOutput', false)];
%! given = @(pairs) pairs'(:);
%! kept = ~ismember(pairs(:, 1), {'Folds'});
%! for kernel = {'linear', 'polynomial'}
%!   plain = dpl_train(X(1:100, :), y(1:100), 'Kernel', kernel{1}, 'Tau', 0.05);
%!   spelt = dpl_train(X(1:100, :), y(1:100), given(pairs(kept, :)){:}, 'Kernel', kernel{1});
%!   assert(spelt.settings, plain.settings);
%! end
%! assert(model.settings.Kernel, pairs{strcmp(pairs(:, 1), 'Kernel'), 2});

%!test # the examples that need only the digits run as they are written
%! [X, y] = deal(X(1:200, :), y(1:200));
%! for name = {'dpl_train', 'dpl_decide', 'dpl_familiarity', 'dpl_confusion'}
%!   evalc(regexp(help(name{1}), 'Example:(.*)See also', 'tokens', 'once'){1});
%! end
%! assert(accuracy > 0.8 && isequal(size(recall), size(precision), [10, 1]));
%! assert(stranger, unknown);

%!test # the checks that real MATLAB runs, as far as Octave can
%! evalc('matlab_checks()');
