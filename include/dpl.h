// libdpl: projective dictionary pair learning. Generated from src/ffi by `make header`.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
//     dpl_matrix x = {pixels, n, p, p, 1, DPL_U8};  // n samples of p features, one after another
//     dpl_model *model;
//     if (dpl_train(&x, labels, n, NULL, &model) != DPL_OK) puts(dpl_last_error());
//     else if (dpl_predict(model, &x, NULL, predicted, n) != DPL_OK) puts(dpl_last_error());
//     dpl_free(model);
//
// Conventions, for every function:
// - A `dpl_status` other than DPL_OK comes with a message in `dpl_last_error()`. A failed call
//   sets its new handle to NULL and leaves other outputs as they were, except that a
//   classification stopped part-way (cancelled, or out of memory) leaves its buffer unspecified.
// - Inputs are borrowed for the call and never written. Text is UTF-8. Outputs overlap nothing.
// - Every buffer comes with its length in elements. An output buffer may be longer than needed.
// - A NULL `options` means the defaults. Other pointers may be NULL only where that is stated,
//   or where their length is 0.
// - Classes are in ascending label order. Below, K is their number, p the number of features,
//   and m the number of atoms in each class.
// - Threads may share a handle as long as none of them passes it as non-const.

#ifndef DPL_H
#define DPL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ==== Train, predict and free ====================================================================

// DPL_OK or a DPL_ERROR_ code.
typedef int32_t dpl_status;

// A trained classifier. It is immutable: any number of threads may share it.
typedef struct dpl_model dpl_model;

// Settings for training, and the threads, memory and progress callback of any call.
typedef struct dpl_options dpl_options;

// Samples in the caller's memory. Feature j of sample i is
// `data[i * sample_stride + j * feature_stride]`.
typedef struct dpl_matrix {
  // The first feature of the first sample.
  const void *data;
  // The number of samples.
  size_t n_samples;
  // The number of features in each sample.
  size_t n_features;
  // Elements from one sample to the next. May be zero or negative.
  ptrdiff_t sample_stride;
  // Elements from one feature to the next. May be zero or negative.
  ptrdiff_t feature_stride;
  // DPL_F64, DPL_F32, DPL_U8, DPL_I8, DPL_U16, DPL_I16 or DPL_I32.
  int32_t dtype;
} dpl_matrix;

// Trains on `x`, with one label for each sample. Free the model with `dpl_free`. It chooses the
// scaling, lambda, gamma and the offset for classes of unequal size, from held-out samples. If the
// options set tau, lambda, gamma or the paper's solver, it chooses nothing.
//
// With no labels (NULL and 0) it gives a calibrated model of one class, whose label is 0, and
// `dpl_familiarity` says how ordinary a sample is.
dpl_status dpl_train(const struct dpl_matrix *x,
                     const int64_t *labels,
                     size_t n_labels,
                     const struct dpl_options *options,
                     struct dpl_model **model);

// The label of each sample: that of its least residual, and the lowest in a tie.
dpl_status dpl_predict(const struct dpl_model *model,
                       const struct dpl_matrix *x,
                       const struct dpl_options *options,
                       int64_t *labels,
                       size_t n_labels);

// Frees a model. NULL is fine.
void dpl_free(struct dpl_model *model);

// ==== Element types ==============================================================================

// Element type: `double`.
#define DPL_F64 1

// Element type: `float`.
#define DPL_F32 2

// Element type: `int16_t`.
#define DPL_I16 4

// Element type: `int32_t`.
#define DPL_I32 6

// Element type: `int8_t`.
#define DPL_I8 7

// Element type: `uint8_t`.
#define DPL_U8 3

// Element type: `uint16_t`.
#define DPL_U16 5

// ==== Errors =====================================================================================

// The message of this thread's last failed call, valid until its next one. Never NULL.
const char *dpl_last_error(void);

// The system's code for this thread's last failed call, if the system refused to read or write a
// file, and otherwise 0. It is an `errno` value, or on Windows one of `GetLastError`.
int32_t dpl_last_errno(void);

// Success.
#define DPL_OK 0

// A NULL pointer, a short buffer, an unknown dtype or key, or sizes that overflow.
#define DPL_ERROR_ARGUMENT 1

// A setting is out of range.
#define DPL_ERROR_SETTING 2

// The data cannot be used: NaN or infinity, fewer than two classes, or counts that disagree.
#define DPL_ERROR_DATA 3

// A system cannot be factored. The message says which setting to raise.
#define DPL_ERROR_NUMERIC 4

// The job needs more memory than the limit allows, or an allocation failed.
#define DPL_ERROR_MEMORY 5

// The progress callback cancelled the job.
#define DPL_ERROR_CANCELLED 6

// A file could not be read or written.
#define DPL_ERROR_IO 7

// A file or buffer is truncated, damaged, foreign or newer. The message says which.
#define DPL_ERROR_FORMAT 8

// The request has no meaning for this model.
#define DPL_ERROR_UNSUPPORTED 9

// A bug in libdpl. The process is unharmed.
#define DPL_ERROR_INTERNAL 10

// Labels of one kind, such as text, cannot join those of another.
#define DPL_ERROR_LABELS 11

// The model's warnings, a line each, or "" if it has none. A warning says why the model, its score or its
// calibration should not be trusted, and names a cure. Show it after training, tuning or
// calibrating. The text is never freed.
dpl_status dpl_model_warning(const struct dpl_model *model,
                             const char **warning);

// ==== Save and load a model ======================================================================

// Saves a model, atomically: if the call fails or the process dies, an old file is left whole.
dpl_status dpl_save(const struct dpl_model *model, const char *path);

// Loads a model. Free it with `dpl_free`.
dpl_status dpl_load(const char *path, struct dpl_model **model);

// `dpl_save` with the options' memory limit and progress callback, which can cancel it.
dpl_status dpl_save_with(const struct dpl_model *model,
                         const char *path,
                         const struct dpl_options *options);

// Writes the bytes of a model's file to `out`, and their number to `size`. With NULL and 0 for
// `out` and `len`, only finds the size, which is cheap. The last four bytes are the checksum.
dpl_status dpl_save_buffer(const struct dpl_model *model, uint8_t *out, size_t len, size_t *size);

// `dpl_load` with the options' memory limit and progress callback, which can cancel it.
dpl_status dpl_load_with(const char *path,
                         const struct dpl_options *options,
                         struct dpl_model **model);

// Loads a model from the bytes of its file. Free it with `dpl_free`.
dpl_status dpl_load_buffer(const uint8_t *bytes, size_t len, struct dpl_model **model);

// `dpl_load_buffer` without a copy: a compact or budgeted model uses the bytes where they are, at
// any alignment. Keep them alive and unchanged until `dpl_free`. A full model is copied as usual.
dpl_status dpl_borrow_buffer(const uint8_t *bytes, size_t len, struct dpl_model **model);

// ==== Options, and their limits on any call ======================================================

// New options, all at their defaults. Free them with `dpl_options_free`.
struct dpl_options *dpl_options_new(void);

// Frees options. NULL is fine.
void dpl_options_free(struct dpl_options *options);

// New options for training more models like this one. They hold its settings and its names, and a
// linear model's fitted scaling, but never its landmarks. Models and galleries that are made with
// them name only the classes that they have. Free them with `dpl_options_free`, before or after the
// model.
dpl_status dpl_model_options(const struct dpl_model *model, struct dpl_options **options);

// The most threads a call uses, the caller's included. 0 (the default) is every core that
// affinity and cgroups allow. Results do not depend on it.
dpl_status dpl_options_set_threads(struct dpl_options *options, size_t threads);

// Refuse a call that is estimated to need more bytes than this. 0 (the default) is what the
// process can get.
dpl_status dpl_options_set_memory_limit(struct dpl_options *options, size_t bytes);

// A progress callback. It is given the name of the current stage ("reading", "factoring",
// "solving", "searching", "shrinking", "calibrating", "classifying", "loading" or "saving") and
// the fraction of that stage that is done, from 0 to 1. It returns 0 to go on, or anything else to
// cancel. It must return normally: no exception or `longjmp` may leave it.
typedef int32_t (*dpl_progress)(void *user_data, const char *stage, double fraction);

// Call `progress` with `user_data` as a job goes, on the calling thread only: when a stage
// starts and ends, and about every 50 ms between. NULL removes the callback.
dpl_status dpl_options_set_progress(struct dpl_options *options,
                                    dpl_progress progress,
                                    void *user_data);

// ==== Settings for training ======================================================================

// The default solver: deterministic, with a certificate when atoms cover every class's rank.
#define DPL_SOLVER_OPTIMAL 1

// The paper's Algorithm 1, from a seeded random start.
#define DPL_SOLVER_PAPER 2

// No kernel: the paper's method.
#define DPL_KERNEL_LINEAR 1

// ((width * s + x.y) / (width * s + s))^degree, where s is the samples' mean squared length.
#define DPL_KERNEL_POLYNOMIAL 2

// exp(-|x - y|^2 / (width * s)), where s is the mean squared distance between samples.
#define DPL_KERNEL_RBF 3

// As a bias: the samples' root mean square length. (Not -1, which is "none" to LIBLINEAR.)
#define DPL_BIAS_AUTO -2

// Atoms in each class, at least 1. Default: the largest rank of a class, but at most 50.
dpl_status dpl_options_set_atoms(struct dpl_options *options, size_t atoms);

// Tau, the weight that ties codes to the analysis dictionary, above 0. Default 0.05. Setting
// tau, lambda or gamma asks for the paper's model: training then chooses nothing.
dpl_status dpl_options_set_tau(struct dpl_options *options, double tau);

// Lambda, the weight that keeps a class's dictionary from responding to other classes, 0 or more.
// By default it is chosen; the paper's model has 3e-3.
dpl_status dpl_options_set_lambda(struct dpl_options *options, double lambda);

// Gamma, the ridge penalty on the analysis dictionary, above 0. By default it is chosen; the
// paper's model has 1e-4.
dpl_status dpl_options_set_gamma(struct dpl_options *options, double gamma);

// DPL_SOLVER_OPTIMAL (the default) or DPL_SOLVER_PAPER.
dpl_status dpl_options_set_solver(struct dpl_options *options, int32_t solver);

// The most rounds that the solver runs, at least 1. Default 100, or the authors' 20 for
// DPL_SOLVER_PAPER.
dpl_status dpl_options_set_max_iterations(struct dpl_options *options, size_t rounds);

// Stop when a round lowers the energy by at most this fraction. Default 1e-6; 0 is off.
dpl_status dpl_options_set_tolerance(struct dpl_options *options, double tolerance);

// Stop when a round's |dP| + |dD| + |dA| is at most this. Default 0, which is off.
dpl_status dpl_options_set_change_tolerance(struct dpl_options *options, double tolerance);

// The seed of Algorithm 1's start, the landmarks and the folds. Default 0.
dpl_status dpl_options_set_seed(struct dpl_options *options, uint32_t seed);

// 1 (the default) scales samples to unit length, in training and prediction alike; 0 does not.
dpl_status dpl_options_set_normalize(struct dpl_options *options, int32_t normalize);

// 1 lets NaN stand for a gap, in training and in all that the model is asked. A gap takes the
// feature's weighted mean in the training samples. With 0 (the default), NaN is refused. Infinity
// always is.
dpl_status dpl_options_set_fill_missing(struct dpl_options *options, int32_t on);

// 1 centres each feature and divides it by its spread, before the bias; 0 does not. By default it
// is chosen, or is 0 in the paper's model.
// It changes two defaults: RBF then does not normalize, and other kernels get DPL_BIAS_AUTO.
dpl_status dpl_options_set_standardize(struct dpl_options *options, int32_t on);

// Append a constant feature before scaling: its value, DPL_BIAS_AUTO, or 0 for none. Without it
// linear DPL cannot tell y from -y. By default it is chosen, or is 0 in the paper's model.
dpl_status dpl_options_set_bias(struct dpl_options *options, double bias);

// 1 gives every class the same total weight, in training and in whatever is chosen from held-out
// samples; 0 (the default) does not.
dpl_status dpl_options_set_balanced(struct dpl_options *options, int32_t balanced);

// 1 favours the classes that have few samples, such as newcomers to a gallery, so that they are
// not overlooked. It is `balanced`, but also fits the offset for classes of unequal size when tau,
// lambda or gamma is set. 0 (the default) does not.
dpl_status dpl_options_set_boost_rare(struct dpl_options *options, int32_t on);

// The offset for classes of unequal size, from -1 to 1. A class's residual grows by this fraction
// of the sample's squared length for each factor of e in the class's size. By default it is fitted
// on held-out samples, or is 0 in the paper's model.
dpl_status dpl_options_set_rare_offset(struct dpl_options *options, double offset);

// An operating point: the fraction, above 0 and below 1, of the samples of the class `label` that
// must get that label. Training, tuning and `dpl_calibrate` set the class's offset from held-out
// samples, of which it takes at least recall / (1 - recall). A second call replaces the first.
dpl_status dpl_options_set_recall(struct dpl_options *options, int64_t label, double recall);

// DPL_KERNEL_LINEAR (the default), DPL_KERNEL_POLYNOMIAL or DPL_KERNEL_RBF.
dpl_status dpl_options_set_kernel(struct dpl_options *options, int32_t kernel);

// The kernel's width relative to the spread of the data, above 0. Default 1.
dpl_status dpl_options_set_width(struct dpl_options *options, double width);

// The polynomial kernel's degree, from 1 to 32. Default 2.
dpl_status dpl_options_set_degree(struct dpl_options *options, size_t degree);

// The most landmarks that a kernel makes from the samples. Default 3500.
dpl_status dpl_options_set_landmarks(struct dpl_options *options, size_t count);

// The fewest neighbouring samples that each landmark is the mean of. The default of 3 keeps the
// training samples out of the model. With 1 the landmarks are samples, and if all of them are, the
// kernel is exact.
dpl_status dpl_options_set_samples_per_landmark(struct dpl_options *options, size_t samples);

// Use a copy of these samples as the kernel's landmarks. The width, DPL_BIAS_AUTO and
// standardizing are then measured on them. Streams that are given the same ones can be merged.
dpl_status dpl_options_set_landmark_samples(struct dpl_options *options,
                                            const struct dpl_matrix *x);

// ==== Train with weights, or import dictionaries =================================================

// `dpl_train` with a weight for each sample (or NULL and 0). A weight of 2 equals a repeated
// sample and 0 an absent one, so a class with no weight is not in the model.
dpl_status dpl_train_weighted(const struct dpl_matrix *x,
                              const int64_t *labels,
                              size_t n_labels,
                              const double *weights,
                              size_t n_weights,
                              const struct dpl_options *options,
                              struct dpl_model **model);

// Checks that `dpl_train` would have the memory for samples of `n_features` features with these
// labels, and fails as it would if not. It needs no samples, so a caller can ask before it makes a
// large matrix.
dpl_status dpl_train_check(size_t n_features,
                           const int64_t *labels,
                           size_t n_labels,
                           const struct dpl_options *options);

// Builds a linear model from dictionaries trained elsewhere. Each matrix has K * m "samples" of
// p features, class after class in the order of the K distinct `labels`: the columns of each
// D_k in `synthesis`, and the rows of each P_k in `analysis`. The options say whether the model
// scales samples to unit length.
dpl_status dpl_import(const struct dpl_matrix *synthesis,
                      const struct dpl_matrix *analysis,
                      const int64_t *labels,
                      size_t n_labels,
                      const struct dpl_options *options,
                      struct dpl_model **model);

// ==== Tune the settings ==========================================================================

// Chooses settings by cross-validation, trains on everything with the best, and calibrates the
// model. Lambda, gamma, standardizing, the bias, the kernel, its width, the atoms, the rank, the
// landmarks and the offset are searched, except those that were set, which stay fixed; `dpl_options_set_grid`
// overrides both. Samples with the same value in `folds` are held out together; NULL and 0 draws
// stratified folds. `weights` may be NULL and 0 too.
dpl_status dpl_tune(const struct dpl_matrix *x,
                    const int64_t *labels,
                    size_t n_labels,
                    const double *weights,
                    size_t n_weights,
                    const int64_t *folds,
                    size_t n_folds,
                    const struct dpl_options *options,
                    struct dpl_model **model);

// The number of folds that a search or a calibration draws, at least 2. Default 5.
dpl_status dpl_options_set_folds(struct dpl_options *options, size_t folds);

// The group of each sample, such as its video clip or its patient. The values are copied.
// `dpl_tune`, `dpl_held_out_residuals` and calibration while training hold out the samples of one
// group together, and a gallery keeps the groups of each batch. NULL and 0 removes the groups.
dpl_status dpl_options_set_groups(struct dpl_options *options, const int64_t *groups, size_t len);

// The most samples that a search or a calibration holds out. Default 2500 for a search.
dpl_status dpl_options_set_search_samples(struct dpl_options *options, size_t count);

// The values that `dpl_tune` tries for one of DPL_KEY_ATOMS, _TAU, _LAMBDA, _GAMMA, _KERNEL,
// _WIDTH, _BIAS and _STANDARDIZE. An empty list asks for the library's own, which is how tau
// joins the search.
dpl_status dpl_options_set_grid(struct dpl_options *options,
                                int32_t key,
                                const double *values,
                                size_t len);

// 1 makes `dpl_tune` a plain sweep. It tries every combination of the grids on real folds, and
// nothing else, so the table of scores has exactly those rows. Settings without a grid keep the
// value that was set, or else their default. 0 (the default) searches those settings too.
dpl_status dpl_options_set_grid_only(struct dpl_options *options, int32_t on);

// One column of the table of scores: DPL_KEY_CANDIDATES values, simplest candidate first. The
// key is one that `dpl_options_set_grid` takes, DPL_KEY_LANDMARKS, DPL_KEY_RANK,
// DPL_KEY_RARE_OFFSET, or that of a score. With DPL_KEY_CLASS_RECALLS it gives K values instead.
dpl_status dpl_model_scores(const struct dpl_model *model, int32_t key, double *out, size_t len);

// ==== Know how far to trust a label ==============================================================

// 1 makes `dpl_train` calibrate its model from held-out residuals, for `dpl_probabilities` and
// `dpl_familiarity`; 0 (the default) does not. It works for `dpl_stats_train` too. A model from a
// stream, or from `dpl_import`, has no samples to hold out, and needs `dpl_calibrate`.
dpl_status dpl_options_set_calibrate(struct dpl_options *options, int32_t on);

// A copy of any model that gives `dpl_probabilities` and `dpl_familiarity`. The samples must be
// of its classes, like those that it will meet, and not those that it was trained on. A model of
// one class takes NULL and 0 as labels. A recall in the options sets the copy's operating point.
// Without one the two models share their dictionaries. Either may be freed first.
dpl_status dpl_calibrate(const struct dpl_model *model,
                         const struct dpl_matrix *x,
                         const int64_t *labels,
                         size_t n_labels,
                         const struct dpl_options *options,
                         struct dpl_model **calibrated);

// The `k` best labels of each sample, best first, and their probabilities, in two buffers of
// length `len`; and each sample's familiarity, in a buffer of length `n_samples`. It takes about
// as long as one call to `dpl_residuals`. `k` is from 1 to K. `probabilities` and `familiarity`
// may each be NULL, and must be unless the model was calibrated or tuned.
dpl_status dpl_decide(const struct dpl_model *model,
                      const struct dpl_matrix *x,
                      const struct dpl_options *options,
                      size_t k,
                      int64_t *labels,
                      double *probabilities,
                      size_t len,
                      double *familiarity,
                      size_t n_samples);

// Calibrated probabilities: K values for each sample, whose first largest is the predicted
// class. DPL_ERROR_UNSUPPORTED unless the model was calibrated or tuned.
dpl_status dpl_probabilities(const struct dpl_model *model,
                             const struct dpl_matrix *x,
                             const struct dpl_options *options,
                             double *out,
                             size_t len);

// For each sample, a number in (0, 1] that is low if it fits no class. Rejecting at or below
// alpha turns away about alpha of the samples of known classes, if those are like the calibration
// samples. A sample of zeros gets the least. DPL_ERROR_UNSUPPORTED unless the model was
// calibrated or tuned.
dpl_status dpl_familiarity(const struct dpl_model *model,
                           const struct dpl_matrix *x,
                           const struct dpl_options *options,
                           double *out,
                           size_t len);

// ==== Rank the classes, and explain a label ======================================================

// The `k` best labels of each sample, best first, and their residuals, in two buffers of length
// `len`. `k` is from 1 to K, and `residuals` may be NULL.
dpl_status dpl_predict_top(const struct dpl_model *model,
                           const struct dpl_matrix *x,
                           const struct dpl_options *options,
                           size_t k,
                           int64_t *labels,
                           double *residuals,
                           size_t len);

// The squared residuals |y - D_k P_k y|^2: K values for each sample, sample after sample.
dpl_status dpl_residuals(const struct dpl_model *model,
                         const struct dpl_matrix *x,
                         const struct dpl_options *options,
                         double *out,
                         size_t len);

// The codes P_k y: K * m values for each sample, class after class, sample after sample.
dpl_status dpl_codes(const struct dpl_model *model,
                     const struct dpl_matrix *x,
                     const struct dpl_options *options,
                     double *out,
                     size_t len);

// Each sample as the class with this label reconstructs it: D_k P_k y, in the samples' own units.
// p values for each sample, sample after sample. DPL_ERROR_UNSUPPORTED for a kernel model or a
// small one.
dpl_status dpl_reconstruct(const struct dpl_model *model,
                           const struct dpl_matrix *x,
                           int64_t label,
                           const struct dpl_options *options,
                           double *out,
                           size_t len);

// Each sample's residuals under a model trained without it and its copies: K values for each
// sample, sample after sample. A class that has no other sample gives infinity. A sample whose
// own class's residual is far above the least is likely mislabelled.
dpl_status dpl_held_out_residuals(const struct dpl_matrix *x,
                                  const int64_t *labels,
                                  size_t n_labels,
                                  const struct dpl_options *options,
                                  double *out,
                                  size_t len);

// ==== Make a model small =========================================================================

// Make training return the best model whose saved file takes at most this many bytes. Like a
// model from `dpl_compact`, it only classifies. If none fits, the result is DPL_ERROR_SETTING,
// and the message gives the least budget that would do. 0 (the default) is no limit.
dpl_status dpl_options_set_max_bytes(struct dpl_options *options, uint64_t bytes);

// Keep only this many principal codes in each class: the combinations of its atoms that carry the
// most. The result is a full model with that many atoms. 0 (the default) keeps all the atoms.
dpl_status dpl_options_set_rank(struct dpl_options *options, size_t codes);

// A copy of a model in single precision, at half the size in memory and on disk. It classifies
// and keeps its calibration, but has no dictionaries, codes or table of scores.
// DPL_ERROR_UNSUPPORTED if rounding would change the labels of a kernel model.
dpl_status dpl_compact(const struct dpl_model *model, struct dpl_model **compact);

// `dpl_compact`, with the threads, memory limit and progress callback of `options`.
dpl_status dpl_compact_with(const struct dpl_model *model,
                            const struct dpl_options *options,
                            struct dpl_model **compact);

// ==== Name the classes and features, and keep notes ==============================================

// Names a class, for the models and galleries made with these options. "" takes a name away. No
// two classes may go by one name, and a class without a name goes by its label in decimal.
dpl_status dpl_options_set_name(struct dpl_options *options, int64_t label, const char *name);

// The name of the class with this label, or "" if it has none. It lives as long as the model.
dpl_status dpl_model_name(const struct dpl_model *model, int64_t label, const char **name);

// The label of the class with this name or value, or DPL_ERROR_DATA if there is none. Names must
// match exactly, and numbers may be spelt in any way. A class without a name goes by its label.
dpl_status dpl_model_label(const struct dpl_model *model, const char *name, int64_t *label);

// Turns values of any type into labels, and keeps the table that turns them back in the options.
// `labels[i]` stands for `values[i]`, which is text: a name, or a number in decimal. A NUL within a
// name is spelt as the bytes C0 80. `type` is "bool", "int8" to "int64", "uint8" to "uint64",
// "float32", "float64", "char" or "string", or "" for plain whole numbers.
//
// Whole numbers stand for themselves, and other values are numbered from 0 in ascending order. If
// the options came from `dpl_model_options`, the model's names keep their labels.
dpl_status dpl_options_encode_labels(struct dpl_options *options,
                                     const char *type,
                                     const char *const *values,
                                     size_t n_values,
                                     int64_t *labels,
                                     size_t len);

// The type of the values that the labels stand for, and the value of each of the K classes, as
// `dpl_options_encode_labels` takes them. A value is NULL if the label stands for itself. The type
// is "" for plain whole numbers. The texts live as long as the model.
dpl_status dpl_model_label_values(const struct dpl_model *model,
                                  const char **type,
                                  const char **values,
                                  size_t len);

// Text that says what the labels stand for: either free text of at most 1 MiB, or the table of
// labels as JSON, which docs/formats.md describes. It is copied, and kept in the models and
// galleries made with these options.
dpl_status dpl_options_set_legend(struct dpl_options *options, const char *legend);

// The text of `dpl_options_set_legend`, or "". It lives as long as the model.
dpl_status dpl_model_legend(const struct dpl_model *model, const char **legend);

// The name of each of the p features, or with a `len` of 0 none. They are copied. Models and
// galleries keep them, and refuse samples whose options have other names, or another order.
dpl_status dpl_options_set_feature_names(struct dpl_options *options,
                                         const char *const *names,
                                         size_t len);

// The name of a feature, or "" if they have none. It lives as long as the model.
dpl_status dpl_model_feature_name(const struct dpl_model *model, size_t index, const char **name);

// Text to keep under a key in the models and galleries made with these options, such as the name
// of the encoder that made the features. `dpl info` shows the key "note". "" removes a key. All the
// metadata together may take 8 MiB.
dpl_status dpl_options_set_metadata(struct dpl_options *options, const char *key, const char *text);

// The text that is kept under a key, or "". It lives as long as the model. The key "written_by"
// gives the version of libdpl that wrote the file, if the model was loaded from one that says.
dpl_status dpl_model_metadata(const struct dpl_model *model, const char *key, const char **text);

// ==== Read a model ===============================================================================

// The numbers of features (p), classes (K) and atoms in each class (m). Any of the three pointers
// may be NULL.
dpl_status dpl_model_shape(const struct dpl_model *model,
                           size_t *n_features,
                           size_t *n_classes,
                           size_t *n_atoms);

// The K class labels, ascending.
dpl_status dpl_model_labels(const struct dpl_model *model, int64_t *out, size_t len);

// One class's synthesis dictionary D_k: p rows and m columns, column-major. A bias adds a last
// row. DPL_ERROR_UNSUPPORTED for a kernel model, whose atoms are not in the space of the features.
dpl_status dpl_model_synthesis(const struct dpl_model *model,
                               size_t class_index,
                               double *out,
                               size_t len);

// One class's analysis dictionary P_k: m rows and p columns, column-major. A bias adds a last
// column. DPL_ERROR_UNSUPPORTED for a kernel model.
dpl_status dpl_model_analysis(const struct dpl_model *model,
                              size_t class_index,
                              double *out,
                              size_t len);

// One number about the model, by any DPL_KEY_. Scores are those of the chosen candidate. A key
// that does not apply to this model gives NaN.
dpl_status dpl_model_value(const struct dpl_model *model, int32_t key, double *value);

// The energy after each round, and each round's |dP| + |dD| + |dA|: DPL_KEY_ROUNDS values in
// each of two buffers of length `len`.
dpl_status dpl_model_history(const struct dpl_model *model,
                             double *energy,
                             double *change,
                             size_t len);

// ==== Keys of the settings, the report and the scores ============================================

// Report: the number of rounds run.
#define DPL_KEY_ROUNDS 32

// Report: why training stopped, a DPL_STOP_ value.
#define DPL_KEY_STOP 33

// Report: the final energy. NaN for an imported model.
#define DPL_KEY_ENERGY 34

// Report: the certified gap. No dictionaries have an energy below energy * (1 - gap). NaN without
// a certificate.
#define DPL_KEY_GAP 35

// Report: 1 for a model that only classifies, from `dpl_compact` or a size budget; else 0.
#define DPL_KEY_COMPACT 36

// Report: the bits in each number of the model's dictionaries: 64, 32, 16 or 8.
#define DPL_KEY_BITS 37

// Report: if the rows were found to be in time order, the length of an average run of rows that
// were held out together; else 0.
#define DPL_KEY_RUN_LENGTH 38

// Report, for `dpl_model_scores`: a value for each class, which is the fraction of its held-out
// samples that got its label. NaN unless the model was tuned, calibrated or given a recall, and for
// a class that had no sample held out. A file with a size budget keeps them only with a recall.
#define DPL_KEY_CLASS_RECALLS 39

// Search: the number of rows in the table of scores. 0 unless `dpl_tune` made the model.
#define DPL_KEY_CANDIDATES 48

// Search: the row that won, from 0. NaN without a search, as are the next two.
#define DPL_KEY_CHOSEN 49

// Search: the number of folds.
#define DPL_KEY_FOLDS 50

// Search: the number of samples that were cross-validated.
#define DPL_KEY_SEARCH_SAMPLES 51

// Calibration: the temperature that turns residuals into probabilities, or NaN.
#define DPL_KEY_TEMPERATURE 52

// Calibration: its number of samples n, or 0. No familiarity is below 1 / (n + 1).
#define DPL_KEY_CALIBRATION_SAMPLES 53

// Score: weighted accuracy on held-out folds. NaN for a candidate that could not be factored.
#define DPL_KEY_ACCURACY 64

// Score: weighted log-loss on held-out folds, at the candidate's best temperature.
#define DPL_KEY_LOG_LOSS 65

// Score: the weighted Brier score, which candidates are ranked by. Lower is better.
#define DPL_KEY_BRIER 66

// Score: 1 if the scores come from the closed form, and 0 if from real folds alone.
#define DPL_KEY_ESTIMATE 67

// Score: the standard deviation of the accuracy over the folds. NaN for an estimate, or if only
// one fold was used.
#define DPL_KEY_ACCURACY_SPREAD 68

// Score: the mean over the classes of the fraction of their held-out samples that were right.
#define DPL_KEY_MEAN_RECALL 69

// Score: the accuracy on the first fold. Add f to this key for fold f, counting from 0. NaN for an
// estimate, for a fold that was not scored, and once a model with a size budget has been saved.
#define DPL_KEY_FOLD_ACCURACY 1024

// Setting: atoms in each class. In a grid or a table of scores, 0 is the default rule.
#define DPL_KEY_ATOMS 1

// Setting: tau.
#define DPL_KEY_TAU 2

// Setting: lambda.
#define DPL_KEY_LAMBDA 3

// Setting: gamma.
#define DPL_KEY_GAMMA 4

// Setting: a DPL_KERNEL_ value.
#define DPL_KEY_KERNEL 5

// Setting: the kernel's width. NaN for a linear model.
#define DPL_KEY_WIDTH 6

// Setting: the value of the constant feature, or 0 for none.
#define DPL_KEY_BIAS 7

// Setting: the polynomial kernel's degree. NaN for other models.
#define DPL_KEY_DEGREE 8

// Setting: the number of landmarks kept. 0 for a linear model. In a table of scores, the
// most that were asked for, or 0 for the default.
#define DPL_KEY_LANDMARKS 9

// Setting: 1 if samples are scaled to unit length, else 0.
#define DPL_KEY_NORMALIZE 10

// Setting: 1 if classes were given equal total weight, else 0.
#define DPL_KEY_BALANCED 11

// Setting: a DPL_SOLVER_ value.
#define DPL_KEY_SOLVER 12

// Setting: the seed.
#define DPL_KEY_SEED 13

// Setting: the round limit.
#define DPL_KEY_MAX_ITERATIONS 14

// Setting: the tolerance on the relative change of the energy.
#define DPL_KEY_TOLERANCE 15

// Setting: the tolerance on the change in the variables.
#define DPL_KEY_CHANGE_TOLERANCE 16

// Setting: 1 if each feature is centred and divided by its spread, else 0.
#define DPL_KEY_STANDARDIZE 17

// Setting: the principal codes kept in each class, or 0 if the model has all its atoms.
#define DPL_KEY_RANK 18

// Setting: 1 if classes with few samples are favoured, else 0.
#define DPL_KEY_BOOST_RARE 19

// Setting: the most bytes that the model's file may take, or 0 for no limit.
#define DPL_KEY_MAX_BYTES 20

// Setting: the offset for classes of unequal size, or 0 for none.
#define DPL_KEY_RARE_OFFSET 21

// Setting: the fewest samples that each landmark is the mean of. NaN for a linear model, and if
// the landmarks were given.
#define DPL_KEY_SAMPLES_PER_LANDMARK 22

// Setting: the recall that was asked of one class, or NaN.
#define DPL_KEY_RECALL 23

// Setting: that class's index among the model's labels, or NaN.
#define DPL_KEY_RECALL_CLASS 24

// Setting: 1 if a feature that is NaN takes its mean in the training samples, else 0.
#define DPL_KEY_FILL_MISSING 25

// The model was built from dictionaries, not trained.
#define DPL_STOP_IMPORTED 0

// The relative change of the energy fell to the tolerance.
#define DPL_STOP_ENERGY 1

// The change in the variables fell to the change tolerance.
#define DPL_STOP_CHANGE 2

// Some class reached the round limit before it met a tolerance.
#define DPL_STOP_ROUND_LIMIT 3

// ==== Galleries: add samples, and train at any time ==============================================

// A gallery: the samples that have been added so far, with their weights, groups and names. It can
// train a model at any time. When its samples pass `keep_bytes` it becomes a stream, which holds
// only a fixed feature map and a summary of each class.
typedef struct dpl_stats dpl_stats;

// A new, empty gallery. It remembers the options' settings, names and metadata, and the first batch
// fixes p. Given a model's options, it remembers what was asked of that model and what was chosen,
// but none of its landmarks, and the name of a class only once that class is added. Free it with
// `dpl_stats_free`.
dpl_status dpl_stats_new(const struct dpl_options *options, struct dpl_stats **stats);

// `dpl_stats_new`, and then `dpl_stats_add` with the same options. One class is enough.
dpl_status dpl_stats_start(const struct dpl_matrix *x,
                           const int64_t *labels,
                           size_t n_labels,
                           const double *weights,
                           size_t n_weights,
                           const struct dpl_options *options,
                           struct dpl_stats **stats);

// Adds a batch, of any size and any classes. `weights` may be NULL and 0. A batch that is rejected
// or cancelled changes nothing. The options give the batch's groups, whose values mean the same in
// every batch. Of the rest, only their feature names, `keep_bytes`, threads, memory limit and
// progress callback apply, and `fill_missing`, which the gallery then remembers.
dpl_status dpl_stats_add(struct dpl_stats *stats,
                         const struct dpl_matrix *x,
                         const int64_t *labels,
                         size_t n_labels,
                         const double *weights,
                         size_t n_weights,
                         const struct dpl_options *options);

// `dpl_stats_add` for labels that have names or values in the options. They are matched as in
// `dpl_stats_merge_named`. Text may join a gallery of numbers, which then become text. Numbers
// that join text are DPL_ERROR_LABELS.
dpl_status dpl_stats_add_named(struct dpl_stats *stats,
                               const struct dpl_matrix *x,
                               const int64_t *labels,
                               size_t n_labels,
                               const double *weights,
                               size_t n_weights,
                               const struct dpl_options *options);

// Trains on all the samples added, with their weights, groups and names. Settings that the options
// leave unset are those that the gallery remembers, `calibrate` included. What the library chose for
// the model that the gallery was started from is chosen again, as `dpl_train` or `dpl_tune` did,
// unless the samples have hardly changed. A stream keeps the choices that it made when it became
// one: asking it for another scaling or kernel, or to calibrate, is an error.
dpl_status dpl_stats_train(const struct dpl_stats *stats,
                           const struct dpl_options *options,
                           struct dpl_model **model);

// `dpl_tune` on the gallery's samples. It chooses afresh all that neither the options nor the
// gallery's settings ask for. The gallery does not change. A stream gives DPL_ERROR_DATA.
dpl_status dpl_stats_tune(const struct dpl_stats *stats,
                          const struct dpl_options *options,
                          struct dpl_model **model);

// Frees a gallery. NULL is fine.
void dpl_stats_free(struct dpl_stats *stats);

// The most bytes of samples that a gallery keeps, counting 32 for each one's label, weight and
// group. The call that passes it makes the gallery a stream, and `dpl_stats_warning` then says so.
// 0 streams from the start. A new gallery remembers it. Default 256 MiB.
dpl_status dpl_options_set_keep_bytes(struct dpl_options *options, uint64_t bytes);

// A new gallery with the same settings and no samples. The copy of a stream is a stream with the
// same feature map, so streams that are filled from such copies can always be merged.
dpl_status dpl_stats_empty_copy(const struct dpl_stats *stats, struct dpl_stats **copy);

// A warning if the last change turned the gallery into a stream, or else "". The text is static.
dpl_status dpl_stats_warning(const struct dpl_stats *stats, const char **warning);

// ==== Galleries: merge, correct and forget =======================================================

// Adds everything in `other` to `stats`, or on failure nothing. They must be two handles that
// agree on the features, and on what labels mean if both have a legend. `stats` keeps its settings,
// or takes the other's if it has none. If either is a stream, so is the result, and two streams
// must have the same feature map.
dpl_status dpl_stats_merge(struct dpl_stats *stats,
                           const struct dpl_stats *other,
                           const struct dpl_options *options);

// `dpl_stats_merge` for galleries that numbered their classes separately: classes are matched by
// their names or values. Those of `stats` keep their labels, and a new name gets a label that
// `stats` has never used.
dpl_status dpl_stats_merge_named(struct dpl_stats *stats,
                                 const struct dpl_stats *other,
                                 const struct dpl_options *options);

// Makes two classes one, with the label and name of `into`. Those of `from` are retired.
dpl_status dpl_stats_merge_classes(struct dpl_stats *stats, int64_t into, int64_t from);

// `dpl_stats_merge_classes` with the options' threads, memory limit and progress callback.
dpl_status dpl_stats_merge_classes_with(struct dpl_stats *stats,
                                        int64_t into,
                                        int64_t from,
                                        const struct dpl_options *options);

// Gives the K classes, in their present order, new distinct labels, and replaces the legend.
// This brings galleries that numbered their classes differently into line before a merge.
dpl_status dpl_stats_relabel(struct dpl_stats *stats,
                             const int64_t *labels,
                             size_t n_labels,
                             const char *legend);

// Takes out samples that were added with these labels. With NULL and 0 for the weights, each takes
// out one sample whole; otherwise it takes out that much of its weight. A class that loses all its
// samples goes, with its name. If a sample was never added, or `stats` is a stream, the result is
// DPL_ERROR_DATA and nothing changes.
dpl_status dpl_stats_remove(struct dpl_stats *stats,
                            const struct dpl_matrix *x,
                            const int64_t *labels,
                            size_t n_labels,
                            const double *weights,
                            size_t n_weights,
                            const struct dpl_options *options);

// Forgets the class with this label: its samples, its name, and in a stream the landmarks that
// were made from it. It is an error if the gallery has none of these, or if a stream's other classes
// would be left with no landmark.
dpl_status dpl_stats_drop(struct dpl_stats *stats,
                          int64_t label);

// `dpl_stats_drop` for many classes in one pass, with the options' threads, memory limit and
// progress callback. If it fails or is cancelled, nothing has changed.
dpl_status dpl_stats_drop_with(struct dpl_stats *stats,
                               const int64_t *labels,
                               size_t n_labels,
                               const struct dpl_options *options);

// ==== Galleries: save and load ===================================================================

// `dpl_save` for a gallery. The file holds the kept samples, so guard it as you guard them.
dpl_status dpl_stats_save(const struct dpl_stats *stats, const char *path);

// `dpl_save_with` for a gallery.
dpl_status dpl_stats_save_with(const struct dpl_stats *stats,
                               const char *path,
                               const struct dpl_options *options);

// `dpl_save_buffer` for a gallery.
dpl_status dpl_stats_save_buffer(const struct dpl_stats *stats,
                                 uint8_t *out,
                                 size_t len,
                                 size_t *size);

// `dpl_load` for a gallery. Free it with `dpl_stats_free`.
dpl_status dpl_stats_load(const char *path, struct dpl_stats **stats);

// `dpl_load_with` for a gallery. Free it with `dpl_stats_free`.
dpl_status dpl_stats_load_with(const char *path,
                               const struct dpl_options *options,
                               struct dpl_stats **stats);

// `dpl_load_buffer` for a gallery. Free it with `dpl_stats_free`.
dpl_status dpl_stats_load_buffer(const uint8_t *bytes, size_t len, struct dpl_stats **stats);

// ==== Galleries: contents, names and notes =======================================================

// The sizes p (0 until it is known) and K. Either pointer may be NULL.
dpl_status dpl_stats_shape(const struct dpl_stats *stats, size_t *n_features, size_t *n_classes);

// The K class labels, ascending.
dpl_status dpl_stats_labels(const struct dpl_stats *stats, int64_t *out, size_t len);

// The total weight of each of the K classes: its number of samples, if no weights were given.
dpl_status dpl_stats_weights(const struct dpl_stats *stats, double *out, size_t len);

// Writes the samples of a class to `out`, p values each, as they were given and in that
// order, and their number to `count`. That is 0 in a stream.
// With NULL and 0 for `out` and `len`, only counts them.
dpl_status dpl_stats_samples(const struct dpl_stats *stats,
                             int64_t label,
                             double *out,
                             size_t len,
                             size_t *count);

// Explains a label, under any kernel. For each sample of `x`, finds the `k` nearest samples of the
// class with this label, nearest first. It gives their `positions` among `dpl_stats_samples`, and
// their Euclidean `distances` after the gallery's scaling, which may be NULL. Each buffer holds
// `len` values, k for each sample. `k` must not exceed the number of samples in the class.
dpl_status dpl_stats_nearest(const struct dpl_stats *stats,
                             const struct dpl_matrix *x,
                             int64_t label,
                             const struct dpl_options *options,
                             size_t k,
                             size_t *positions,
                             double *distances,
                             size_t len);

// `dpl_model_label_values` for a gallery. The texts live until it is changed or freed.
dpl_status dpl_stats_label_values(const struct dpl_stats *stats,
                                  const char **type,
                                  const char **values,
                                  size_t len);

// `dpl_model_label` for a gallery. One that was started from a model knows that model's names too,
// until it is saved.
dpl_status dpl_stats_label(const struct dpl_stats *stats, const char *name, int64_t *label);

// `dpl_options_set_metadata` for a gallery. Its models inherit every key that their options lack.
dpl_status dpl_stats_set_metadata(struct dpl_stats *stats, const char *key, const char *text);

// `dpl_model_metadata` for a gallery. The text lives until the gallery is changed or freed.
dpl_status dpl_stats_metadata(const struct dpl_stats *stats, const char *key, const char **text);

// The legend, or "". It lives until the gallery is changed or freed, as do the next two.
dpl_status dpl_stats_legend(const struct dpl_stats *stats, const char **legend);

// The name of the class with this label, or "" if it has none.
dpl_status dpl_stats_name(const struct dpl_stats *stats, int64_t label, const char **name);

// The name of a feature, or "" if they have none.
dpl_status dpl_stats_feature_name(const struct dpl_stats *stats, size_t index, const char **name);

// Sets or changes the name of a class, which keeps its label. No two classes may have one name.
// "" takes a name away.
dpl_status dpl_stats_set_name(struct dpl_stats *stats, int64_t label, const char *name);

// A label for a newcomer: one above all that this gallery has ever had.
dpl_status dpl_stats_unused_label(const struct dpl_stats *stats, int64_t *label);

// ==== Versions ===================================================================================

// The version of the library that is running, as "major.minor.patch".
const char *dpl_version(void);

// The version of this header. The major version is also that of the ABI.
#define DPL_VERSION_MAJOR 1
#define DPL_VERSION_MINOR 1
#define DPL_VERSION_PATCH 0

#ifdef __cplusplus
}
#endif

#endif  // DPL_H
