// What the examples share: the handwritten digits of data/digits.csv. Valid C and C++.

#ifndef DIGITS_H
#define DIGITS_H

#include <dpl.h>

#include <stdio.h>
#include <stdlib.h>

enum { DIGITS = 10, PIXELS = 64, ALL_IMAGES = 1797, MAX_IMAGES = (ALL_IMAGES + 1) / 2 };

typedef struct {
    size_t count;
    uint8_t pixels[MAX_IMAGES][PIXELS];
    int64_t labels[MAX_IMAGES];
} digits;

// The examples give up on any error. A real program would pass the status on.
static inline void must(dpl_status status) {
    if (status == DPL_OK) return;
    fprintf(stderr, "libdpl: %s\n", dpl_last_error());
    exit(EXIT_FAILURE);
}

// Deals the even lines of the file to `train` and the odd lines to `test`.
static inline void read_digits(digits *train, digits *test) {
    FILE *file = fopen("data/digits.csv", "r");
    if (!file) {
        perror("data/digits.csv (run this from the root of the repository)");
        exit(EXIT_FAILURE);
    }
    train->count = test->count = 0;
    for (int line = 0; line < ALL_IMAGES; line++) {
        digits *half = line % 2 ? test : train;
        for (int j = 0, value; j <= PIXELS; j++) {
            if (fscanf(file, "%4d,", &value) != 1 || value < 0 || value > UINT8_MAX) {
                fprintf(stderr, "data/digits.csv: line %d, field %d is bad\n", line + 1, j + 1);
                exit(EXIT_FAILURE);
            }
            if (j < PIXELS) half->pixels[half->count][j] = (uint8_t)value;
            else half->labels[half->count] = value;
        }
        half->count++;
    }
    fclose(file);
}

// The images as the library takes them: borrowed, one after another.
static inline dpl_matrix images(const digits *set) {
    dpl_matrix x = {set->pixels, set->count, PIXELS, PIXELS, 1, DPL_U8};
    return x;
}

static inline double percent_right(const digits *set, const int64_t *predicted) {
    size_t right = 0;
    for (size_t i = 0; i < set->count; i++) right += predicted[i] == set->labels[i];
    return 100.0 * (double)right / (double)set->count;
}

#endif
