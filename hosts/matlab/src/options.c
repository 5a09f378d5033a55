// From the struct that parse_options.m makes to dpl_options. An absent field keeps its default.
#include <math.h>

#include "host.h"

static const struct {
    const char *name;
    dpl_status (*real)(dpl_options *, double);
    dpl_status (*count)(dpl_options *, size_t);
    dpl_status (*flag)(dpl_options *, int32_t);
    dpl_status (*choice)(dpl_options *, int32_t);
    const word *words;
    int32_t grid;  // The key under which dpl_tune takes a list of values, or 0.
} SETTINGS[] = {
    {"Atoms", .count = dpl_options_set_atoms, .grid = DPL_KEY_ATOMS},
    {"Tau", .real = dpl_options_set_tau, .grid = DPL_KEY_TAU},
    {"Lambda", .real = dpl_options_set_lambda, .grid = DPL_KEY_LAMBDA},
    {"Gamma", .real = dpl_options_set_gamma, .grid = DPL_KEY_GAMMA},
    {"Solver", .choice = dpl_options_set_solver, .words = SOLVERS},
    {"MaxIterations", .count = dpl_options_set_max_iterations},
    {"Tolerance", .real = dpl_options_set_tolerance},
    {"ChangeTolerance", .real = dpl_options_set_change_tolerance},
    {"Normalize", .flag = dpl_options_set_normalize},
    {"Bias", .real = dpl_options_set_bias, .grid = DPL_KEY_BIAS},
    {"Balanced", .flag = dpl_options_set_balanced},
    {"Kernel", .choice = dpl_options_set_kernel, .words = KERNELS, .grid = DPL_KEY_KERNEL},
    {"Width", .real = dpl_options_set_width, .grid = DPL_KEY_WIDTH},
    {"Degree", .count = dpl_options_set_degree},
    {"Landmarks", .count = dpl_options_set_landmarks},
    {"Folds", .count = dpl_options_set_folds},
    {"SearchSamples", .count = dpl_options_set_search_samples},
    {"Threads", .count = dpl_options_set_threads},
    {"MemoryLimit", .count = dpl_options_set_memory_limit},
};

static double number(const mxArray *value, const char *name) {
    if (!(mxIsDouble(value) || mxIsLogical(value)) || length(value) != 1)
        fail("dpl:setting", "%s must be one number, not a %zux%zu %s", name, mxGetM(value),
             mxGetN(value), mxGetClassName(value));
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
    if (SETTINGS[i].count) return whole(x, name, fmin(0x1p53, (double)SIZE_MAX));
    if (SETTINGS[i].flag && x != 0 && x != 1)
        fail("dpl:setting", "%s must be true or false, not %g", name, x);
    if (SETTINGS[i].grid != DPL_KEY_BIAS) return x;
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
    return dpl_options_set_grid(held.options, SETTINGS[i].grid, values, n);
}

static const mxArray *field(const mxArray *options, const char *name) {
    return mxIsStruct(options) ? mxGetField(options, 0, name) : NULL;
}

dpl_matrix read_samples(const mxArray *x, const mxArray *options) {
    const mxArray *layout = field(options, "ObservationsIn");
    return samples(x, layout && code_of(layout, "ObservationsIn", LAYOUTS));
}

// For a search, a cell array is a grid; an empty one asks for the library's own.
static const dpl_options *read_all(const mxArray *options, bool search) {
    const mxArray *value;
    held.options = dpl_options_new();
    check(dpl_options_set_progress(held.options, interrupt_pending, NULL));
    for (size_t i = 0; i < COUNT(SETTINGS); i++) {
        if (!(value = field(options, SETTINGS[i].name))) continue;
        bool is_grid = search && SETTINGS[i].grid && mxIsCell(value);
        check(is_grid ? set_grid(i, value) : set_one(i, value));
    }
    if ((value = field(options, "Seed"))) {
        double seed = whole(number(value, "Seed"), "Seed", UINT32_MAX);
        check(dpl_options_set_seed(held.options, (uint32_t)seed));
    }
    if ((value = field(options, "LandmarkSamples"))) {
        dpl_matrix landmarks = read_samples(value, options);
        check(dpl_options_set_landmark_samples(held.options, &landmarks));
    }
    if ((value = field(options, "Legend")))
        check(dpl_options_set_legend(held.options, utf8(value)));
    return held.options;
}

const dpl_options *read_options(const mxArray *options) { return read_all(options, false); }

const dpl_options *read_search_options(const mxArray *options) { return read_all(options, true); }
