// A host that traps floating-point exceptions, rounds upward and flushes to zero.

#include "check.h"

#include <fenv.h>
#include <math.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum { TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW };

// All that shapes this thread's arithmetic, and the flags that it has raised.
static long environment(void) {
#ifdef __SSE2__
    return _mm_getcsr();
#else
    return fegetround() | fetestexcept(FE_ALL_EXCEPT);
#endif
}

static int32_t expect_the_hosts(void *expected, const char *stage, double fraction) {
    (void)stage, (void)fraction;
    CHECK(environment() == *(long *)expected);
    // A call from inside a callback must leave both the host and the outer call as they were.
    FAILS(dpl_options_set_tau(NULL, NAN), ARGUMENT, "NULL");
    return 0;
}

static dpl_model *tuned(const dataset *data, const dpl_options *options) {
    dpl_model *model;
    OK(dpl_tune(&data->x, data->labels, data->n, NULL, 0, NULL, 0, options, &model));
    return model;
}

int main(void) {
    dataset data = make_data(600, 40, 4);
    dpl_options *options = options_with(4, 2);
    dpl_model *plain = trained(&data, options), *searched = tuned(&data, options), *loaded;
    blob file = model_blob(searched);

    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(TRAPS);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    long before = environment();
    OK(dpl_options_set_progress(options, expect_the_hosts, &before));
    CHECK(same_models(trained(&data, options), plain));
    CHECK(same_models(tuned(&data, options), searched));
    OK(dpl_load_buffer(file.bytes, file.size, &loaded));
    CHECK(recalls(loaded, &data, options));
    FAILS(dpl_options_set_tau(options, NAN), SETTING, "NaN");
    CHECK(environment() == before);
}
