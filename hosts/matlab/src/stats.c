// Statistics as values: a change gives new bytes and leaves the old ones as they were.
#include "host.h"

mxArray *stats_new(const mxArray *in[]) {
    check(dpl_stats_new(read_options(in[0]), &held.result.stats));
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
    size_t n_features, n_classes;
    const char *legend;
    check(dpl_stats_shape(stats, &n_features, &n_classes));
    check(dpl_stats_legend(stats, &legend));
    mxArray *labels = new_matrix(n_classes, 1, mxINT64_CLASS);
    mxArray *weights = new_matrix(n_classes, 1, mxDOUBLE_CLASS);
    check(dpl_stats_labels(stats, mxGetData(labels), n_classes));
    check(dpl_stats_weights(stats, mxGetData(weights), n_classes));

    mxArray *out = new_struct();
    put(out, "labels", labels);
    put(out, "legend", new_text(legend));
    put(out, "weights", weights);
    put(out, "features", mxCreateDoubleScalar((double)n_features));
    return out;
}
