function model = dpl_stats_tune(stats, varargin)
%DPL_STATS_TUNE Choose settings afresh from the samples in a gallery, and train with the best.
%   MODEL = DPL_STATS_TUNE(STATS) gives the model that DPL_TUNE would on all the samples added. It
%   is an error if STATS has become a stream.
%
%   MODEL = DPL_STATS_TUNE(STATS, NAME, VALUE, ...) takes the options of DPL_TUNE, except those that
%   have a value for each sample.
%
%   STATS keeps its old settings. Example, which moves its samples to a gallery with the new ones:
%     model = dpl_stats_tune(stats);
%     stats = dpl_stats_merge(dpl_stats(model), stats);
%
%   See also DPL_TUNE, DPL_STATS, DPL_STATS_TRAIN.
narginchk(1, Inf);
options = with_recall(search_options(varargin, {}), stats, 'statistics');
bytes = libdpl('stats_tune', bytes_of(stats, 'statistics'), options);
model = trained_model(bytes, stats.classes);
end
