// Labels and feature names. The library keeps the table that says which of the user's values each
// int64 label stands for, and the values cross in both directions as text.
#include "host.h"

// The int64 label of each sample, from the struct that encode_labels.m makes. Their table goes into
// held.options, so call read_options first. An int64 array is taken as the labels themselves.
label_list read_labels(const mxArray *given) {
    if (!mxIsStruct(given)) return (label_list){int64s(given), length(given)};
    const mxArray *values = mxGetField(given, 0, "values"), *index = mxGetField(given, 0, "index");
    const mxArray *recall = mxGetField(given, 0, "recall");  // A position in values, and a fraction.
    const char **texts = utf8_list(values);
    size_t n_values = length(values), n = length(index);
    int64_t *of_value = mxCalloc(n_values + 1, sizeof *of_value);
    const char *type = utf8(mxGetField(given, 0, "type"));
    check(dpl_options_encode_labels(held.options, type, texts, n_values, of_value, n_values));
    if (recall) {
        const double *asked = doubles(recall);
        check(dpl_options_set_recall(held.options, of_value[(size_t)asked[0] - 1], asked[1]));
    }
    const int64_t *position = int64s(index);
    int64_t *labels = mxCalloc(n + 1, sizeof *labels);
    for (size_t i = 0; i < n; i++) labels[i] = of_value[position[i] - 1];
    return (label_list){labels, n};
}

// The label of the class that each text stands for. The result stops short at the first text that
// is no class, which find_labels.m then reports.
mxArray *find_labels(const mxArray *in[]) {
    const dpl_model *model = mxIsLogicalScalarTrue(in[1]) ? model_of(in[0]) : NULL;
    const dpl_stats *stats = model ? NULL : stats_of(in[0]);
    const char **texts = utf8_list(in[2]);
    mxArray *out = new_matrix(length(in[2]), 1, mxINT64_CLASS);
    int64_t *labels = mxGetData(out);
    for (size_t i = 0, n = length(out); i < n; i++) {
        dpl_status status = model ? dpl_model_label(model, texts[i], labels + i)
                                  : dpl_stats_label(stats, texts[i], labels + i);
        if (status == DPL_ERROR_DATA) {
            mxSetM(out, i);
            break;
        }
        check(status);
    }
    return out;
}

// The JSON in which the dpl command says what it made of each column of a table, or "".
mxArray *schema(const mxArray *in[]) {
    const char *text;
    check(mxIsLogicalScalarTrue(in[1]) ? dpl_model_metadata(model_of(in[0]), "schema", &text)
                                       : dpl_stats_metadata(stats_of(in[0]), "schema", &text));
    return new_text(text);
}

// A group that is text must get the same number in every batch and every host: its FNV-1a hash.
mxArray *group_ids(const mxArray *in[]) {
    const char **texts = utf8_list(in[0]);
    mxArray *out = new_matrix(length(in[0]), 1, mxINT64_CLASS);
    uint64_t *ids = mxGetData(out);
    for (size_t i = 0; i < length(out); i++) {
        ids[i] = 0xcbf29ce484222325u;
        for (const char *c = texts[i]; *c; c++) ids[i] = (ids[i] ^ (uint8_t)*c) * 0x100000001b3u;
    }
    return out;
}

// The fields that decode_labels.m reads.
static void put_classes(mxArray *out, handle_view of, size_t n) {
    const char *type, **texts = mxCalloc(n + 1, sizeof *texts);
    mxArray *labels = new_matrix(n, 1, mxINT64_CLASS);
    check(of.model ? dpl_model_labels(of.model, mxGetData(labels), n)
                   : dpl_stats_labels(of.stats, mxGetData(labels), n));
    check(of.model ? dpl_model_label_values(of.model, &type, texts, n)
                   : dpl_stats_label_values(of.stats, &type, texts, n));
    mxArray *values = mxCreateCellMatrix(n, 1), *has_value = mxCreateLogicalMatrix(n, 1);
    for (size_t k = 0; k < n; k++) {
        mxSetCell(values, k, new_text(texts[k] ? texts[k] : ""));
        mxGetLogicals(has_value)[k] = texts[k] != NULL;
    }
    put(out, "labels", labels);
    put(out, "label_type", mxCreateString(type));
    put(out, "values", values);
    put(out, "has_value", has_value);
}

static const char *feature_name(handle_view of, size_t index) {
    const char *name;
    check(of.model ? dpl_model_feature_name(of.model, index, &name)
                   : dpl_stats_feature_name(of.stats, index, &name));
    return name;
}

static mxArray *feature_names(handle_view of, size_t p) {
    size_t unnamed = 0;
    while (unnamed < p && !*feature_name(of, unnamed)) unnamed++;
    mxArray *out = mxCreateCellMatrix(1, unnamed < p ? p : 0);
    for (size_t j = 0; j < length(out); j++) mxSetCell(out, j, new_text(feature_name(of, j)));
    return out;
}

// A new struct with the classes and the features of a model or gallery.
mxArray *describe_names(handle_view of) {
    size_t p, n_classes;
    check(of.model ? dpl_model_shape(of.model, &p, &n_classes, NULL)
                   : dpl_stats_shape(of.stats, &p, &n_classes));
    mxArray *out = new_struct();
    put_classes(out, of, n_classes);
    put(out, "features", mxCreateDoubleScalar((double)p));
    put(out, "feature_names", feature_names(of, p));
    return out;
}
