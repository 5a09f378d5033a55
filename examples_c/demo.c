// Trains on half of the handwritten digits, classifies the other half, and prints the report.

#include "digits.h"

#include <math.h>
#include <time.h>

static double milliseconds(void) {
#ifdef _WIN32
    return 1e3 * clock() / CLOCKS_PER_SEC; // Wall time there, and MinGW may lack timespec_get.
#else
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
#endif
}

static double value(const dpl_model *model, int32_t key) {
    double out;
    must(dpl_model_value(model, key, &out));
    return out;
}

static void print_report(const dpl_model *model) {
    static const char *const reasons[] = {
        [DPL_STOP_ENERGY] = "the energy had settled",
        [DPL_STOP_CHANGE] = "the variables had settled",
        [DPL_STOP_ROUND_LIMIT] = "it reached the round limit",
    };
    size_t rounds = (size_t)value(model, DPL_KEY_ROUNDS);
    double *energy = malloc(2 * rounds * sizeof *energy);
    if (!energy) exit(EXIT_FAILURE);
    double *change = energy + rounds;
    must(dpl_model_history(model, energy, change, rounds));

    printf("\n%5s %16s %12s\n", "round", "energy", "change");
    for (size_t i = 0; i < rounds; i++) {
        if (i < 5 || i % 10 == 9 || i + 1 == rounds) {
            printf("%5zu %16.9f %12.3e\n", i + 1, energy[i], change[i]);
        }
    }
    free(energy);

    printf("Training stopped because %s.\n", reasons[(int)value(model, DPL_KEY_STOP)]);
    double gap = value(model, DPL_KEY_GAP);
    if (isnan(gap)) printf("There is no certificate: a class has a rank above the atom count.\n");
    else printf("The energy is certified to be within %.1e (relative) of the least.\n", gap);
}

int main(void) {
    static digits train, test;
    static int64_t predicted[MAX_IMAGES];
    read_digits(&train, &test);
    dpl_matrix x = images(&train), y = images(&test);
    printf("libdpl %s on the UCI handwritten digits (E. Alpaydin and C. Kaynak)\n\n",
           dpl_version());

    dpl_model *model;
    double start = milliseconds();
    must(dpl_train(&x, train.labels, train.count, NULL, &model));
    double trained = milliseconds();
    must(dpl_predict(model, &y, NULL, predicted, test.count));
    double classified = milliseconds();

    const char *warning;
    must(dpl_model_warning(model, &warning));
    if (*warning) fprintf(stderr, "Warnings:\n%s\n", warning);

    size_t features, classes, atoms;
    must(dpl_model_shape(model, &features, &classes, &atoms));
    printf("Model       %zu classes of %zu atoms, %zu features\n", classes, atoms, features);
    printf("Scaling     standardize %g, bias %g, normalize %g\n", value(model, DPL_KEY_STANDARDIZE),
           value(model, DPL_KEY_BIAS), value(model, DPL_KEY_NORMALIZE));
    printf("Settings    tau %g, lambda %g, gamma %g, rare_offset %g\n", value(model, DPL_KEY_TAU),
           value(model, DPL_KEY_LAMBDA), value(model, DPL_KEY_GAMMA),
           value(model, DPL_KEY_RARE_OFFSET));
    printf("Trained     %zu images in %.1f ms\n", train.count, trained - start);
    printf("Classified  %zu images in %.1f ms\n", test.count, classified - trained);
    printf("Accuracy    %.2f%%\n", percent_right(&test, predicted));
    print_report(model);

    dpl_free(model);
    return 0;
}
