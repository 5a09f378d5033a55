// Time and memory of whole calls. "growth" is the peak beyond what was resident before them.
#include "probe.h"

#include <math.h>

static void report_cost(double seconds, double memory_before) {
    double peak = peak_memory();
    report("seconds", seconds);
    report("peak", peak);
    report("growth", peak - memory_before);
}

static void keep(const job *job, const dpl_model *model) {
    size_t bytes;
    check(dpl_save_buffer(model, NULL, 0, &bytes));
    report("model_bytes", bytes);
    double rounds, start = now();
    if (job->model) check(dpl_save(model, job->model));
    report("save_seconds", now() - start);
    check(dpl_model_value(model, DPL_KEY_ROUNDS, &rounds));
    report("rounds", rounds);
}

void train(const job *job) {
    dpl_model *model = NULL;
    double best = INFINITY, before = resident_memory();
    for (size_t call = 0; call < job->calls; call++) {
        dpl_free(model);
        double start = now();
        check(dpl_train(&job->x, job->labels, job->x.n_samples, job->options, &model));
        best = fmin(best, now() - start);
    }
    report_cost(best, before);
    keep(job, model);
}

void load(const job *job) {
    dpl_model *model;
    double before = resident_memory(), start = now();
    check(dpl_load(job->model, &model));
    report_cost(now() - start, before);
}

void classify(const job *job) {
    dpl_model *model;
    check(dpl_load(job->model, &model));
    int64_t *labels = resident_buffer(job->x.n_samples * sizeof *labels);
    double best = INFINITY, before = resident_memory();
    for (size_t call = 0; call < job->calls; call++) {
        double start = now();
        check(dpl_predict(model, &job->x, job->options, labels, job->x.n_samples));
        best = fmin(best, now() - start);
    }
    report_cost(best, before);
}

// Deals batches out to `shards` streams, `passes` times over, then merges them and trains.
void stream(const job *job) {
    dpl_stats **stats = resident_buffer(job->shards * sizeof *stats);
    double before = resident_memory(), start = now();
    check(dpl_options_set_keep_bytes(job->options, 0));
    for (size_t i = 0; i < job->shards; i++) check(dpl_stats_new(job->options, &stats[i]));
    for (size_t pass = 0; pass < job->passes; pass++) {
        for (size_t first = 0; first < job->x.n_samples; first += job->batch) {
            dpl_matrix batch = rows(&job->x, first, job->batch);
            check(dpl_stats_add(stats[first / job->batch % job->shards], &batch,
                                job->labels + first, batch.n_samples, NULL, 0, job->options));
        }
    }
    for (size_t i = 1; i < job->shards; i++)
        check(dpl_stats_merge(stats[0], stats[i], job->options));
    double added = now();

    dpl_model *model;
    check(dpl_stats_train(stats[0], job->options, &model));
    report("train_seconds", now() - added);
    report_cost(added - start, before);
    size_t bytes;
    check(dpl_stats_save_buffer(stats[0], NULL, 0, &bytes));
    report("stats_bytes", bytes);
    keep(job, model);
}
