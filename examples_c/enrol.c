// Enrolment: a system that knows the digits 0 to 8 learns the 9 later, when the old images are
// known only from a gallery's file. The result is that of training on everything.

#include "digits.h"
#include "single_call.h"

#include <string.h>

// The images of some digits, class after class.
static const digits *some_of(const digits *set, int64_t first, int64_t last) {
    static digits batch;
    batch.count = 0;
    for (int64_t digit = first; digit <= last; digit++) {
        for (size_t i = 0; i < set->count; i++) {
            if (set->labels[i] != digit) continue;
            memcpy(batch.pixels[batch.count], set->pixels[i], PIXELS);
            batch.labels[batch.count++] = digit;
        }
    }
    return &batch;
}

static void add_digits(dpl_stats *stats, const digits *batch) {
    dpl_matrix x = images(batch);
    must(dpl_stats_add(stats, &x, batch->labels, batch->count, NULL, 0, NULL));
}

static dpl_model *train_and_show(const char *when, const dpl_stats *stats, const digits *test) {
    static int64_t predicted[MAX_IMAGES];
    dpl_model *model;
    size_t classes;
    dpl_matrix y = images(test);
    must(dpl_stats_train(stats, NULL, &model));
    must(dpl_model_shape(model, NULL, &classes, NULL));
    must(dpl_predict(model, &y, NULL, predicted, test->count));
    printf("%s: %zu classes, %.2f%% right\n", when, classes, percent_right(test, predicted));
    return model;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s FILE, where the gallery will be written\n", argv[0]);
        return EXIT_FAILURE;
    }
    static digits train, test;
    read_digits(&train, &test);

    // The first day.
    dpl_stats *stats;
    must(dpl_stats_new(NULL, &stats));
    add_digits(stats, some_of(&train, 0, 8));
    dpl_free(train_and_show("Before enrolment", stats, &test));
    must(dpl_stats_save(stats, argv[1]));
    dpl_stats_free(stats);

    // Some other day, with the file and the new class's images alone.
    must(dpl_stats_load(argv[1], &stats));
    add_digits(stats, some_of(&train, 9, 9));
    dpl_model *model = train_and_show("After enrolment", stats, &test);
    must(dpl_stats_save(stats, argv[1]));
    dpl_stats_free(stats);

    int same = matches_single_call(model, some_of(&train, 0, 9), &test, NULL);
    dpl_free(model);
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
