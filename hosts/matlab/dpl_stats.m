function stats = dpl_stats(varargin)
%DPL_STATS Start a gallery, which collects samples between calls.
%   With a gallery you can enrol or forget classes without your old data at hand, or train on more
%   data than fits in memory. Batches in any order give the model that one call of DPL_TRAIN would.
%   A gallery keeps a class's samples as they were given. Once a class has more than 1,000, and
%   more than there are features or landmarks, only its scatter matrix is kept, which does not grow.
%   Training can then choose nothing, so settings that were not given are the paper's.
%
%   STATS = DPL_STATS() starts an empty gallery for a linear model.
%
%   STATS = DPL_STATS(NAME, VALUE, ...) fixes Standardize, Normalize, Bias, Kernel, Width, Degree,
%   Landmarks and SamplesPerLandmark, as in DPL_TRAIN, and remembers BoostRare and FeatureNames.
%   A kernel, Standardize and 'Bias', true each measure something on the data, and that must not
%   depend on the order of the batches. So they need a matrix of samples as Landmarks, whose layout
%   ObservationsIn gives.
%
%   STATS = DPL_STATS(MODEL) starts a gallery that carries on from a model, such as a tuned one.
%   It takes the model's scaling, kernel, landmarks and labels, and remembers its other settings
%   and whether it was calibrated. It holds no samples yet, so add the model's own first.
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
        error('dpl:option', 'a model fixes these options; DPL_STATS_TRAIN can change the others');
    end
    stats = make_stats(libdpl('stats_like', bytes_of(varargin{1}, 'model')), []);
    return
end
options = parse_options(varargin, {'scaling', 'features', 'boost', 'layout'});
stats = make_stats(libdpl('stats_new', options), []);
end
