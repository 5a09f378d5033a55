// Prints the layout of the header's structs, for tests/abi.sh.

#include <dpl.h>

#include <stdio.h>

#define FIELD(name) printf("dpl_matrix." #name " at %zu\n", offsetof(dpl_matrix, name))

int main(void) {
    printf("dpl_matrix of %zu bytes\n", sizeof(dpl_matrix));
    FIELD(data);
    FIELD(n_samples);
    FIELD(n_features);
    FIELD(sample_stride);
    FIELD(feature_stride);
    FIELD(dtype);
}
