// One class, an operating point and filled gaps, through the C API.

#include "check.h"

static double value_of(const dpl_model *model, int32_t key) {
    double value;
    OK(dpl_model_value(model, key, &value));
    return value;
}

static void one_class_needs_no_labels(void) {
    dataset good = make_data(40, 4, 1);
    double odd[] = {1, 1, 3, 1}, familiarity;
    dpl_matrix part = {odd, 1, 4, 4, 1, DPL_F64};
    dpl_model *model;
    FAILS(dpl_train(&good.x, good.labels, good.n, NULL, &model), DATA, "1 class|no labels");
    FAILS(dpl_tune(&good.x, NULL, 0, NULL, 0, NULL, 0, NULL, &model), DATA, "needs labels");
    OK(dpl_train(&good.x, NULL, 0, NULL, &model));
    OK(dpl_familiarity(model, &part, NULL, &familiarity, 1));
    CHECK(familiarity == 1.0 / 41 && recalls(model, &good, NULL));
    dpl_free(model);
    free_data(good);
}

static void an_operating_point_is_reported(void) {
    dataset data = small_data();
    double each[3];
    dpl_options *options = dpl_options_new();
    dpl_model *model = trained(&data, options);
    OK(dpl_model_scores(model, DPL_KEY_CLASS_RECALLS, each, 3));
    CHECK(isnan(each[2]) && isnan(value_of(model, DPL_KEY_RECALL)));
    dpl_free(model);

    FAILS(dpl_options_set_recall(options, 2, 1), SETTING, "recall|below 1");
    OK(dpl_options_set_recall(options, 2, 0.95));
    FAILS(dpl_train(&data.x, data.labels, data.n, options, &model), DATA, "at least 19|10");
    OK(dpl_options_set_recall(options, 2, 0.9));
    model = trained(&data, options);
    CHECK(value_of(model, DPL_KEY_RECALL) == 0.9 && value_of(model, DPL_KEY_RECALL_CLASS) == 2);
    FAILS(dpl_model_scores(model, DPL_KEY_CLASS_RECALLS, each, 2), ARGUMENT, "too short");
    OK(dpl_model_scores(model, DPL_KEY_CLASS_RECALLS, each, 3));
    CHECK(each[0] == 1 && each[1] == 1 && each[2] == 1);
    dpl_free(model);
    dpl_options_free(options);
    free_data(data);
}

static void gaps_are_filled(void) {
    dataset data = small_data();
    dpl_options *options = dpl_options_new();
    FAILS(dpl_options_set_fill_missing(options, 2), SETTING, "fill_missing");
    OK(dpl_options_set_fill_missing(options, 1));
    data.values[17 * data.p + 5] = NAN;
    dpl_model *model = trained(&data, options);
    CHECK(value_of(model, DPL_KEY_FILL_MISSING) == 1 && recalls(model, &data, NULL));
    dpl_free(model);
    dpl_options_free(options);
    free_data(data);
}

int main(void) {
    one_class_needs_no_labels();
    an_operating_point_is_reported();
    gaps_are_filled();
    return 0;
}
