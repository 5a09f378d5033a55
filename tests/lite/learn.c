// learn FOLDER: adds models that libdpl_lite trains to the cases that cases.c wrote, so that libdpl
// and every platform must give their answers. Beside N.dpl and N.x, N.train holds what was learnt:
// rows of doubles, each a sample and then its label, which is NaN for one class. It also writes
// words.f32 for examples_c/cortex-m4/learn.c, and the model that this should give.

#include "../../examples_c/digits.h"
#include "../c/check.h"

enum { WORDS = 9, TAKES = 5, FEATURES = 133, TESTS = 40 };

static digits train, test;
static int n_cases;

static const char *name(const char *format) {
    static char text[64];
    snprintf(text, sizeof text, format, n_cases);
    return text;
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void write_model(const char *path, dpl_matrix x, const int64_t *labels) {
    dpl_model *model;
    OK(dpl_train(&x, labels, labels ? x.n_samples : 0, NULL, &model));
    const blob file = model_blob(model);
    write_file(path, file.bytes, file.size);
    free(file.bytes);
    dpl_free(model);
}

// Learns the first `counts[k]` images of each digit k, from p of their pixels.
static void add_case(const int counts[DIGITS], size_t p, int with_labels) {
    static double rows[256 * (PIXELS + 1)], samples[TESTS * PIXELS];
    int64_t labels[256];
    int taken[DIGITS] = {0};
    size_t n = 0, first = (PIXELS - p) / 3;
    for (size_t i = 0; i < train.count; i++) {
        const int64_t digit = train.labels[i];
        if (taken[digit]++ >= counts[digit]) continue;
        for (size_t j = 0; j < p; j++) rows[n * (p + 1) + j] = train.pixels[i][first + j];
        labels[n] = 1000 * digit - 3000;
        rows[n * (p + 1) + p] = with_labels ? (double)labels[n] : NAN;
        n++;
    }
    // The first sample to classify is all zeros.
    for (size_t i = p; i < TESTS * p; i++) samples[i] = test.pixels[i / p][first + i % p];
    write_file(name("%d.train"), rows, n * (p + 1) * sizeof *rows);
    write_file(name("%d.x"), samples, TESTS * p * sizeof *samples);
    write_model(name("%d.dpl"), (dpl_matrix){rows, n, p, (ptrdiff_t)p + 1, 1, DPL_F64}, with_labels ? labels : NULL);
    n_cases++;
}

// Digits in the shape of recorded words: the pixels, and then differences between pixels in other units.
static void write_words(void) {
    static float rows[WORDS * TAKES + 2 * TESTS][FEATURES + 1];
    int64_t labels[COUNT(rows)];
    int taken[DIGITS] = {0};
    for (size_t i = 0, n = 0; n < COUNT(rows); i++) {
        const uint8_t *pixels = train.pixels[i];
        labels[n] = train.labels[i];
        if (labels[n] >= WORDS || (n < WORDS * TAKES && taken[labels[n]]++ >= TAKES)) continue;
        for (int j = 0; j < FEATURES; j++)
            rows[n][j] = j < PIXELS ? pixels[j] : (float)(j * (pixels[j % PIXELS] - pixels[(j + j / 8) % PIXELS]));
        rows[n][FEATURES] = (float)labels[n];
        n++;
    }
    write_file("words.f32", rows, sizeof rows);
    write_model("words.dpl", (dpl_matrix){rows, WORDS * TAKES, FEATURES, FEATURES + 1, 1, DPL_F32}, labels);
}

int main(int argc, char **argv) {
    read_digits(&train, &test);
    CHECK(argc == 2 && chdir(argv[1]) == 0);
    while (access(name("%d.dpl"), F_OK) == 0) n_cases++;
    add_case((int[DIGITS]){2, 2, 2, 2, 2, 2, 2, 2, 2, 2}, PIXELS, 1);
    add_case((int[DIGITS]){0, 14, 0, 1, 0, 0, 0, 0, 4, 0}, PIXELS, 1);
    add_case((int[DIGITS]){0, 0, 0, 8, 8}, 3, 1);
    add_case((int[DIGITS]){1, 1, 1}, PIXELS, 1);
    add_case((int[DIGITS]){0, 0, 24}, PIXELS, 0);
    write_words();
}
