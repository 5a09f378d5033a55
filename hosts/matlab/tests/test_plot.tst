## dpl_plot, drawn by gnuplot in figures that are never shown.

%!shared X, y, model
%! [X, y] = load_digits();
%! model = dpl_train(X, {'a_1^{2}'; 'say "`hi`"'; '100%s'; '\nu é'}(mod(y, 4) + 1), 'Atoms', 5, 'Bias', true);

%!function closer = canvas()
%!  warning('off', 'Octave:gnuplot-graphics');
%!  graphics_toolkit('gnuplot');
%!  window = figure('Visible', 'off');
%!  closer = onCleanup(@() close(window));
%!endfunction

%!function svg = rendered()
%!  [file, cleanup] = scratch_file('plot.svg');
%!  warning('off', 'print:nogs', 'local');
%!  print(gcf, '-dsvg', file);
%!  svg = fileread(file);
%!endfunction

%!test # each tile is its atom, without the bias, and names stay text
%! closer = canvas();
%! sheet = get(dpl_plot(model), 'CData');
%! atom = dpl_dictionaries(model){2}(1:64, 3);
%! shade = 0.5 + 0.5 * atom / max(abs(atom));
%! assert(size(sheet), [4 * 9 + 1, 5 * 9 + 1, 3]);
%! assert(sheet(11:18, 20:27, 2), reshape(shade, 8, 8), 1e-12);
%! text = strrep(regexprep(rendered(), '<[^>]*>', ''), '&quot;', '"');
%! for part = [model.classes', {'5 of 5 atoms'}]
%!   assert(~isempty(strfind(text, part{1})), 'the picture lacks %s', part{1});
%! end
%! sheet = get(dpl_plot(model, 'Atoms', 'ImageSize', [4 16], 'PixelOrder', 'rows', 'Atoms', 3, ...
%!   'Classes', model.classes([2 1])), 'CData');
%! assert(size(sheet), [11, 52, 3]);
%! assert(sheet(2:5, 36:51, 1), reshape(shade, 16, 4)', 1e-12);

%!test # colour, in either order; an atom of zeros; classes that are not in the library's order
%! closer = canvas();
%! photo = reshape(1:18, 2, 3, 3);
%! for row = {'columns', photo; 'rows', permute(photo, [3 2 1])}'
%!   made = dpl_import({zeros(18, 1), row{2}(:)}, ones(2, 18), 'ba');
%!   sheet = get(dpl_plot(made, 'atoms', 'ImageSize', [2 3 3], 'PixelOrder', row{1}), 'CData');
%!   assert(sheet([2 3 5 6], 2:4, :), 0.5 + [photo / 36; 0 * photo], 1e-12);
%! end
%! late = dpl_stats_train(dpl_stats_add(dpl_stats_add(dpl_stats(), [1 0 0 0], 'b'), [0 1 0 0], 'a'));
%! assert(abs(get(dpl_plot(late, 'atoms', 'Classes', 'b'), 'CData')(2:3, 2:3, 1) - 0.5), [0.5 0; 0 0], 1e-9);

%!test # energy
%! closer = canvas();
%! assert(get(dpl_plot(model, 'energy'), 'YData')(:), model.report.EnergyHistory);
%! assert(~isempty(strfind(rendered(), 'Round')));
%! assert(evalc('dpl_plot(model, ''energy'')'), '');

%!test # the default solver's flat curve is explained, and can be drawn beside the paper's
%! closer = canvas();
%! [optimal, paper] = deal(dpl_train(X(1:200, :), y(1:200), 'Tau', 0.05), ...
%!   dpl_train(X(1:200, :), y(1:200), 'Solver', 'paper'));
%! dpl_plot(optimal, 'energy');
%! text = rendered();
%! assert(~isempty(regexp(text, 'Solver.*paper', 'once')) && ~isempty(strfind(text, 'lower bound')));
%! curves = dpl_plot({paper, optimal}, 'energy');
%! assert(get(curves, 'YData'), {paper.report.EnergyHistory'; optimal.report.EnergyHistory'});
%! bound = get(findobj(gca, 'LineStyle', '--'), 'YData');
%! assert(bound(1), optimal.report.Energy * (1 - optimal.report.Gap));
%! assert(ylim()(1) < bound(1) && ylim()(2) > paper.report.EnergyHistory(1));

%!test # a confusion matrix has true classes in rows, and shows its counts and names
%! closer = canvas();
%! assert(evalc('dpl_confusion([1 1 1 1 2], [1 1 1 2 2])'), '');
%! cells = findobj(gca, 'Type', 'text', 'String', '3');
%! assert(get(cells, 'Position')(1:2), [1 1]);
%! shade = get(findobj(gca, 'Type', 'image'), 'CData')(:, :, 1);
%! assert(shade(2, 1) == 1 && shade(2, 2) < shade(1, 1) && shade(1, 1) < shade(1, 2));
%! truth = {'a_1^{2}'; 'say "`hi`"'; '100%s'; '\nu é'}(mod(y, 4) + 1);
%! dpl_plot(model, 'confusion', X', truth, 'ObservationsIn', 'columns');
%! text = strrep(regexprep(rendered(), '<[^>]*>', ''), '&quot;', '"');
%! for part = [model.classes', {sprintf('%d of 899', sum(strcmp(dpl_predict(model, X), truth)))}]
%!   assert(~isempty(strfind(text, part{1})), 'the picture lacks %s', part{1});
%! end

%!test # every candidate is drawn once, and the winner is ringed
%! closer = canvas();
%! tuned = dpl_tune(X(1:200, :), y(1:200));
%! for score = {'Brier', 'Accuracy', 'MeanRecall'}
%!   series = dpl_plot(tuned, 'scores', 'Score', lower(score{1}));
%!   points = cell2mat(arrayfun(@(h) [get(h, 'XData')(:), get(h, 'YData')(:)], series, 'UniformOutput', false));
%!   expected = [(1:numel(tuned.scores.Brier))', tuned.scores.(score{1})];
%!   assert(sortrows(points(1:end - 1, :)), expected);
%!   assert(points(end, :), expected(tuned.search.Chosen, :));
%! end
%! assert(~isempty(strfind(rendered(), 'Chosen: ')));

%!test # errors come before any figure
%! raises('dpl:setting', 'atoms, energy, scores', @dpl_plot, model, 'loss');
%! for shape = {[7 9], [4 4 4], 64, [0.5 128], 'ab'}
%!   raises('dpl:setting', '64 features', @dpl_plot, model, 'atoms', 'ImageSize', shape{1});
%! end
%! raises('dpl:setting', 'ImageSize', @dpl_plot, dpl_train(X(:, 2:end), y, 'Atoms', 2));
%! raises('dpl:setting', 'Atoms', @dpl_plot, model, 'atoms', 'Atoms', 0);
%! raises('dpl:labels', 'no class ''z''', @dpl_plot, model, 'atoms', 'Classes', 'z');
%! raises('dpl:unsupported', 'kernel', @dpl_plot, dpl_train(X(1:50, :), y(1:50), 'Kernel', 'rbf'));
%! raises('dpl:unsupported', 'dpl_tune', @dpl_plot, model, 'scores');
%! raises('dpl:unsupported', 'training', @dpl_plot, dpl_import({1, 2}, [1; 2], 1:2), 'energy');
%! assert(isempty(get(0, 'Children')));
