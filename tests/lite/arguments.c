// Any layout of the samples gives the same answers, and bad arguments are refused. This is linked
// against libdpl too, so both libraries must return the same statuses.

#include "../c/check.h"
#include "cases.h"

#include <fenv.h>
#include <pthread.h>

// Case 0 is a calibrated model of the digits, and case 1 is not calibrated.
enum { N = 5, P = 64, K = 10 };

static dpl_model *model;
static double values[N][P], expected[N * K];
static const dpl_matrix rows = {values, N, P, P, 1, DPL_F64};

static dpl_model *loaded(int number) {
    contents file = read_case("%d.dpl", number);
    dpl_model *out;
    OK(dpl_load_buffer(file.bytes, file.size, &out));
    memset(file.bytes, 0, file.size); // The model must have its own copy.
    free(file.bytes);
    return out;
}

static int gives_the_expected(dpl_matrix x) {
    double residuals[N * K];
    OK(dpl_residuals(model, &x, NULL, residuals, COUNT(residuals)));
    return !memcmp(residuals, expected, sizeof expected);
}

// Stores the samples by columns and backwards, so that both strides are negative.
#define CHECK_TYPE(type, dtype)                                                                \
    do {                                                                                       \
        type stored[N * P];                                                                    \
        for (int i = 0; i < N * P; i++) stored[N * P - 1 - i] = (type)values[i % N][i / N];    \
        CHECK(gives_the_expected((dpl_matrix){&stored[N * P - 1], N, P, -1, -N, dtype}));      \
    } while (0)

static void every_type_and_layout_is_read(void) {
    CHECK_TYPE(double, DPL_F64);
    CHECK_TYPE(float, DPL_F32);
    CHECK_TYPE(uint8_t, DPL_U8);
    CHECK_TYPE(uint16_t, DPL_U16);
    for (int i = 0; i < N; i++) values[i][3] = -7;
    OK(dpl_residuals(model, &rows, NULL, expected, COUNT(expected)));
    CHECK_TYPE(int8_t, DPL_I8);
    CHECK_TYPE(int16_t, DPL_I16);
    CHECK_TYPE(int32_t, DPL_I32);
}

static void a_batch_is_its_samples_in_turn(void) {
    int64_t best[N], labels[N * 3], own[3];
    double chances[N * 3], familiarity[N], own_chances[3], own_familiarity;
    OK(dpl_predict(model, &rows, NULL, best, N));
    OK(dpl_decide(model, &rows, NULL, 3, labels, chances, N * 3, familiarity, N));
    for (int i = 0; i < N; i++) {
        const dpl_matrix one = {values[i], 1, P, 0, 1, DPL_F64};
        OK(dpl_decide(model, &one, NULL, 3, own, own_chances, 3, &own_familiarity, 1));
        CHECK(best[i] == own[0] && !memcmp(own, &labels[3 * i], sizeof own));
        CHECK(own_chances[2] == chances[3 * i + 2] && own_familiarity == familiarity[i]);
    }
    OK(dpl_predict(model, &(dpl_matrix){NULL, 0, P, P, 1, DPL_F64}, NULL, NULL, 0));
}

static void bad_arguments_are_named_and_nothing_is_written(void) {
    int64_t labels[N * K] = {0};
    double out[N * K] = {0};
    const char *name;
    dpl_model *plain = loaded(1), *handle = model;
#define WITH(...) dpl_predict(model, &(dpl_matrix){__VA_ARGS__}, NULL, labels, N)
    FAILS(WITH(values, N, P, P, 1, 8), ARGUMENT, "dtype");
    FAILS(WITH(NULL, N, P, P, 1, DPL_F64), ARGUMENT, "x.data|NULL");
    FAILS(WITH((char *)values + 1, 1, P, P, 1, DPL_F64), ARGUMENT, "x.data|aligned");
    FAILS(WITH(values, N, P, PTRDIFF_MAX / 2, 1, DPL_F64), ARGUMENT, "overflows");
    FAILS(WITH(values, N, P - 1, P, 1, DPL_F64), DATA, "features");
    FAILS(dpl_predict(NULL, &rows, NULL, labels, N), ARGUMENT, "model|NULL");
    FAILS(dpl_predict(model, NULL, NULL, labels, N), ARGUMENT, "x|NULL");
    FAILS(dpl_predict(model, &rows, NULL, NULL, N), ARGUMENT, "labels|NULL");
    FAILS(dpl_predict(model, &rows, NULL, labels, N - 1), ARGUMENT, "labels");
    FAILS(dpl_residuals(model, &rows, NULL, out, N * K - 1), ARGUMENT, "out");
    FAILS(dpl_decide(model, &rows, NULL, 0, labels, NULL, N, NULL, 0), ARGUMENT, "k |classes");
    FAILS(dpl_decide(model, &rows, NULL, K + 1, labels, NULL, N, NULL, 0), ARGUMENT, "k |classes");
    FAILS(dpl_decide(model, &rows, NULL, 2, labels, out, N, NULL, 0), ARGUMENT, "labels");
    FAILS(dpl_decide(model, &rows, NULL, 1, labels, NULL, N, out, 1), ARGUMENT, "familiarity");
    FAILS(dpl_decide(plain, &rows, NULL, 1, labels, out, N, NULL, 0), UNSUPPORTED, "calibrat");
    FAILS(dpl_decide(plain, &rows, NULL, 1, labels, NULL, N, out, N), UNSUPPORTED, "calibrat");
    FAILS(dpl_model_labels(model, labels, K - 1), ARGUMENT, "out");
    FAILS(dpl_model_name(model, 77, &name), DATA, "no class");
    FAILS(dpl_model_name(model, 3, NULL), ARGUMENT, "name|NULL");
    FAILS(dpl_model_feature_name(model, P, &name), ARGUMENT, "index|features");
    FAILS(dpl_model_feature_name(model, 0, NULL), ARGUMENT, "name|NULL");
    FAILS(dpl_borrow_buffer(NULL, 9, &handle), ARGUMENT, "bytes|NULL");
    FAILS(dpl_load_buffer(NULL, 0, NULL), ARGUMENT, "model|NULL");
    CHECK(handle == NULL);

    values[N - 1][9] = NAN;
    FAILS(dpl_predict(model, &rows, NULL, labels, N), DATA, "");
    FAILS(dpl_decide(model, &rows, NULL, 1, labels, out, N, NULL, 0), DATA, "");
    values[N - 1][9] = 0;
    for (size_t i = 0; i < COUNT(out); i++) CHECK(labels[i] == 0 && out[i] == 0);
    dpl_free(plain);
    dpl_free(NULL);
}

static void a_saved_model_opens_again(void) {
    blob file = model_blob(model);
    size_t size;
    FAILS(dpl_save_buffer(model, file.bytes, file.size - 1, &size), ARGUMENT, "out");
    FAILS(dpl_save_buffer(model, NULL, file.size, &size), ARGUMENT, "out|NULL");
    FAILS(dpl_save_buffer(model, file.bytes, file.size, NULL), ARGUMENT, "size|NULL");
    dpl_free(model);
    OK(dpl_load_buffer(file.bytes, file.size, &model));
    CHECK(gives_the_expected(rows));
    free(file.bytes);
}

static void bad_training_is_refused(void) {
    const int64_t labels[N] = {4, 4, 4, 5, 5};
    dpl_model *handle = model;
    FAILS(dpl_train(NULL, labels, N, NULL, &handle), ARGUMENT, "x|NULL");
    CHECK(handle == NULL);
    FAILS(dpl_train(&rows, NULL, N, NULL, &handle), ARGUMENT, "labels|NULL");
    FAILS(dpl_train(&rows, labels, N, NULL, NULL), ARGUMENT, "model|NULL");
    FAILS(dpl_train(&rows, labels, N - 1, NULL, &handle), DATA, "labels");
    FAILS(dpl_train(&(dpl_matrix){values, 3, P, P, 1, DPL_F64}, labels, 3, NULL, &handle), DATA, "class");
    values[2][9] = INFINITY;
    FAILS(dpl_train(&rows, labels, N, NULL, &handle), DATA, "");
    values[2][9] = 0;
}

static void *classify_and_fail(void *unused) {
    CHECK(!*dpl_last_error() && gives_the_expected(rows));
    FAILS(dpl_model_labels(model, NULL, K), ARGUMENT, "out|NULL");
    return unused;
}

static void threads_share_a_model_but_not_their_errors(void) {
    pthread_t threads[4];
    FAILS(dpl_model_shape(NULL, NULL, NULL, NULL), ARGUMENT, "model");
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, classify_and_fail, NULL) == 0);
    for (size_t i = 0; i < COUNT(threads); i++) CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(mentions(dpl_last_error(), "model"));
}

static void the_callers_rounding_is_neither_used_nor_changed(void) {
    CHECK(fesetround(FE_UPWARD) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0);
    CHECK(gives_the_expected(rows));
    CHECK(fegetround() == FE_UPWARD && !fetestexcept(FE_ALL_EXCEPT) && fesetround(FE_TONEAREST) == 0);
}

int main(void) {
    model = loaded(0);
    uint64_t state = 1;
    for (int i = 0; i < N * P; i++) values[i / P][i % P] = (int)(8 + 16 * uniform(&state));
    OK(dpl_residuals(model, &rows, NULL, expected, COUNT(expected)));

    every_type_and_layout_is_read();
    a_batch_is_its_samples_in_turn();
    threads_share_a_model_but_not_their_errors();
    the_callers_rounding_is_neither_used_nor_changed();
    a_saved_model_opens_again();
    bad_arguments_are_named_and_nothing_is_written();
    bad_training_is_refused();
    dpl_free(model);
}
