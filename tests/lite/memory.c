// libdpl_lite uses a borrowed model in place, keeps to the memory that docs/lite.md states, and
// survives the failure of any allocation. The linker sends its allocations through this file.

#include "../c/check.h"
#include "cases.h"

#include <limits.h>
#include <malloc.h>
#include <sys/mman.h>

void *__real_malloc(size_t size);
void __real_free(void *block);

static size_t held, peak;
static long until_failure = -1;

void *__wrap_malloc(size_t size) {
    if (until_failure-- == 0) return NULL;
    void *block = __real_malloc(size);
    held += malloc_usable_size(block);
    if (held > peak) peak = held;
    return block;
}

void *__wrap_calloc(size_t count, size_t size) {
    void *block = __wrap_malloc(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void __wrap_free(void *block) {
    held -= malloc_usable_size(block);
    __real_free(block);
}

static dpl_status classify(const dpl_model *model, size_t p) {
    const dpl_matrix x = {&(double){1}, 2, p, 0, 0, DPL_F64};
    int64_t labels[4];
    double residuals[128];
    dpl_status status = dpl_predict(model, &x, NULL, labels, 2);
    if (!status) status = dpl_residuals(model, &x, NULL, residuals, COUNT(residuals));
    return status ? status : dpl_decide(model, &x, NULL, 1, labels, NULL, 4, NULL, 0);
}

static void memory_is_as_stated(contents file) {
    // Read-only, and at an odd address.
    uint8_t *flash = mmap(NULL, file.size + 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(flash != MAP_FAILED);
    memcpy(flash + 1, file.bytes, file.size);
    CHECK(mprotect(flash, file.size + 1, PROT_READ) == 0);

    uint64_t header;
    size_t p, classes, codes, d, before = peak = held;
    memcpy(&header, file.bytes, sizeof header);
    const char *filters = memmem(file.bytes, file.size, "\"filters\"", 9);
    CHECK(filters && sscanf(strstr(filters, "\"shape\""), "\"shape\":[%zu,%zu,%zu", &classes, &codes, &d) == 3);

    dpl_model *model;
    OK(dpl_borrow_buffer(flash + 1, file.size, &model));
    OK(dpl_model_shape(model, &p, NULL, NULL));
    const size_t handle = 1500 + 32 * p + 20 * d + 8 * classes;
    CHECK(held - before <= handle && peak - before <= handle + 8 * p + 2 * header);

    before = peak = held;
    OK(classify(model, p));
    CHECK(held == before && peak - before <= 1500 + 16 * (p + d + classes) + 64 * codes);
    dpl_free(model);
    CHECK(munmap(flash, file.size + 1) == 0);
}

static void any_allocation_may_fail(contents file) {
    const size_t before = held;
    dpl_status status = DPL_ERROR_MEMORY;
    long failing = 0;
    for (; status == DPL_ERROR_MEMORY; failing++) {
        dpl_model *model;
        size_t p;
        until_failure = failing;
        status = dpl_load_buffer(file.bytes, file.size, &model);
        if (!status) status = dpl_model_shape(model, &p, NULL, NULL);
        if (!status) status = classify(model, p);
        dpl_free(model);
        CHECK(held == before && (status == DPL_OK) == (until_failure >= 0));
    }
    CHECK(status == DPL_OK && failing > 5);
    until_failure = -1;
}

static dpl_status train(dataset data, size_t *size) {
    dpl_model *model;
    dpl_status status = dpl_train(&data.x, data.labels, data.k > 1 ? data.n : 0, NULL, &model);
    if (!status) OK(dpl_save_buffer(model, NULL, 0, size));
    dpl_free(model);
    return status;
}

static void training_takes_the_memory_stated(size_t n, size_t p, size_t classes) {
    const dataset data = make_data(n, p, classes);
    size_t size, before = peak = held;
    OK(train(data, &size));
    CHECK(held == before && peak - before <= size + 4000 + 32 * n * n + 250 * n + 80 * p);
    free_data(data);
}

static void any_allocation_may_fail_in_training(size_t n, size_t classes) {
    const dataset data = make_data(n, classes + 1, classes);
    size_t size, before = held;
    until_failure = LONG_MAX;
    OK(train(data, &size));
    // Every candidate takes the same steps, so in the middle of the search only some need to fail.
    const long count = LONG_MAX - until_failure;
    for (long failing = 0; failing < count; failing += failing < 600 || failing > count - 2500 ? 1 : 97) {
        until_failure = failing;
        CHECK(train(data, &size) == DPL_ERROR_MEMORY && held == before);
    }
    until_failure = -1;
    free_data(data);
}

int main(void) {
    const size_t shapes[][3] = {{45, 133, 9}, {100, 3, 2}, {60, 40, 30}, {8, 2000, 2}, {90, 5, 1}, {30, 900, 1}};
    for (size_t i = 0; i < COUNT(shapes); i++) training_takes_the_memory_stated(shapes[i][0], shapes[i][1], shapes[i][2]);
    any_allocation_may_fail_in_training(7, 2);
    any_allocation_may_fail_in_training(18, 9);
    any_allocation_may_fail_in_training(8, 1);

    contents file;
    int i = 0;
    for (; (file = read_case("%d.dpl", i)).bytes; i++) {
        memory_is_as_stated(file);
        any_allocation_may_fail(file);
        free(file.bytes);
    }
    CHECK(i > 0);
}
