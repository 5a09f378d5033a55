function stats = dpl_stats(varargin)
%DPL_STATS Empty statistics, for training in batches.
%   STATS = DPL_STATS() starts statistics: all that training needs to know of the observations
%   added to them. Batches in any order give the model that one call of DPL_TRAIN would.
%
%   STATS = DPL_STATS(NAME, VALUE, ...) fixes Standardize, Normalize, Bias, Kernel, Width, Degree
%   and Landmarks, as in DPL_TRAIN. A kernel, Standardize, or 'Bias', true, needs a matrix of
%   Landmarks to be measured on, whose layout ObservationsIn gives. It takes FeatureNames too.
%
%   STATS = DPL_STATS(MODEL) starts statistics that carry on from a model, such as a tuned one.
%   They take its scaling, kernel, landmarks, ids and names, and remember its settings for
%   DPL_STATS_TRAIN. They hold no observations yet, so add the model's own first.
%
%   STATS is a plain struct, which SAVE and LOAD keep whole. Read its fields classes, ids,
%   weights (the total of each class), features and feature_names, but do not change them.
%
%   Example:
%     stats = dpl_stats();
%     stats = dpl_stats_add(stats, X1, y1);
%     stats = dpl_stats_add(stats, X2, y2);
%     model = dpl_stats_train(stats, 'Atoms', 30);
%
%   See also DPL_STATS_ADD, DPL_STATS_MERGE, DPL_STATS_DROP, DPL_STATS_TRAIN, DPL_STATS_SAVE.
if nargin > 0 && isstruct(varargin{1})
    if nargin > 1
        error('dpl:option', 'a model fixes these options; DPL_STATS_TRAIN can change the others');
    end
    stats = make_stats(libdpl('stats_like', bytes_of(varargin{1}, 'model')), []);
    return
end
options = parse_options(varargin, {'scaling', 'features', 'layout'});
stats = make_stats(libdpl('stats_new', options), []);
end
