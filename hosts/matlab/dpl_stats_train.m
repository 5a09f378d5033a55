function model = dpl_stats_train(stats, varargin)
%DPL_STATS_TRAIN Train a model from a gallery.
%   MODEL = DPL_STATS_TRAIN(STATS) gives the model that DPL_TRAIN would on all the samples added.
%   STATS does not change, so you can train from it again with other settings.
%
%   MODEL = DPL_STATS_TRAIN(STATS, NAME, VALUE, ...) takes the options of DPL_TRAIN, except those
%   that describe X. The gallery's own settings stand for those that you leave out. A stream cannot
%   be calibrated, or take another scaling or kernel.
%
%   Use 'BoostRare', true if some classes, such as newcomers, have far fewer samples than the rest.
%
%   See also DPL_STATS, DPL_STATS_ADD, DPL_STATS_TUNE, DPL_PREDICT.
narginchk(1, Inf);
options = parse_options(varargin, {'solver', 'scaling', 'features', 'boost', 'recall', 'budget', ...
    'calibration', 'folds', 'search', 'resources'});
options = with_recall(options, stats, 'statistics');
bytes = libdpl('stats_train', bytes_of(stats, 'statistics'), options);
model = trained_model(bytes, stats.classes);
end
