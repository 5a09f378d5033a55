// The MEX gateway behind the .m files. They check and convert what users pass; this calls libdpl.
//
// Any mx or mex function may raise an error, which unwinds the stack. So none of them is called
// from a callback of libdpl's, and no handle lives in a local variable, where it would leak: each
// belongs to `held` or to the cache from the moment it is made.
#ifndef DPL_MATLAB_HOST_H
#define DPL_MATLAB_HOST_H

#include <stdbool.h>
#include <stdint.h>

#include "dpl.h"
#include "mex.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

// A model or a gallery: at most one of the two is set.
typedef struct {
    dpl_model *model;
    dpl_stats *stats;
} handle;

// held.c: the handles of the call in progress, and errors.
typedef struct {
    dpl_options *options;
    handle result, other;
} held_handles;
extern held_handles held;
void free_handle(handle *owner);
void release_held(void);
void fail(const char *id, const char *format, ...);
void check(dpl_status status);

// arrays.c: views of the arguments. Each raises an error if the type is not the one it names.
const void *elements(const mxArray *array, mxClassID type);
const double *doubles(const mxArray *array);
const int64_t *int64s(const mxArray *array);
int64_t int64_at(const mxArray *array, size_t i);
const uint8_t *uint8s(const mxArray *array);
dpl_matrix samples(const mxArray *x, bool in_columns);
size_t length(const mxArray *array);
mxArray *new_matrix(size_t rows, size_t columns, mxClassID type);
mxArray *new_bytes(size_t size);
mxArray *new_struct(void);
void put(mxArray *record, const char *name, mxArray *value);

// text.c: between UTF-8 and the interpreter's text. mxCreateString is for ASCII alone.
const char *utf8(const mxArray *array);
const char **utf8_list(const mxArray *cell);
mxArray *new_text(const char *text);
void raise_error(const char *id, const char *message);

// words.c: the text that stands for a constant of the C API. A list ends with a NULL text.
typedef struct {
    const char *text;
    int32_t code;
} word;
extern const word KERNELS[], SOLVERS[], STOPS[], LAYOUTS[];
bool is_word(const mxArray *value, const char *text);
int32_t code_of(const mxArray *value, const char *name, const word *words);
mxArray *word_of(double code, const word *words);

// options.c: every option that is one number or word. The list ends with a NULL name.
typedef struct {
    const char *name, *set;  // Each .m function takes some of the sets: see parse_options.m.
    int32_t key;             // The DPL_KEY_ under which a model reports it, or 0.
    // Exactly one of the four setters is given.
    dpl_status (*real)(dpl_options *, double);
    dpl_status (*count)(dpl_options *, size_t);
    dpl_status (*flag)(dpl_options *, int32_t);
    dpl_status (*choice)(dpl_options *, int32_t);
    const word *words;
    bool searched;  // Whether dpl_tune takes a list of values for it.
} setting;
extern const setting SETTINGS[];
const dpl_options *read_options(const mxArray *options);
const dpl_options *read_search_options(const mxArray *options);
dpl_matrix read_samples(const mxArray *x, const mxArray *options);

// cache.c: from the bytes that scripts hold to handles, and back.
const dpl_model *model_of(const mxArray *bytes);
const dpl_stats *stats_of(const mxArray *bytes);
dpl_stats *take_stats(const mxArray *bytes, handle *owner);
mxArray *publish_result(void);
void clear_cache(void);

// names.c: labels and feature names, to and from the library.
typedef struct {
    const int64_t *labels;
    size_t n;
} label_list;
label_list read_labels(const mxArray *given);
typedef struct {
    const dpl_model *model;
    const dpl_stats *stats;
} handle_view;
mxArray *describe_names(handle_view of);

// interrupt.c
int32_t interrupt_pending(void *user_data, const char *stage, double fraction);

// The commands. gateway.c lists the arguments of each.
typedef mxArray *command(const mxArray *in[]);
command model_train, model_tune, model_import, model_calibrate, model_compact, model_load, model_save;
command model_predict, model_top, model_decide, model_residuals, model_codes;
command model_probabilities, model_familiarity, model_reconstruct, held_out_residuals;
command model_describe, model_synthesis, model_analysis;
command stats_new, stats_like, stats_empty, stats_add, stats_merge, stats_train, stats_tune;
command stats_drop, stats_remove, stats_rename, stats_merge_classes;
command stats_load, stats_save, stats_describe, stats_samples, stats_nearest;
command find_labels, group_ids, schema, option_table, same_arrays, cache_misses;

#endif
