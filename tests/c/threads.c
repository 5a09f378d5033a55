// The threads that the library starts, seen through a pthread_create that counts and can refuse.

#include "check.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_int requests, running, allowance = INT_MAX;

typedef struct {
    void *(*body)(void *);
    void *argument;
} task;

static void *counted(void *boxed) {
    task work = *(task *)boxed;
    free(boxed);
    void *result = work.body(work.argument);
    running--;
    return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument) {
    int (*real)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_create");
    if (requests++ >= allowance) return EAGAIN;
    task *work = allocate(1, sizeof *work);
    *work = (task){body, argument};
    running++;
    CHECK(real(thread, attributes, counted, work) == 0);
    return 0;
}

static int32_t on_calling_thread(void *caller, const char *stage, double fraction) {
    (void)stage, (void)fraction;
    CHECK(pthread_equal(*(pthread_t *)caller, pthread_self()));
    return 0;
}

// Trains and classifies, and returns the number of threads that were asked for.
static int threads_requested(const dataset *data, size_t threads, const dpl_model *expected) {
    pthread_t caller = pthread_self();
    dpl_options *options = options_with(10, threads);
    OK(dpl_options_set_progress(options, on_calling_thread, &caller));
    requests = 0;
    dpl_model *model = trained(data, options);
    CHECK(running == 0);
    CHECK(recalls(model, data, options));
    CHECK(running == 0);
    CHECK(!expected || same_models(model, expected));
    dpl_free(model);
    dpl_options_free(options);
    return requests;
}

static void keep_to_one_core(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
}

int main(void) {
    dataset small = small_data(), large = large_data();
    dpl_options *serial = options_with(10, 1);
    dpl_model *expected = trained(&large, serial);

    CHECK(threads_requested(&small, 4, NULL) == 0);
    CHECK(threads_requested(&large, 1, expected) == 0);
    CHECK(threads_requested(&large, 4, expected) > 1);

    for (allowance = 0; allowance < 2; allowance++) {
        CHECK(threads_requested(&large, 4, expected) > allowance);
    }

    keep_to_one_core();
    CHECK(threads_requested(&large, 0, expected) == 0);

    dpl_free(expected);
    dpl_options_free(serial);
    free_data(small);
    free_data(large);
}
