// Converts the struct that parse_options.m makes to dpl_options. An absent field keeps its default.
#include <math.h>

#include "host.h"

static dpl_status set_seed(dpl_options *options, size_t seed) {
    if (seed > UINT32_MAX) fail("dpl:setting", "Seed must be below 2^32, not %.0f", (double)seed);
    return dpl_options_set_seed(options, (uint32_t)seed);
}

static dpl_status set_max_bytes(dpl_options *options, size_t bytes) {
    return dpl_options_set_max_bytes(options, bytes);
}

static dpl_status set_keep_bytes(dpl_options *options, size_t bytes) {
    return dpl_options_set_keep_bytes(options, bytes);
}

const setting SETTINGS[] = {
    {"Atoms", "solver", DPL_KEY_ATOMS, .count = dpl_options_set_atoms, .searched = true},
    {"Tau", "solver", DPL_KEY_TAU, .real = dpl_options_set_tau, .searched = true},
    {"Lambda", "solver", DPL_KEY_LAMBDA, .real = dpl_options_set_lambda, .searched = true},
    {"Gamma", "solver", DPL_KEY_GAMMA, .real = dpl_options_set_gamma, .searched = true},
    {"Solver", "solver", DPL_KEY_SOLVER, .choice = dpl_options_set_solver, .words = SOLVERS},
    {"MaxIterations", "solver", DPL_KEY_MAX_ITERATIONS, .count = dpl_options_set_max_iterations},
    {"Tolerance", "solver", DPL_KEY_TOLERANCE, .real = dpl_options_set_tolerance},
    {"ChangeTolerance", "solver", DPL_KEY_CHANGE_TOLERANCE,
     .real = dpl_options_set_change_tolerance},
    {"Seed", "solver", DPL_KEY_SEED, .count = set_seed},
    {"Balanced", "solver", DPL_KEY_BALANCED, .flag = dpl_options_set_balanced},
    {"Standardize", "features", DPL_KEY_STANDARDIZE, .flag = dpl_options_set_standardize,
     .searched = true},
    {"Normalize", "scaling", DPL_KEY_NORMALIZE, .flag = dpl_options_set_normalize},
    {"Bias", "features", DPL_KEY_BIAS, .real = dpl_options_set_bias, .searched = true},
    {"Kernel", "features", DPL_KEY_KERNEL, .choice = dpl_options_set_kernel, .words = KERNELS,
     .searched = true},
    {"Width", "features", DPL_KEY_WIDTH, .real = dpl_options_set_width, .searched = true},
    {"Degree", "features", DPL_KEY_DEGREE, .count = dpl_options_set_degree},
    {"Landmarks", "features", DPL_KEY_LANDMARKS, .count = dpl_options_set_landmarks},
    {"Rank", "solver", DPL_KEY_RANK, .count = dpl_options_set_rank},
    {"BoostRare", "boost", DPL_KEY_BOOST_RARE, .flag = dpl_options_set_boost_rare},
    {"MaxBytes", "budget", DPL_KEY_MAX_BYTES, .count = set_max_bytes},
    {"RareOffset", "solver", DPL_KEY_RARE_OFFSET, .real = dpl_options_set_rare_offset},
    {"SamplesPerLandmark", "features", DPL_KEY_SAMPLES_PER_LANDMARK,
     .count = dpl_options_set_samples_per_landmark},
    {"FillMissing", "scaling", DPL_KEY_FILL_MISSING, .flag = dpl_options_set_fill_missing},
    {"KeepBytes", "keep", .count = set_keep_bytes},
    {"Calibrate", "calibration", .flag = dpl_options_set_calibrate},
    {"Folds", "folds", .count = dpl_options_set_folds},
    {"SearchSamples", "search", .count = dpl_options_set_search_samples},
    {"GridOnly", "grid", .flag = dpl_options_set_grid_only},
    {"Threads", "resources", .count = dpl_options_set_threads},
    {"MemoryLimit", "resources", .count = dpl_options_set_memory_limit},
    {.name = NULL},
};

// A row for each setting: its name, its set, and whether dpl_tune takes a list for it.
mxArray *option_table(const mxArray *in[]) {
    (void)in;
    size_t n = COUNT(SETTINGS) - 1;
    mxArray *out = mxCreateCellMatrix(n, 3);
    for (size_t i = 0; i < n; i++) {
        mxSetCell(out, i, mxCreateString(SETTINGS[i].name));
        mxSetCell(out, n + i, mxCreateString(SETTINGS[i].set));
        mxSetCell(out, 2 * n + i, mxCreateLogicalScalar(SETTINGS[i].searched));
    }
    return out;
}

static double number(const mxArray *value, const char *name) {
    if (!(mxIsDouble(value) || mxIsLogical(value)) || length(value) != 1)
        fail("dpl:setting", "%s must be one number, not a %.0fx%.0f %s", name,
             (double)mxGetM(value), (double)mxGetN(value), mxGetClassName(value));
    return mxGetScalar(value);
}

static double whole(double value, const char *name, double most) {
    if (!(value >= 0 && value <= most && value == floor(value)))
        fail("dpl:setting", "%s must be a whole number from 0 to %.0f, not %g", name, most, value);
    return value;
}

// The number that the C API takes for one value of setting i.
static double encode(size_t i, const mxArray *value) {
    const char *name = SETTINGS[i].name;
    if (SETTINGS[i].words) return code_of(value, name, SETTINGS[i].words);
    double x = number(value, name);
    if (SETTINGS[i].count) return whole(x, name, fmin(ldexp(1, 53), (double)SIZE_MAX));
    if (SETTINGS[i].flag && x != 0 && x != 1)
        fail("dpl:setting", "%s must be true or false, not %g", name, x);
    if (SETTINGS[i].key != DPL_KEY_BIAS) return x;
    if (x < 0) fail("dpl:setting", "Bias must be true, false or a positive number, not %g", x);
    return mxIsLogicalScalarTrue(value) ? DPL_BIAS_AUTO : x;
}

static dpl_status set_one(size_t i, const mxArray *value) {
    double x = encode(i, value);
    if (SETTINGS[i].real) return SETTINGS[i].real(held.options, x);
    if (SETTINGS[i].count) return SETTINGS[i].count(held.options, (size_t)x);
    return (SETTINGS[i].flag ? SETTINGS[i].flag : SETTINGS[i].choice)(held.options, (int32_t)x);
}

static dpl_status set_grid(size_t i, const mxArray *cell) {
    size_t n = length(cell);
    double *values = mxCalloc(n + 1, sizeof *values);
    for (size_t j = 0; j < n; j++) values[j] = encode(i, mxGetCell(cell, j));
    return dpl_options_set_grid(held.options, SETTINGS[i].key, values, n);
}

static const mxArray *field(const mxArray *options, const char *name) {
    return mxIsStruct(options) ? mxGetField(options, 0, name) : NULL;
}

dpl_matrix read_samples(const mxArray *x, const mxArray *options) {
    const mxArray *layout = field(options, "ObservationsIn");
    return samples(x, layout && code_of(layout, "ObservationsIn", LAYOUTS));
}

// In a search, a cell array lists the values to try, and an empty one asks for the library's list.
static const dpl_options *read_all(const mxArray *options, bool search) {
    const mxArray *value;
    held.options = dpl_options_new();
    check(dpl_options_set_progress(held.options, interrupt_pending, NULL));
    for (size_t i = 0; SETTINGS[i].name; i++) {
        if (!(value = field(options, SETTINGS[i].name))) continue;
        bool is_grid = search && SETTINGS[i].searched && mxIsCell(value);
        check(is_grid ? set_grid(i, value) : set_one(i, value));
    }
    if ((value = field(options, "LandmarkSamples"))) {
        dpl_matrix landmarks = read_samples(value, options);
        check(dpl_options_set_landmark_samples(held.options, &landmarks));
    }
    if ((value = field(options, "Groups")))
        check(dpl_options_set_groups(held.options, int64s(value), length(value)));
    if ((value = field(options, "RecallId")))
        check(dpl_options_set_recall(held.options, int64_at(value, 0),
                                     number(field(options, "RecallFraction"), "Recall")));
    if ((value = field(options, "Legend")))  // For tests, which write files as C programs do.
        check(dpl_options_set_legend(held.options, utf8(value)));
    if ((value = field(options, "FeatureNames")))
        check(dpl_options_set_feature_names(held.options, utf8_list(value), length(value)));
    return held.options;
}

const dpl_options *read_options(const mxArray *options) { return read_all(options, false); }

const dpl_options *read_search_options(const mxArray *options) { return read_all(options, true); }
