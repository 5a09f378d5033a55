// Threads that share one model, and each ask for one sample's label at a time.
#include "probe.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    const job *job;
    const dpl_model *model;
    pthread_barrier_t *pause;
    size_t calls;
    double *seconds;
} caller;

// Pauses after a tenth of its calls and after all, while the memory is read.
static void *ask(void *argument) {
    const caller *me = argument;
    for (size_t i = 0; i < me->calls; i++) {
        int64_t label;
        dpl_matrix sample = rows(&me->job->x, i % me->job->x.n_samples, 1);
        double start = now();
        check(dpl_predict(me->model, &sample, me->job->options, &label, 1));
        me->seconds[i] = now() - start;
        if (i == me->calls / 10 || i + 1 == me->calls) {
            pthread_barrier_wait(me->pause);
            pthread_barrier_wait(me->pause);
        }
    }
    return NULL;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void crowd(const job *job) {
    dpl_model *model;
    check(dpl_load(job->model, &model));
    size_t count = job->callers, each = job->calls / count, all = count * each;
    if (each < 10) fail("calls", "expected at least 10 for each caller");
    double *seconds = resident_buffer(all * sizeof *seconds);
    caller *callers = resident_buffer(count * sizeof *callers);
    pthread_t *threads = resident_buffer(count * sizeof *threads);
    pthread_barrier_t pause;
    pthread_barrier_init(&pause, NULL, count + 1);

    threads_started = 0;
    for (size_t i = 0; i < count; i++) {
        callers[i] = (caller){job, model, &pause, each, seconds + i * each};
        if (pthread_create(&threads[i], NULL, ask, &callers[i])) fail("a thread", "cannot start");
    }
    for (int late = 0; late < 2; late++) {
        pthread_barrier_wait(&pause);
        report(late ? "late_memory" : "early_memory", resident_memory());
        pthread_barrier_wait(&pause);
    }
    for (size_t i = 0; i < count; i++) pthread_join(threads[i], NULL);
    report("threads", threads_started - count);

    qsort(seconds, all, sizeof *seconds, ascending);
    report("median", seconds[all / 2]);
    report("p99", seconds[all - all / 100 - 1]);
}
