// The MEX file's entry point, which the .m files call as: result = libdpl(command, arguments...)
#include <string.h>

#include "host.h"

enum { ANY = -1 };

static const struct {
    const char *name;
    command *run;
    int n_arguments;
} COMMANDS[] = {
    {"predict", model_predict, 3},                    // model, X, options
    {"residuals", model_residuals, 3},                // model, X, options
    {"codes", model_codes, 3},                        // model, X, options
    {"probabilities", model_probabilities, 3},        // model, X, options
    {"familiarity", model_familiarity, 3},            // model, X, options
    {"top", model_top, 4},                            // model, X, options, k
    {"decide", model_decide, 5},                      // model, X, options, k, number of outputs
    {"reconstruct", model_reconstruct, 4},            // model, X, options, label
    {"held_out", held_out_residuals, 4},              // X, labels, K, options
    {"calibrate", model_calibrate, 4},                // model, X, options, labels
    {"compact", model_compact, 2},                    // model, options
    {"train", model_train, 4},                        // X, labels, weights, options
    {"tune", model_tune, 5},                          // X, labels, weights, folds, options
    {"import", model_import, 4},                      // D, P, labels, options
    {"describe", model_describe, 1},                  // model
    {"synthesis", model_synthesis, 1},                // model
    {"analysis", model_analysis, 1},                  // model
    {"load", model_load, 2},                          // path, options
    {"save", model_save, 3},                          // model, path, options
    {"stats_new", stats_new, 1},                      // options
    {"stats_like", stats_like, 1},                    // model
    {"stats_empty", stats_empty, 1},                  // stats
    {"stats_add", stats_add, 5},                      // stats, X, labels, weights, options
    {"stats_merge", stats_merge, 3},                  // stats, other, options
    {"stats_drop", stats_drop, 3},                    // stats, labels, options
    {"stats_remove", stats_remove, 5},                // stats, X, labels, weights, options
    {"stats_rename", stats_rename, 3},                // stats, label, name
    {"stats_merge_classes", stats_merge_classes, 3},  // stats, [into, from], options
    {"stats_tune", stats_tune, 2},                    // stats, options
    {"stats_train", stats_train, 2},                  // stats, options
    {"stats_describe", stats_describe, 1},            // stats
    {"stats_samples", stats_samples, 2},              // stats, label
    {"stats_nearest", stats_nearest, 5},              // stats, X, options, label, k
    {"stats_load", stats_load, 2},                    // path, options
    {"stats_save", stats_save, 3},                    // stats, path, options
    {"find_labels", find_labels, 3},                  // model or stats, is it a model, texts
    {"schema", schema, 2},                            // model or stats, is it a model
    {"group_ids", group_ids, 1},                      // texts
    {"same_arrays", same_arrays, ANY},                // n, n arrays, n more
    {"option_table", option_table, 0},
    {"cache_misses", cache_misses, 0},
};

static void shut_down(void) {
    release_held();
    clear_cache();
}

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
    (void)nlhs;
    if (!mexIsLocked()) {
        mexLock();  // Rust leaves destructors on this thread, so its code must stay loaded.
        mexAtExit(shut_down);
    }
    release_held();  // An error of the interpreter's may have cut the last call short.

    const char *name = nrhs > 0 ? utf8(prhs[0]) : "";
    for (size_t i = 0; i < COUNT(COMMANDS); i++) {
        int wanted = COMMANDS[i].n_arguments;
        if (wanted == ANY && nrhs > 1 && mxIsDouble(prhs[1]) && length(prhs[1]) == 1)
            wanted = 1 + 2 * (int)mxGetScalar(prhs[1]);
        if (strcmp(name, COMMANDS[i].name) == 0 && nrhs - 1 == wanted) {
            plhs[0] = COMMANDS[i].run(prhs + 1);
            release_held();
            return;
        }
    }
    fail("dpl:argument", "no command '%s' takes %d arguments: run dpl_build again", name, nrhs - 1);
}
