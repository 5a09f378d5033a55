// libdpl_lite refuses files that it cannot use, and no file makes it abort or read out of bounds.

#include "../c/check.h"
#include "cases.h"

static dpl_model *model;

static size_t below(size_t limit, uint64_t *state) {
    return (size_t)((uniform(state) + 0.5) * (double)limit);
}

// Writes the CRC-32 of all but the last four bytes into those four.
static void repair_checksum(contents file) {
    static uint32_t table[256];
    for (uint32_t byte = 0; !table[255]; byte++) {
        uint32_t entry = byte;
        for (int bit = 0; bit < 8; bit++) entry = entry >> 1 ^ (entry & 1 ? 0xedb88320 : 0);
        table[byte] = entry;
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < file.size - 4; i++) sum = table[(sum ^ file.bytes[i]) & 255] ^ sum >> 8;
    sum = ~sum;
    memcpy(file.bytes + file.size - 4, &sum, 4);
}

// A copy with no room after it, so that Valgrind sees any read past its end.
static contents first_bytes(contents file, size_t size) {
    return (contents){memcpy(allocate(size + !size, 1), file.bytes, size), size};
}

static dpl_status open_and_free(contents file) {
    dpl_status status = dpl_borrow_buffer(file.bytes, file.size, &model);
    CHECK((status == DPL_OK) == (model != NULL));
    dpl_free(model);
    free(file.bytes);
    return status;
}

static void other_files_are_refused_with_advice(void) {
    FAILS(open_and_free(read_case("full.dpl", 0)), UNSUPPORTED, "max_bytes|dpl_compact");
    FAILS(open_and_free(read_case("gallery.dpl", 0)), FORMAT, "foreign");
    FAILS(dpl_load_buffer((const uint8_t *)"MATLAB 5.0 MAT-file", 19, &model), FORMAT, "foreign");

    contents file = read_case("0.dpl", 0);
    char *version = memmem(file.bytes, file.size, "version\\\":", 10);
    CHECK(version);
    version[10] = '9';
    repair_checksum(file);
    FAILS(open_and_free(file), FORMAT, "newer");
}

static void cut_and_changed_files_are_refused(contents file, int tries, uint64_t *state) {
    for (int i = 0; i < tries; i++) {
        // The first tries are at the two ends of the file.
        size_t at = i < 10 ? (size_t)i : i < 20 ? file.size - (size_t)i + 9 : below(file.size, state);
        FAILS(open_and_free(first_bytes(file, at)), FORMAT, "truncated");
        contents changed = first_bytes(file, file.size);
        changed.bytes[at] ^= (uint8_t)(1 << i % 8);
        FAILS(open_and_free(changed), FORMAT, "");
    }
}

// Uses every function on whatever opens. Returns whether it gave a label.
static int classifies(contents file) {
    if (dpl_borrow_buffer(file.bytes, file.size, &model)) return 0;
    size_t p, classes;
    OK(dpl_model_shape(model, &p, &classes, NULL));
    int64_t *labels = allocate(classes, sizeof *labels), label;
    double *out = allocate(classes, sizeof *out), familiarity;
    const dpl_matrix x = {&(double){1}, 1, p, 0, 0, DPL_F64};
    const char *name;

    int labelled = dpl_predict(model, &x, NULL, &label, 1) == DPL_OK;
    if (labelled) OK(dpl_model_name(model, label, &name));
    OK(dpl_model_feature_name(model, p - 1, &name));
    dpl_residuals(model, &x, NULL, out, classes);
    dpl_decide(model, &x, NULL, classes, labels, out, classes, &familiarity, 1);
    dpl_free(model);
    free(labels);
    free(out);
    return labelled;
}

// With the checksum put right, only the reader's own checks stand between a file and a crash.
static int mutations_that_classify(contents file, int tries, uint64_t *state) {
    uint64_t header;
    memcpy(&header, file.bytes, sizeof header);
    int count = 0;
    for (int i = 0; i < tries; i++) {
        contents changed = first_bytes(file, file.size);
        for (size_t left = 1 + below(3, state); left > 0; left--) {
            // Half of the tries change a digit in the header, where the sizes are.
            uint8_t *byte;
            do byte = &changed.bytes[below(i % 2 ? 8 + header : file.size, state)];
            while (i % 2 && (*byte < '0' || *byte > '9'));
            *byte = (uint8_t)(i % 2 ? '0' + below(10, state) : below(256, state));
        }
        repair_checksum(changed);
        count += classifies(changed);
        free(changed.bytes);
    }
    return count;
}

int main(void) {
    other_files_are_refused_with_advice();
    uint64_t state = 1;
    const int tries = slowed() ? 30 : 1000;
    contents file;
    for (int i = 0; (file = read_case("%d.dpl", i)).bytes; i++) {
        cut_and_changed_files_are_refused(file, 20 + tries / 5, &state);
        // The mutations must get past the checksum, or they test nothing.
        CHECK(mutations_that_classify(file, tries, &state) > tries / 10);
        free(file.bytes);
    }
}
