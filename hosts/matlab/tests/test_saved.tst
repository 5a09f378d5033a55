## Structs that users keep in .mat files. Those in saved/ hold files of formats 1 to 3, and lack
## the fields that were added later. Each comes with its answers. Never regenerate them.

%!shared files
%! files = cellfun(@load, glob(fullfile(fileparts(which('run_tests')), 'saved', '*.mat')));
%! assert(numel(files), 3);

%!test # models, and the models of galleries, give the same answers
%! for saved = files'
%!   models = [saved.models, cellfun(@dpl_stats_train, saved.galleries, 'UniformOutput', false)];
%!   for i = 1:numel(models)
%!     [label, residual] = dpl_predict(models{i}, saved.X);
%!     assert(label, saved.labels{i});
%!     assert(residual, saved.expected{i}, 1e-6);
%!     assert(dpl_decide(models{i}, saved.X), label);
%!     assert(dpl_predict(through_file(models{i}, @dpl_save, @dpl_load), saved.X), label);
%!   end
%! end

%!test # galleries can still be changed, and started from old models
%! for saved = files'
%!   for old = saved.galleries
%!     first = old{1}.classes(1);
%!     more = dpl_stats_add(old{1}, saved.X, repmat(first, 5, 1));
%!     assert(more.weights(1), old{1}.weights(1) + 5, 1e-9);
%!     assert(dpl_stats_drop(more, first).classes, old{1}.classes(2:end));
%!   end
%!   for old = saved.models
%!     assert(dpl_stats_add(dpl_stats(old{1}), saved.X(1, :), old{1}.classes(2)).classes, old{1}.classes(2));
%!   end
%! end

%!test # new values form struct arrays with those of formats 2 and 3
%! for saved = files(2:3)'
%!   [models, galleries] = deal(saved.models{1}, saved.galleries{1});
%!   [models(2), galleries(2)] = deal(dpl_train(eye(2), 1:2), dpl_stats());
%!   assert(dpl_predict(models(2), [0 1]), 2);
%! end

%!test # an old model that is loaded again has the later fields, with nothing made up in them
%! old = files(3).models{2};
%! model = through_file(old, @dpl_save, @dpl_load);
%! assert(model.scores.Accuracy, old.scores.Accuracy);
%! assert([model.scores.MeanRecall, model.scores.FoldAccuracy], NaN(2, 4));
%! assert({model.search.MeanRecall, model.settings.RareOffset, model.report.RunLength}, {[], 0, 0});
