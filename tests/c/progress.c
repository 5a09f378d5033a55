// Every job can be cancelled at the start and end of each of its stages, and while its threads are
// at work. Valgrind shows that cancelling frees everything.

#include "check.h"

typedef struct {
    int milestones, cancel_at, cancelled;
    char stages[256];
} watcher;

static dataset data;
static dpl_model *model;
static dpl_stats *stats;

static int32_t watch(void *user_data, const char *stage, double fraction) {
    watcher *seen = user_data;
    CHECK(!seen->cancelled);
    CHECK(fraction >= 0 && fraction <= 1);
    CHECK(strstr("reading factoring solving searching classifying calibrating loading saving", stage));
    if (!strstr(seen->stages, stage)) strcat(seen->stages, stage);
    // The calls between a start and an end depend on the clock, so they are not counted.
    if (fraction == 0 || fraction == 1) seen->cancelled = ++seen->milestones == seen->cancel_at;
    return seen->cancelled;
}

static dpl_status settle(dpl_status status, dpl_model *made) {
    CHECK((status == DPL_OK) == (made != NULL));
    dpl_free(made);
    return status;
}

static dpl_status train(const dpl_options *options) {
    dpl_model *made;
    dpl_status status = dpl_train(&data.x, data.labels, data.n, options, &made);
    return settle(status, made);
}

static dpl_status tune(const dpl_options *options) {
    dpl_model *made;
    dpl_status status = dpl_tune(&data.x, data.labels, data.n, NULL, 0, NULL, 0, options, &made);
    return settle(status, made);
}

static dpl_status train_from_statistics(const dpl_options *options) {
    dpl_model *made;
    dpl_status status = dpl_stats_train(stats, options, &made);
    return settle(status, made);
}

static dpl_status add(const dpl_options *options) {
    blob before = stats_blob(stats);
    dpl_status status = dpl_stats_add(stats, &data.x, data.labels, data.n, NULL, 0, options);
    CHECK(same_blobs(before, stats_blob(stats)) == (status != DPL_OK));
    return status;
}

static dpl_status save_and_load(const dpl_options *options) {
    dpl_model *made = NULL;
    dpl_stats *loaded = NULL;
    dpl_status status = dpl_stats_save_with(stats, "file", options);
    if (status == DPL_OK) status = dpl_stats_load_with("file", options, &loaded);
    dpl_stats_free(loaded);
    if (status == DPL_OK) status = dpl_save_with(model, "file", options);
    if (status == DPL_OK) status = dpl_load_with("file", options, &made);
    return settle(status, made);
}

static dpl_status predict(const dpl_options *options) {
    int64_t labels[30];
    return dpl_predict(model, &data.x, options, labels, COUNT(labels));
}

static void cancel_everywhere(dpl_status job(const dpl_options *), dpl_options *options,
                              const char *stages) {
    for (int cancel_at = 1;; cancel_at++) {
        watcher seen = {.cancel_at = cancel_at};
        OK(dpl_options_set_progress(options, watch, &seen));
        dpl_status status = job(options);
        if (!seen.cancelled) {
            CHECK(status == DPL_OK && cancel_at > 2 && mentions(seen.stages, stages));
            break;
        }
        FAILS(status, CANCELLED, "cancel");
    }
    OK(dpl_options_set_progress(options, NULL, NULL));
    OK(job(options));
}

// This callback sleeps for longer than the interval between reports, so that none is skipped.
static int32_t cancel_part_way(void *user_data, const char *stage, double fraction) {
    watcher *seen = user_data;
    if (strcmp(stage, seen->stages) || fraction == 1) return 0;
    usleep(60000);
    return ++seen->milestones == seen->cancel_at;
}

static void cancel_among_threads(const char *stage) {
    dataset large = large_data();
    dpl_options *options = options_with(4, 2);
    for (int cancel_at = 2; cancel_at <= 3; cancel_at++) {
        watcher seen = {.cancel_at = cancel_at};
        strcpy(seen.stages, stage);
        dpl_model *made;
        OK(dpl_options_set_progress(options, cancel_part_way, &seen));
        dpl_status status = dpl_train(&large.x, large.labels, large.n, options, &made);
        settle(status, made);
        // The other thread may finish the stage while the callback sleeps in its second call.
        CHECK(seen.milestones >= 2);
        CHECK(status == (seen.milestones == cancel_at ? DPL_ERROR_CANCELLED : DPL_OK));
    }
    dpl_options_free(options);
    free_data(large);
}

int main(void) {
    cancel_among_threads("searching");
    cancel_among_threads("reading");
    if (!slowed()) cancel_among_threads("solving");

    data = small_data();
    model = trained(&data, NULL);
    stats = summarised(&data, NULL);
    dpl_options *options = options_with(2, 0);

    cancel_everywhere(train, options, "searching|reading|factoring|solving");
    cancel_everywhere(predict, options, "classifying");
    cancel_everywhere(add, options, "reading");
    cancel_everywhere(save_and_load, options, "saving|loading");
    cancel_everywhere(train_from_statistics, options, "factoring|solving");

    OK(dpl_options_set_solver(options, DPL_SOLVER_PAPER));
    cancel_everywhere(train, options, "solving");

    OK(dpl_options_set_solver(options, DPL_SOLVER_OPTIMAL));
    OK(dpl_options_set_kernel(options, DPL_KERNEL_RBF));
    cancel_everywhere(train, options, "solving");

    OK(dpl_options_set_folds(options, 2));
    OK(dpl_options_set_width(options, 1));
    OK(dpl_options_set_gamma(options, 1e-4));
    cancel_everywhere(tune, options, "searching|solving");

    dpl_options_free(options);
    dpl_stats_free(stats);
    dpl_free(model);
    free_data(data);
}
