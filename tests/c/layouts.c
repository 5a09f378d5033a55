// The same samples give the same model from any type and layout, in memory that is read-only and
// fenced on both sides by pages that cannot even be read.

#include "check.h"

#include <sys/mman.h>

enum { N = 256, P = 16 };

static size_t whole_pages(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

static const char *sealed(const void *values, size_t size) {
    size_t fence = whole_pages(1), inner = whole_pages(size);
    char *start = mmap(NULL, inner + 2 * fence, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED);
    CHECK(mprotect(start + fence, inner, PROT_READ | PROT_WRITE) == 0);
    const char *copy = memcpy(start + fence + inner - size, values, size);
    CHECK(mprotect(start + fence, inner, PROT_READ) == 0);
    return copy;
}

static dpl_matrix laid_out(const dataset *data, int32_t dtype, ptrdiff_t down, ptrdiff_t across) {
    static union {
        double f64[N * P];
        float f32[N * P];
        uint8_t u8[N * P];
        int16_t i16[N * P];
        uint16_t u16[N * P];
        int32_t i32[N * P];
        int8_t i8[N * P];
    } store;
    ptrdiff_t first = (down < 0 ? -down * (N - 1) : 0) + (across < 0 ? -across * (P - 1) : 0);
    for (ptrdiff_t i = 0; i < N; i++) {
        for (ptrdiff_t j = 0; j < P; j++) {
            ptrdiff_t at = first + i * down + j * across;
            double value = data->values[i * P + j];
            if (dtype == DPL_F64) store.f64[at] = value;
            if (dtype == DPL_F32) store.f32[at] = (float)value;
            if (dtype == DPL_U8) store.u8[at] = (uint8_t)value;
            if (dtype == DPL_U16) store.u16[at] = (uint16_t)(400 * value);
            // Neither a sample's length nor its sign matters to a linear model.
            if (dtype == DPL_I16) store.i16[at] = (int16_t)(-200 * value);
            if (dtype == DPL_I32) store.i32[at] = (int32_t)(-10000000 * value);
            if (dtype == DPL_I8) store.i8[at] = (int8_t)-value;
        }
    }
    size_t size = (size_t[]){8, 4, 1, 2, 2, 4, 1}[dtype - DPL_F64];
    return (dpl_matrix){sealed(&store, N * P * size) + first * size, N, P, down, across, dtype};
}

int main(void) {
    static const ptrdiff_t strides[][2] = {{P, 1}, {1, N}, {-P, 1}, {-1, -N}};
    static double expected[N * 4], actual[N * 4];
    dataset data = make_data(N, P, 4);
    for (size_t i = 0; i < N * P; i++) data.values[i] = round(15 + 100 * data.values[i]);
    dpl_options *options = options_with(3, 0);
    dpl_model *reference = trained(&data, options);
    OK(dpl_residuals(reference, &data.x, NULL, expected, COUNT(expected)));

    dataset view = data;
    view.labels = (int64_t *)sealed(data.labels, N * sizeof(int64_t));
    for (int32_t dtype = DPL_F64; dtype <= DPL_I8; dtype++) {
        for (size_t s = 0; s < COUNT(strides); s++) {
            view.x = laid_out(&data, dtype, strides[s][0], strides[s][1]);
            dpl_model *model = trained(&view, options);
            CHECK(recalls(model, &view, NULL));
            OK(dpl_residuals(model, &view.x, NULL, actual, COUNT(actual)));
            for (size_t i = 0; i < COUNT(actual); i++) CHECK(fabs(actual[i] - expected[i]) < 1e-9);
            dpl_free(model);
        }
    }

    blob file = model_blob(reference);
    dpl_model *loaded;
    OK(dpl_load_buffer((const uint8_t *)sealed(file.bytes, file.size), file.size, &loaded));
    CHECK(same_models(loaded, reference));

    dpl_free(loaded);
    dpl_free(reference);
    dpl_options_free(options);
    free(file.bytes);
    free_data(data);
}
