function model = dpl_train(X, y, varargin)
%DPL_TRAIN Train a classifier by projective dictionary pair learning.
%   MODEL = DPL_TRAIN(X, Y) trains on the samples in the rows of X, which is double, single,
%   integer, logical, sparse or a table of those. Y has the label of each sample: numeric, logical,
%   char, cellstr, string or categorical.
%
%   It chooses Standardize, Normalize, Bias, Lambda, Gamma and RareOffset on held-out samples, and
%   MODEL.settings shows what it chose. If you set Tau, Lambda, Gamma or 'Solver', 'paper', it
%   chooses nothing, and those six default to the values in brackets below, which are the paper's.
%
%   MODEL = DPL_TRAIN(X, []) learns one class, whose label is 0, from ordinary samples alone.
%   DPL_FAMILIARITY then says how ordinary a new sample is. Such a model standardises, has an RBF
%   kernel and is calibrated, unless you ask otherwise.
%
%   For each class k it finds a dictionary Dk, whose columns are called atoms, and a matrix Pk
%   that turns a sample into its codes Ak for those atoms. With the class's samples as the columns
%   of Xk, and those of all other classes in Xo, it minimises the sum over the classes of the energy
%
%     |Xk - Dk Ak|^2 + Tau |Pk Xk - Ak|^2 + Lambda |Pk Xo|^2 + Gamma |Pk|^2
%
%   MODEL = DPL_TRAIN(X, Y, NAME, VALUE, ...) sets options. Names ignore case and underscores,
%   and a value of [] stands for the default. DPL_TUNE also searches kernels.
%
%     Option           Default    Meaning
%     ObservationsIn   'rows'     'columns' if each sample is a column of X
%     FeatureNames     none       kept in the model, which then refuses samples with other names;
%                                 a table gives its own
%     Weights          all 1      one for each sample; 2 is the same as a repeated sample
%     Balanced         false      true gives every class the same total weight
%     BoostRare        false      true also favours the classes that have few samples, even if
%                                 Tau, Lambda or Gamma is set
%     RareOffset       (0)        how far classes with few samples are favoured, from -1 to 1
%     Recall           none       {CLASS, FRACTION}: predictions must catch this much of that class
%
%     Atoms            automatic  atoms in each class: the largest rank of a class, at most 50
%     Tau              0.05       how closely Pk must give the codes
%     Lambda           (0.003)    how strongly Pk must ignore the other classes
%     Gamma            (0.0001)   the ridge penalty on Pk; it is not a kernel parameter
%     Solver           'optimal'  'paper' runs the paper's Algorithm 1, from a random start
%     MaxIterations    100        the most rounds of the solver; 20 for 'paper'
%     Tolerance        1e-6       stop when a round lowers the energy by at most this fraction
%     ChangeTolerance  0          stop when a round changes P, D and A by at most this; 0 is off
%     Seed             0          seeds the paper's start, the landmarks and the folds; RNG does not
%
%     FillMissing      false      true gives a NaN its feature's mean, in training and classifying
%     Standardize      (false)    true centres each feature and divides it by its spread. It turns
%                                 Bias on, except under 'rbf', where it turns Normalize off.
%     Normalize        (true)     scales each sample to unit length
%     Bias             (false)    true, or a positive number, appends a constant feature, without
%                                 which a linear model cannot tell x from -x
%     Kernel           'linear'   or 'polynomial', or 'rbf'
%     Width            1          the kernel's width, relative to the spread of the data
%     Degree           2          the degree of the polynomial kernel
%     Landmarks        3500       the most points that a kernel compares samples with, or a matrix
%                                 of such points, laid out like X
%     SamplesPerLandmark  3       the fewest samples that each landmark is the mean of. With 1, the
%                                 model holds the samples themselves.
%
%     Rank             0          keep only this many codes in each class, the most important
%                                 ones; 0 keeps all
%     MaxBytes         0          return the best model whose file fits in this many bytes, such as
%                                 500e3. That model only classifies. 0 is no limit.
%
%     Calibrate        false      true also calibrates on held-out samples, for DPL_PROBABILITIES,
%                                 DPL_FAMILIARITY and DPL_DECIDE
%     Groups           none       the group of each sample, such as its patient or video clip, in any
%                                 type that Y may have. A group is held out as a whole.
%     Folds            5          the number of folds, where calibration needs them
%     SearchSamples    automatic  the most samples that calibration holds out
%
%     Threads          all cores  the most threads to use; it never changes the result
%     MemoryLimit      automatic  refuse a job that needs more bytes than this
%
%   MODEL is a plain struct, which SAVE and LOAD keep whole. Read its fields, but do not change them:
%
%     classes          the labels, ascending, in the order of the columns of all results
%     ids              the int64 label that C and C++ programs see for each of them
%     features         the number of features, and feature_names their names
%     settings         the options that were given or chosen, with [] for those that do not apply
%     calibration      Temperature, and the number of held-out Samples; [] if not calibrated
%     compact          true if the model only classifies, as after MaxBytes or DPL_COMPACT
%     search, scores   see DPL_TUNE
%     report           how training went, and what the model keeps:
%       Rounds         the number of rounds that the solver ran
%       Stop           why it stopped: 'energy' (Tolerance), 'change' (ChangeTolerance) or
%                      'round_limit' (MaxIterations); 'imported' for a model from DPL_IMPORT
%       Energy         the final energy
%       Gap            a proof of convergence: no dictionaries have an energy below
%                      Energy * (1 - Gap). It is [] where there is no proof, as when Atoms is
%                      below the rank of some class, or Rank is set.
%       EnergyHistory  the energy after each round, which DPL_PLOT(MODEL, 'energy') draws
%       ChangeHistory  how much P, D and A changed in each round
%       RunLength      0, or if the samples seemed to be in time order, the length of the runs
%                      that were held out together
%       Warning        '', or a line for each warning dpl:model, which names a problem and its cure
%       Recalls        the held-out recall of each class, after tuning, calibrating or Recall
%       Codes          the number of codes kept in each class
%       Bits           the precision of the model's numbers: 64, 32, 16 or 8
%       Landmarks      the number of landmarks kept; 0 for a linear model
%       Bytes          the size of the file that DPL_SAVE writes
%
%   Ctrl-C stops training.
%
%   Example:
%     model = dpl_train(X, y, 'Atoms', 30);
%     label = dpl_predict(model, Xtest);
%
%   See also DPL, DPL_PREDICT, DPL_TUNE, DPL_PLOT, DPL_SAVE, DPL_DICTIONARIES.
narginchk(2, Inf);
[options, weights] = parse_options(varargin, {'solver', 'scaling', 'features', 'boost', 'budget', ...
    'recall', 'calibration', 'folds', 'groups', 'search', 'weights', 'layout', 'resources'});
[X, options] = named_samples(X, options, 'X');
labels = training_labels(y, options);
model = trained_model(libdpl('train', X, labels, weights, options), y);
end
