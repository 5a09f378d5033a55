function stats = dpl_stats(varargin)
%DPL_STATS Start a gallery, which collects samples between calls.
%   With a gallery you can enrol or forget classes without your old data at hand, or train on more
%   data than fits in memory. It keeps the samples as they were given, with their weights and groups,
%   and trains the model that one call of DPL_TRAIN would on them all.
%
%   STATS = DPL_STATS(NAME, VALUE, ...) starts an empty gallery, which remembers these options of
%   DPL_TRAIN. KeepBytes limits its samples, to 2^28 bytes by default. Beyond that it becomes a
%   stream, with the warning dpl:gallery. A stream holds only a summary of each class, which does not
%   grow, and keeps the settings that were chosen at that moment. Every change copies the whole
%   gallery, so set a low limit for a long run of batches.
%
%   STATS = DPL_STATS(MODEL) starts a gallery that carries on from a model, such as a tuned one. It
%   remembers what was asked of that model, and chooses the rest again once the samples have changed
%   much. It holds no samples yet, so add the model's own first.
%
%   STATS = DPL_STATS(OTHER) starts a gallery with the settings of another. If that is a stream, so is
%   this, with the same scaling and landmarks, and so the two can always be merged.
%
%   STATS is a plain struct, which SAVE and LOAD keep whole. Each function returns a new one, and
%   leaves its argument as it was. Read the fields classes, ids, weights (the total of each class),
%   features and feature_names, but do not change them.
%
%   Example, which enrols a new class:
%     stats = dpl_stats_add(dpl_stats(dpl_tune(X, y)), X, y);
%     stats = dpl_stats_add(stats, Xnew, ynew);
%     model = dpl_stats_train(stats, 'BoostRare', true);
%
%   See also DPL_STATS_ADD, DPL_STATS_TRAIN, DPL_STATS_TUNE, DPL_STATS_DROP, DPL_STATS_SAVE.
if nargin > 0 && isstruct(varargin{1})
    if nargin > 1
        error('dpl:option', 'a model or a gallery brings its own options; DPL_STATS_TRAIN can change them');
    end
    if isfield(varargin{1}, 'weights')
        stats = make_stats(libdpl('stats_empty', bytes_of(varargin{1}, 'statistics')), []);
    else
        stats = make_stats(libdpl('stats_like', bytes_of(varargin{1}, 'model')), []);
    end
    return
end
options = parse_options(varargin, ...
    {'solver', 'scaling', 'features', 'boost', 'budget', 'calibration', 'keep', 'layout'});
stats = make_stats(libdpl('stats_new', options), []);
end
