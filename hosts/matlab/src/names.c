// What models and statistics alike say of their classes and features.
#include <stdlib.h>

#include "host.h"

static const char *class_name(handle_view of, int64_t label) {
    const char *name;
    check(of.model ? dpl_model_name(of.model, label, &name)
                   : dpl_stats_name(of.stats, label, &name));
    return name;
}

static const char *feature_name(handle_view of, size_t index) {
    const char *name;
    check(of.model ? dpl_model_feature_name(of.model, index, &name)
                   : dpl_stats_feature_name(of.stats, index, &name));
    return name;
}

static mxArray *class_names(handle_view of, const mxArray *labels) {
    mxArray *out = mxCreateCellMatrix(length(labels), 1);
    for (size_t k = 0; k < length(labels); k++)
        mxSetCell(out, k, new_text(class_name(of, int64s(labels)[k])));
    return out;
}

static mxArray *feature_names(handle_view of, size_t p) {
    size_t unnamed = 0;
    while (unnamed < p && !*feature_name(of, unnamed)) unnamed++;
    mxArray *out = mxCreateCellMatrix(1, unnamed < p ? p : 0);
    for (size_t j = 0; j < length(out); j++) mxSetCell(out, j, new_text(feature_name(of, j)));
    return out;
}

// A new struct. The names are not read from the legend, since jsondecode rounds large labels.
mxArray *describe_names(handle_view of) {
    size_t p, n_classes;
    const char *legend;
    check(of.model ? dpl_model_shape(of.model, &p, &n_classes, NULL)
                   : dpl_stats_shape(of.stats, &p, &n_classes));
    check(of.model ? dpl_model_legend(of.model, &legend) : dpl_stats_legend(of.stats, &legend));
    mxArray *out = new_struct(), *labels = new_matrix(n_classes, 1, mxINT64_CLASS);
    check(of.model ? dpl_model_labels(of.model, mxGetData(labels), n_classes)
                   : dpl_stats_labels(of.stats, mxGetData(labels), n_classes));
    put(out, "names", class_names(of, labels));
    put(out, "labels", labels);
    put(out, "legend", new_text(legend));
    put(out, "features", mxCreateDoubleScalar((double)p));
    put(out, "feature_names", feature_names(of, p));
    return out;
}

// The label that goes by this text, or []. It finds one that has only a name or landmarks left.
mxArray *stats_find(const mxArray *in[]) {
    const dpl_stats *stats = stats_of(in[0]);
    const char *text = utf8(in[1]), *name;
    char *end;
    int64_t label = strtoll(text, &end, 10);
    bool found = dpl_stats_label(stats, text, &label) == DPL_OK ||
                 (*text && !*end && dpl_stats_name(stats, label, &name) == DPL_OK && !*name);
    mxArray *out = new_matrix(found, found, mxINT64_CLASS);
    if (found) *(int64_t *)mxGetData(out) = label;
    return out;
}
