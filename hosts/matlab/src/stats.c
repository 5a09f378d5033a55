// Statistics as values: a change gives new bytes and leaves the old ones as they were.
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

mxArray *stats_add(const mxArray *in[]) {
    dpl_matrix x = read_samples(in[1], in[4]);
    check(dpl_stats_add_named(take_stats(in[0], &held.result), &x, int64s(in[2]), length(in[2]),
                              doubles(in[3]), length(in[3]), read_options(in[4])));
    return publish_result();
}

mxArray *stats_merge(const mxArray *in[]) {
    dpl_stats *stats = take_stats(in[0], &held.result);
    check(dpl_stats_merge_named(stats, stats_of(in[1]), read_options(in[2])));
    return publish_result();
}

mxArray *stats_drop(const mxArray *in[]) {
    dpl_stats *stats = take_stats(in[0], &held.result);
    for (size_t i = 0; i < length(in[1]); i++) check(dpl_stats_drop(stats, int64s(in[1])[i]));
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
    check(dpl_stats_merge_classes(stats, int64_at(in[1], 0), int64_at(in[1], 1)));
    return publish_result();
}

mxArray *stats_train(const mxArray *in[]) {
    check(dpl_stats_train(stats_of(in[0]), read_options(in[1]), &held.result.model));
    return publish_result();
}

mxArray *stats_load(const mxArray *in[]) {
    check(dpl_stats_load(utf8(in[0]), &held.result.stats));
    return publish_result();
}

mxArray *stats_save(const mxArray *in[]) {
    check(dpl_stats_save(stats_of(in[0]), utf8(in[1])));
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
