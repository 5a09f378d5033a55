// Trains, classifies, and prints the version if the header and the library agree on it.

#include <dpl.h>

#include <stdio.h>
#include <string.h>

int main(void) {
    const double samples[] = {1, 0, 0.1, 0, 1, 0.1};
    const dpl_matrix x = {samples, 2, 3, 3, 1, DPL_F64};
    int64_t labels[] = {7, -7}, predicted[2];
    dpl_model *model;
    if (dpl_train(&x, labels, 2, NULL, &model) || dpl_predict(model, &x, NULL, predicted, 2))
        return 1;
    dpl_free(model);

    char version[40];
    sprintf(version, "%d.%d.%d", DPL_VERSION_MAJOR, DPL_VERSION_MINOR, DPL_VERSION_PATCH);
    puts(version);
    return memcmp(labels, predicted, sizeof labels) || strcmp(version, dpl_version());
}
