// Unusable data and settings get a status and a message that says what is wrong, and where.

#include "check.h"

static dataset data;
static dpl_model *model, *out;

static void values_that_are_not_finite(void) {
    const double bad[] = {NAN, INFINITY, -INFINITY};
    const char *words[] = {"NaN|17|5", "inf|17|5", "-inf|17|5"};
    int64_t labels[30] = {0}, zeros[30] = {0};
    dpl_stats *stats = summarised(&data, NULL);
    blob before = stats_blob(stats);
    double *spot = &data.values[17 * data.p + 5], good = *spot;
    for (size_t i = 0; i < COUNT(bad); i++) {
        *spot = bad[i];
        out = model;
        FAILS(dpl_train(&data.x, data.labels, data.n, NULL, &out), DATA, words[i]);
        CHECK(out == NULL);
        FAILS(dpl_tune(&data.x, data.labels, data.n, NULL, 0, NULL, 0, NULL, &out), DATA, words[i]);
        FAILS(dpl_predict(model, &data.x, NULL, labels, data.n), DATA, words[i]);
        FAILS(dpl_stats_add(stats, &data.x, data.labels, data.n, NULL, 0, NULL), DATA, words[i]);
    }
    *spot = good;
    CHECK(!memcmp(labels, zeros, sizeof labels));
    CHECK(same_blobs(before, stats_blob(stats)));
    dpl_stats_free(stats);

    float narrow[] = {1, 2, 3, 4, 5, NAN};
    dpl_matrix x = {narrow, 3, 2, 1, 3, DPL_F32};
    FAILS(dpl_train(&x, data.labels, 3, NULL, &out), DATA, "NaN|2|1");

    double weights[30] = {1, 1, 1, 1, 1, 1, 1, -4};
    FAILS(dpl_train_weighted(&data.x, data.labels, 30, weights, 30, NULL, &out), DATA,
          "weights|7|-4");
}

static void counts_that_disagree(void) {
    int64_t labels[30] = {0};
    double weights[30] = {1, 1, 1};
    dpl_matrix none = {NULL, 0, 8, 8, 1, DPL_F64};
    FAILS(dpl_train(&data.x, labels, 30, NULL, &out), DATA, "class");
    FAILS(dpl_train(&none, NULL, 0, NULL, &out), DATA, "class");
    FAILS(dpl_train(&data.x, data.labels, 29, NULL, &out), DATA, "labels|29|30");
    CHECK(!mentions(dpl_last_error(), "transposed"));
    FAILS(dpl_train_weighted(&data.x, data.labels, 30, weights, 28, NULL, &out), DATA,
          "weights|28|30");

    dpl_matrix narrow = {data.values, 30, 7, 8, 1, DPL_F64};
    FAILS(dpl_predict(model, &narrow, NULL, labels, 30), DATA, "features|7|8");
    CHECK(!mentions(dpl_last_error(), "transposed"));

    dpl_matrix transposed = {data.values, 8, 30, 1, 8, DPL_F64};
    FAILS(dpl_train(&transposed, data.labels, 30, NULL, &out), DATA, "8|30|transposed");
    FAILS(dpl_predict(model, &transposed, NULL, labels, 30), DATA, "8|30|transposed");
}

static void settings_out_of_range(void) {
    dpl_options *o = dpl_options_new();
    const double grid[] = {1e-3, -7};
    FAILS(dpl_options_set_atoms(NULL, 1), ARGUMENT, "options is NULL");
    FAILS(dpl_options_set_atoms(o, 0), SETTING, "atoms|0");
    FAILS(dpl_options_set_tau(o, 0), SETTING, "tau|0");
    FAILS(dpl_options_set_tau(o, NAN), SETTING, "tau|NaN");
    FAILS(dpl_options_set_lambda(o, -2.5), SETTING, "lambda|-2.5");
    FAILS(dpl_options_set_lambda(o, INFINITY), SETTING, "lambda|inf");
    FAILS(dpl_options_set_gamma(o, 0), SETTING, "gamma|0");
    FAILS(dpl_options_set_solver(o, 9), SETTING, "solver|9");
    FAILS(dpl_options_set_max_iterations(o, 0), SETTING, "max_iterations|0");
    FAILS(dpl_options_set_tolerance(o, -1), SETTING, "tolerance|-1");
    FAILS(dpl_options_set_change_tolerance(o, NAN), SETTING, "change_tolerance|NaN");
    FAILS(dpl_options_set_normalize(o, 2), SETTING, "normalize|2");
    FAILS(dpl_options_set_bias(o, -1), SETTING, "bias|-1");
    FAILS(dpl_options_set_balanced(o, -1), SETTING, "balanced|-1");
    FAILS(dpl_options_set_kernel(o, 0), SETTING, "kernel|0");
    FAILS(dpl_options_set_width(o, 0), SETTING, "width|0");
    FAILS(dpl_options_set_degree(o, 33), SETTING, "degree|33");
    FAILS(dpl_options_set_landmarks(o, 0), SETTING, "landmarks|0");
    FAILS(dpl_options_set_folds(o, 1), SETTING, "folds|1");
    FAILS(dpl_options_set_grid(o, DPL_KEY_GAMMA, grid, 2), SETTING, "gamma|-7");
    FAILS(dpl_options_set_grid(o, DPL_KEY_ATOMS, grid, 1), SETTING, "atoms|whole");
    FAILS(dpl_options_set_grid(o, DPL_KEY_SEED, grid, 1), ARGUMENT, "key|13");
    FAILS(dpl_options_set_legend(o, "\xff"), ARGUMENT, "legend|UTF-8");

    // None of that left a trace in the options.
    dpl_model *same = trained(&data, o);
    CHECK(same_models(same, model));
    dpl_free(same);
    dpl_options_free(o);
}

static void a_system_that_cannot_be_factored(void) {
    // Every sample lies in one plane, and the ridge is too small to register.
    double values[30][8];
    for (size_t i = 0; i < 30; i++) {
        for (size_t j = 0; j < 8; j++) values[i][j] = data.values[i * 8 + j % 2];
    }
    dpl_matrix x = {values, 30, 8, 8, 1, DPL_F64};
    dpl_options *options = dpl_options_new();
    OK(dpl_options_set_gamma(options, 1e-300));
    FAILS(dpl_train(&x, data.labels, 30, options, &out), NUMERIC, "raise|gamma");
    dpl_options_free(options);
}

static void requests_that_mean_nothing(void) {
    double values[400];
    FAILS(dpl_probabilities(model, &data.x, NULL, values, 400), UNSUPPORTED, "tun");
    dpl_options *options = dpl_options_new();
    OK(dpl_options_set_kernel(options, DPL_KERNEL_RBF));
    dpl_model *kernel = trained(&data, options);
    FAILS(dpl_model_synthesis(kernel, 0, values, 400), UNSUPPORTED, "kernel");
    FAILS(dpl_model_analysis(kernel, 0, values, 400), UNSUPPORTED, "kernel");
    dpl_free(kernel);
    dpl_options_free(options);
}

int main(void) {
    data = small_data();
    model = trained(&data, NULL);

    values_that_are_not_finite();
    counts_that_disagree();
    settings_out_of_range();
    a_system_that_cannot_be_factored();
    requests_that_mean_nothing();

    dpl_free(model);
    free_data(data);
}
