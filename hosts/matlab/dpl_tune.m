function model = dpl_tune(X, y, varargin)
%DPL_TUNE Choose settings by cross-validation, and train with the best.
%   MODEL = DPL_TUNE(X, Y) searches Lambda, Gamma, Standardize, Bias, Kernel, Width, Rank and
%   Landmarks. It picks the smallest model that scores as well as the best, within noise, trains it
%   on all of X, and calibrates it. MODEL.settings shows the winner.
%
%   MODEL = DPL_TUNE(X, Y, NAME, VALUE, ...) takes the options of DPL_TRAIN, except Calibrate. For
%   Atoms, Tau, Lambda, Gamma, Standardize, Bias, Kernel and Width, one value fixes the setting, a
%   vector or cell array lists the values to try, and 'search' tries the library's own list. With
%   MaxBytes it searches among the models that fit. These options steer the search:
%
%     Option          Default  Meaning
%     GridOnly        false    true tries every combination of your lists and nothing else. Each is
%                              trained on each fold, and other settings keep their defaults.
%     Groups          none     the group of each sample, such as its patient, speaker or video clip.
%                              A group is never split between training and scoring.
%     Folds           5        the number of folds, or the fold of each sample
%     SearchSamples   2500     the most samples to score; GridOnly scores them all
%
%   MODEL.scores is a struct of columns, with a row for each candidate that was tried. With MaxBytes
%   it has only the winner's row, to save space.
%
%     Atoms, Tau, Lambda, Gamma, Standardize, Bias, Kernel, Width, Rank, Landmarks, RareOffset
%                     its settings, where 0 means the default Atoms or Landmarks, or the full Rank
%     Accuracy        its accuracy on held-out samples, from 0 to 1
%     AccuracySpread  the standard deviation of that over the folds, as STD(..., 1) gives it; NaN
%                     for an estimate
%     FoldAccuracy    its accuracy on each fold, with a column for each; NaN for an estimate, for a
%                     fold that was not scored, and with MaxBytes
%     MeanRecall      the mean over the classes of the fraction of their samples that it got right
%     LogLoss, Brier  the log-loss and the squared error of its probabilities. Brier picks the winner.
%     Estimate        true if the scores come from a leave-one-out formula, and not from training on
%                     folds. Compare such rows only with each other. GridOnly has none.
%
%   MODEL.search has the winner's scores, the Temperature of its calibration, the Folds and
%   SearchSamples that were used, and Chosen, the winner's row. Ctrl-C stops the search.
%
%   Example, which prints the 12 rows of a 4 by 3 sweep:
%     model = dpl_tune(X, y, 'Lambda', [1e-4 1e-3 1e-2 1e-1], 'Tau', [0.01 0.05 0.25], ...
%         'GridOnly', true);
%     s = model.scores;
%     sweep = sortrows([s.Lambda, s.Tau, s.Accuracy, s.AccuracySpread])
%
%   See also DPL_TRAIN, DPL_PLOT, DPL_PREDICT, DPL_DECIDE.
narginchk(2, Inf);
[options, weights] = search_options(varargin, {'given folds', 'groups', 'weights'});
folds = int64([]);
if isfield(options, 'FoldOf')
    folds = options.FoldOf;
end
[X, options] = named_samples(X, options, 'X');
labels = training_labels(y, options);
model = trained_model(libdpl('tune', X, labels, weights, folds, options), y);
end
