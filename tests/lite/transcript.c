// Prints everything that each case's model says of its samples. It only classifies, so it links
// unchanged against libdpl or libdpl_lite, on any platform, and the transcripts can be compared.

#include "cases.h"

#include <dpl.h>

enum { TOP = 2, MAX_CLASSES = 64 };

static void must(dpl_status status) {
    if (status == DPL_OK) return;
    fprintf(stderr, "%s\n", dpl_last_error());
    exit(EXIT_FAILURE);
}

static void print_sample(const dpl_model *model, size_t classes, const dpl_matrix *x) {
    int64_t label, top[TOP];
    double residuals[MAX_CLASSES], probabilities[TOP], familiarity;
    must(dpl_predict(model, x, NULL, &label, 1));
    must(dpl_residuals(model, x, NULL, residuals, MAX_CLASSES));
    const size_t last = classes < TOP ? classes - 1 : TOP - 1;
    must(dpl_decide(model, x, NULL, last + 1, top, NULL, TOP, NULL, 0));
    printf("labels %lld %lld %lld\nresiduals", (long long)label, (long long)top[0], (long long)top[last]);
    for (size_t k = 0; k < classes; k++) printf(" %.17g", residuals[k]);
    putchar('\n');

    // Whether the model has these is part of the transcript.
    if (dpl_decide(model, x, NULL, last + 1, top, probabilities, TOP, NULL, 0) == DPL_OK)
        printf("probabilities %.17g %.17g\n", probabilities[0], probabilities[last]);
    if (dpl_decide(model, x, NULL, 1, top, NULL, TOP, &familiarity, 1) == DPL_OK)
        printf("familiarity %.17g\n", familiarity);
}

static void print_case(const dpl_model *model, contents samples) {
    size_t p, classes, atoms;
    int64_t labels[MAX_CLASSES];
    must(dpl_model_shape(model, &p, &classes, &atoms));
    must(dpl_model_labels(model, labels, MAX_CLASSES));
    printf("shape %d %d %d\n", (int)p, (int)classes, (int)atoms);
    for (size_t k = 0; k < classes; k++) {
        const char *name;
        must(dpl_model_name(model, labels[k], &name));
        printf("class %lld %s\n", (long long)labels[k], name);
    }
    for (size_t j = 0; j < p; j++) {
        const char *name;
        must(dpl_model_feature_name(model, j, &name));
        if (*name) printf("feature %d %s\n", (int)j, name);
    }
    for (size_t at = 0; at < samples.size; at += p * sizeof(double)) {
        const dpl_matrix x = {samples.bytes + at, 1, p, 0, 1, DPL_F64};
        print_sample(model, classes, &x);
    }
}

int main(void) {
    printf("version %s\n", dpl_version());
    contents file;
    for (int i = 0; (file = read_case("%d.dpl", i)).bytes; i++) {
        contents samples = read_case("%d.x", i);
        dpl_model *model;
        must((i % 2 ? dpl_load_buffer : dpl_borrow_buffer)(file.bytes, file.size, &model));
        printf("case %d\n", i);
        print_case(model, samples);
        dpl_free(model);
        free(file.bytes);
        free(samples.bytes);
    }
    return 0;
}
