// The proof that ends the enrolment and MPI examples: training in pieces loses nothing.

#ifndef SINGLE_CALL_H
#define SINGLE_CALL_H

#include "digits.h"

#include <math.h>

// Whether the residuals of `test` are within 1e-6 of those from one dpl_train on all of `train`.
static inline int matches_single_call(const dpl_model *model, const digits *train,
                                      const digits *test, const dpl_options *options) {
    static double actual[MAX_IMAGES * DIGITS], expected[MAX_IMAGES * DIGITS];
    dpl_matrix x = images(train), y = images(test);
    size_t len = test->count * DIGITS;
    dpl_model *single;
    must(dpl_train(&x, train->labels, train->count, options, &single));
    must(dpl_residuals(single, &y, NULL, expected, len));
    must(dpl_residuals(model, &y, NULL, actual, len));
    dpl_free(single);

    double worst = 0;
    for (size_t i = 0; i < len; i++) {
        double difference = fabs(actual[i] - expected[i]);
        if (difference > worst || isnan(difference)) worst = difference;
    }
    printf("Residuals differ from those of a single call by at most %.1e\n", worst);
    return worst <= 1e-6;
}

#endif
