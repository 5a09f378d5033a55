// The jobs. Each reports its seconds.
#include "probe.h"

#include <math.h>

// The fastest of several calls.
void train(const job *job) {
    double best = INFINITY;
    for (size_t call = 0; call < job->calls; call++) {
        dpl_model *model;
        double start = now();
        check(dpl_train(&job->x, job->labels, job->x.n_samples, job->options, &model));
        best = fmin(best, now() - start);
        dpl_free(model);
    }
    report("seconds", best);
}

// The mean time for one sample's label, in the fastest of several passes.
void single(const job *job) {
    dpl_model *model;
    check(dpl_load(job->model, &model));
    double best = INFINITY;
    for (size_t call = 0; call < job->calls; call++) {
        double start = now();
        for (size_t i = 0; i < job->x.n_samples; i++) {
            int64_t label;
            dpl_matrix sample = rows(&job->x, i, 1);
            check(dpl_predict(model, &sample, job->options, &label, 1));
        }
        best = fmin(best, now() - start);
    }
    report("seconds", best / job->x.n_samples);
}

// Adds the samples to a stream in batches, `passes` times over, and then trains.
void stream(const job *job) {
    dpl_stats *stats;
    double start = now();
    check(dpl_options_set_keep_bytes(job->options, 0));
    check(dpl_stats_new(job->options, &stats));
    for (size_t pass = 0; pass < job->passes; pass++) {
        for (size_t first = 0; first < job->x.n_samples; first += job->batch) {
            dpl_matrix batch = rows(&job->x, first, job->batch);
            check(dpl_stats_add(stats, &batch, job->labels + first, batch.n_samples, NULL, 0,
                                job->options));
        }
    }
    double added = now();

    dpl_model *model;
    check(dpl_stats_train(stats, job->options, &model));
    report("train_seconds", now() - added);
    report("seconds", added - start);
    report("peak", peak_memory());
}
