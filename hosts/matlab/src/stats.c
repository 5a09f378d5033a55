// Galleries. They are values: a change returns new bytes, and leaves the old ones as they were.
#include "host.h"

mxArray *stats_new(const mxArray *in[]) {
    check(dpl_stats_new(read_options(in[0]), &held.result.stats));
    return publish_result();
}

mxArray *stats_like(const mxArray *in[]) {
    check(dpl_model_options(model_of(in[0]), &held.options));
    check(dpl_stats_new(held.options, &held.result.stats));
    return publish_result();
}

mxArray *stats_empty(const mxArray *in[]) {
    check(dpl_stats_empty_copy(stats_of(in[0]), &held.result.stats));
    return publish_result();
}

// The cell that grown_stats.m reads: the new bytes, and a warning if the gallery became a stream.
static mxArray *publish_grown(void) {
    const char *warning;
    check(dpl_stats_warning(held.result.stats, &warning));
    mxArray *out = mxCreateCellMatrix(1, 2);
    mxSetCell(out, 1, new_text(warning));
    mxSetCell(out, 0, publish_result());
    return out;
}

mxArray *stats_add(const mxArray *in[]) {
    dpl_matrix x = read_samples(in[1], in[4]);
    const dpl_options *options = read_options(in[4]);
    label_list y = read_labels(in[2]);
    check(dpl_stats_add_named(take_stats(in[0], &held.result), &x, y.labels, y.n, doubles(in[3]),
                              length(in[3]), options));
    return publish_grown();
}

mxArray *stats_merge(const mxArray *in[]) {
    dpl_stats *stats = take_stats(in[0], &held.result);
    check(dpl_stats_merge_named(stats, stats_of(in[1]), read_options(in[2])));
    return publish_grown();
}

mxArray *stats_drop(const mxArray *in[]) {
    dpl_stats *stats = take_stats(in[0], &held.result);
    check(dpl_stats_drop_with(stats, int64s(in[1]), length(in[1]), read_options(in[2])));
    return publish_result();
}

mxArray *stats_remove(const mxArray *in[]) {
    dpl_matrix x = read_samples(in[1], in[4]);
    check(dpl_stats_remove(take_stats(in[0], &held.result), &x, int64s(in[2]), length(in[2]),
                           doubles(in[3]), length(in[3]), read_options(in[4])));
    return publish_result();
}

mxArray *stats_rename(const mxArray *in[]) {
    check(dpl_stats_set_name(take_stats(in[0], &held.result), int64_at(in[1], 0), utf8(in[2])));
    return publish_result();
}

mxArray *stats_merge_classes(const mxArray *in[]) {
    dpl_stats *stats = take_stats(in[0], &held.result);
    check(dpl_stats_merge_classes_with(stats, int64_at(in[1], 0), int64_at(in[1], 1),
                                       read_options(in[2])));
    return publish_result();
}

mxArray *stats_tune(const mxArray *in[]) {
    check(dpl_stats_tune(stats_of(in[0]), read_search_options(in[1]), &held.result.model));
    return publish_result();
}

mxArray *stats_train(const mxArray *in[]) {
    check(dpl_stats_train(stats_of(in[0]), read_options(in[1]), &held.result.model));
    return publish_result();
}

mxArray *stats_load(const mxArray *in[]) {
    check(dpl_stats_load_with(utf8(in[0]), read_options(in[1]), &held.result.stats));
    return publish_result();
}

mxArray *stats_save(const mxArray *in[]) {
    check(dpl_stats_save_with(stats_of(in[0]), utf8(in[1]), read_options(in[2])));
    return NULL;
}

mxArray *stats_describe(const mxArray *in[]) {
    const dpl_stats *stats = stats_of(in[0]);
    size_t n_classes;
    check(dpl_stats_shape(stats, NULL, &n_classes));
    mxArray *out = describe_names((handle_view){.stats = stats});
    mxArray *weights = new_matrix(n_classes, 1, mxDOUBLE_CLASS);
    check(dpl_stats_weights(stats, mxGetData(weights), n_classes));
    put(out, "weights", weights);
    return out;
}

// A class's samples, with a column for each.
mxArray *stats_samples(const mxArray *in[]) {
    const dpl_stats *stats = stats_of(in[0]);
    size_t p, count;
    check(dpl_stats_shape(stats, &p, NULL));
    check(dpl_stats_samples(stats, int64_at(in[1], 0), NULL, 0, &count));
    mxArray *out = new_matrix(p, count, mxDOUBLE_CLASS);
    check(dpl_stats_samples(stats, int64_at(in[1], 0), mxGetData(out), length(out), &count));
    return out;
}

// A column for each sample: the positions of its k nearest, counted from 1, and then the distances.
mxArray *stats_nearest(const mxArray *in[]) {
    dpl_matrix x = read_samples(in[1], in[2]);
    size_t k = (size_t)mxGetScalar(in[4]), n = k * x.n_samples;
    size_t *positions = mxMalloc((n + 1) * sizeof *positions);
    double *distances = mxMalloc((n + 1) * sizeof *distances);
    check(dpl_stats_nearest(stats_of(in[0]), &x, int64_at(in[3], 0), read_options(in[2]), k,
                            positions, distances, n));
    mxArray *out = new_matrix(2 * k, x.n_samples, mxDOUBLE_CLASS);
    double *both = mxGetData(out);
    for (size_t i = 0; i < n; i++) {
        size_t at = i / k * 2 * k + i % k;
        both[at] = (double)positions[i] + 1;
        both[at + k] = distances[i];
    }
    return out;
}
