// exchange save|predict FOLDER: saves models of the digits, or prints the labels that they give.

#include "../../examples_c/digits.h"
#include "../c/check.h"

enum { LINEAR, KERNEL, COMPACT, STATISTICS, KINDS };

static digits train, test;

static void save(int kind, const char *path) {
    dataset data = {train.count, PIXELS, DIGITS, NULL, train.labels, images(&train)};
    dpl_options *options = dpl_options_new();
    if (kind == KERNEL) {
        OK(dpl_options_set_kernel(options, DPL_KERNEL_RBF));
        OK(dpl_options_set_landmarks(options, 200));
    }
    if (kind == STATISTICS) {
        OK(dpl_stats_save(summarised(&data, options), path));
        return;
    }
    dpl_model *model = trained(&data, options);
    if (kind == COMPACT) OK(dpl_compact(model, &model));
    OK(dpl_save(model, path));
}

static void predict(int kind, const char *path) {
    static int64_t labels[MAX_IMAGES];
    dpl_matrix x = images(&test);
    dpl_model *model;
    if (kind == STATISTICS) {
        dpl_stats *stats;
        OK(dpl_stats_load(path, &stats));
        OK(dpl_stats_train(stats, NULL, &model));
    } else {
        OK(dpl_load(path, &model));
    }
    OK(dpl_predict(model, &x, NULL, labels, test.count));
    // Agreement means little unless the labels are right.
    CHECK(percent_right(&test, labels) > 95);
    for (size_t i = 0; i < test.count; i++) putchar('0' + (int)labels[i]);
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    read_digits(&train, &test);
    for (int kind = 0; kind < KINDS; kind++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%d.dpl", argv[2], kind);
        (strcmp(argv[1], "save") ? predict : save)(kind, path);
    }
}
