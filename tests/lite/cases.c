// cases FOLDER FIXTURE...: writes the small models that libdpl_lite is tested on.
// They are 0.dpl, 1.dpl and so on, and 0.x holds samples for 0.dpl, as raw doubles. It also writes
// full.dpl and gallery.dpl, which libdpl_lite must refuse.

#include "../../examples_c/digits.h"
#include "../c/check.h"

static const char *folder;
static int n_cases;
static digits train, test;

static const char *path(const char *format) {
    static char name[64], whole[4096];
    snprintf(name, sizeof name, format, n_cases);
    snprintf(whole, sizeof whole, "%s/%s", folder, name);
    return whole;
}

// Test images for a model of the digits, and noise for any other. The first few are awkward: all
// zeros, tiny, huge, far from the origin, and with one stray value. Some later ones may have gaps.
static void write_samples(size_t n, size_t p, int with_gaps) {
    FILE *file = fopen(path("%d.x"), "wb");
    CHECK(file);
    uint64_t state = p;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < p; j++) {
            double value = p == PIXELS ? test.pixels[i][j] : 8 * uniform(&state);
            if (with_gaps && i > 9 && (i + j) % 11 == 0) value = NAN;
            const double awkward[] = {0, value * 1e-6, value * 1e4, value + 50, j == 2 ? 999 : value};
            CHECK(fwrite(i < COUNT(awkward) ? &awkward[i] : &value, sizeof value, 1, file) == 1);
        }
    }
    CHECK(fclose(file) == 0);
}

// Takes the model, and makes it compact unless it is small already. Returns its precision.
static int add_case(dpl_model *model) {
    double small, landmarks, bits, fills;
    OK(dpl_model_value(model, DPL_KEY_COMPACT, &small));
    if (!small) {
        dpl_model *full = model;
        OK(dpl_compact(full, &model));
        dpl_free(full);
    }
    size_t p;
    OK(dpl_model_shape(model, &p, NULL, NULL));
    OK(dpl_model_value(model, DPL_KEY_LANDMARKS, &landmarks));
    OK(dpl_model_value(model, DPL_KEY_BITS, &bits));
    OK(dpl_model_value(model, DPL_KEY_FILL_MISSING, &fills));
    OK(dpl_save(model, path("%d.dpl")));
    // A kernel model is slow on an emulated microcontroller.
    write_samples(landmarks > 0 ? 60 : 300, p, fills != 0);
    dpl_free(model);
    n_cases++;
    return (int)bits;
}

// A small fixture is used byte for byte. A full one is made compact, and a gallery is trained first.
static void add_fixture(const char *fixture) {
    dpl_model *model;
    dpl_stats *gallery;
    if (dpl_stats_load(fixture, &gallery) == DPL_OK) {
        OK(dpl_stats_train(gallery, NULL, &model));
        dpl_stats_free(gallery);
    } else {
        OK(dpl_load(fixture, &model));
    }
    double small;
    OK(dpl_model_value(model, DPL_KEY_COMPACT, &small));
    char saved[4096];
    strcpy(saved, path("%d.dpl"));
    add_case(model);
    if (!small) return;
    FILE *from = fopen(fixture, "rb"), *to = fopen(saved, "wb");
    CHECK(from && to);
    for (int byte; (byte = getc(from)) != EOF;) putc(byte, to);
    CHECK(fclose(from) == 0 && fclose(to) == 0);
}

static int add_digits(const dataset *data, int32_t kernel, uint64_t budget, int with_extras,
                      double offset) {
    dpl_options *options = options_with(budget ? 30 : 8, 0);
    OK(dpl_options_set_max_bytes(options, budget));
    OK(dpl_options_set_kernel(options, kernel));
    OK(dpl_options_set_rare_offset(options, offset));
    if (kernel != DPL_KERNEL_LINEAR) OK(dpl_options_set_landmarks(options, 100));
    if (with_extras) {
        OK(dpl_options_set_standardize(options, 1));
        OK(dpl_options_set_bias(options, DPL_BIAS_AUTO));
        OK(dpl_options_set_calibrate(options, 1));
        OK(dpl_options_set_name(options, INT64_MIN, "zéro \"0\" \\ %s 🙂"));
        OK(dpl_options_set_name(options, 3, "三\t3"));
        char texts[PIXELS][16];
        const char *names[PIXELS];
        for (int j = 0; j < PIXELS; j++) snprintf(texts[j], sizeof *texts, "é %d", j), names[j] = texts[j];
        OK(dpl_options_set_feature_names(options, names, PIXELS));
        OK(dpl_options_set_fill_missing(options, offset == 0));
    }
    dpl_model *model = trained(data, options);
    const blob file = model_blob(model);
    CHECK(!!memmem(file.bytes, file.size, "class_offsets", 13) == (offset != 0));
    free(file.bytes);
    int bits = add_case(model);
    dpl_options_free(options);
    return bits;
}

int main(int argc, char **argv) {
    CHECK(argc > 2);
    folder = argv[1];
    read_digits(&train, &test);
    // Two labels that a double cannot hold.
    for (size_t i = 0; i < train.count; i++) {
        int64_t *label = &train.labels[i];
        *label = *label == 0 ? INT64_MIN : *label == 9 ? INT64_MAX : *label;
    }
    const dataset data = {train.count, PIXELS, DIGITS, NULL, train.labels, images(&train)};

    // Each precision has its own code, and is a power of two, so one integer records those seen. The
    // classes differ only a little in size, so it takes a large offset to change any label.
    int plain = 0, offset = 0;
    for (int32_t kernel = 0; kernel < 3; kernel++) {
        const int32_t kinds[] = {DPL_KERNEL_LINEAR, DPL_KERNEL_RBF, DPL_KERNEL_POLYNOMIAL};
        const uint64_t budget = kernel == 0 ? 20000 : 60000;
        offset |= add_digits(&data, kinds[kernel], budget, 1, 0.5);
        plain |= add_digits(&data, kinds[kernel], budget, 0, 0);
        plain |= add_digits(&data, kinds[kernel], 0, kernel != 2, 0);
        offset |= add_digits(&data, kinds[kernel], 0, 0, -0.5);
    }
    CHECK(plain == (8 | 16 | 32) && offset == (8 | 16 | 32));
    for (int i = 2; i < argc; i++) add_fixture(argv[i]);

    OK(dpl_save(trained(&data, NULL), path("full.dpl")));
    OK(dpl_stats_save(summarised(&data, NULL), path("gallery.dpl")));
}
