// Trains on each case that learn.c wrote, and must get the same bytes. It runs on every platform.

#include "cases.h"

#include <dpl.h>
#include <string.h>

static int gives_the_same_file(contents file, contents rows) {
    dpl_model *model;
    size_t p, size;
    if (dpl_borrow_buffer(file.bytes, file.size, &model) || dpl_model_shape(model, &p, NULL, NULL)) return 0;
    dpl_free(model);

    const double *values = (const double *)rows.bytes;
    const dpl_matrix x = {values, rows.size / sizeof *values / (p + 1), p, (ptrdiff_t)p + 1, 1, DPL_F64};
    const size_t n_labels = values[p] == values[p] ? x.n_samples : 0;
    static int64_t labels[256]; // A microcontroller has little stack.
    for (size_t i = 0; i < n_labels; i++) labels[i] = (int64_t)values[i * (p + 1) + p];
    uint8_t *bytes = malloc(file.size);
    const int same = !dpl_train(&x, labels, n_labels, NULL, &model) && !dpl_save_buffer(model, bytes, file.size, &size) &&
                     size == file.size && !memcmp(bytes, file.bytes, size);
    dpl_free(model);
    free(bytes);
    return same;
}

int main(void) {
    int trained = 0;
    contents file;
    for (int i = 0; (file = read_case("%d.dpl", i)).bytes; i++) {
        const contents rows = read_case("%d.train", i);
        if (rows.bytes && !gives_the_same_file(file, rows)) return printf("case %d differs\n", i), EXIT_FAILURE;
        trained += rows.bytes != NULL;
        free(file.bytes);
        free(rows.bytes);
    }
    return trained > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
