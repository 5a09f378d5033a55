// What can be read from a model: its settings, report, scores and dictionaries.
#include "host.h"

typedef struct {
    const char *name;
    int32_t key;
    const word *words;
    bool is_flag;
} field;

static const field REPORT[] = {{"Rounds", .key = DPL_KEY_ROUNDS},
                               {"Stop", DPL_KEY_STOP, .words = STOPS},
                               {"Energy", .key = DPL_KEY_ENERGY},
                               {"Gap", .key = DPL_KEY_GAP},
                               {"RunLength", .key = DPL_KEY_RUN_LENGTH}};
static const field SEARCH[] = {{"Accuracy", .key = DPL_KEY_ACCURACY},
                               {"LogLoss", .key = DPL_KEY_LOG_LOSS},
                               {"Brier", .key = DPL_KEY_BRIER},
                               {"MeanRecall", .key = DPL_KEY_MEAN_RECALL},
                               {"Folds", .key = DPL_KEY_FOLDS},
                               {"SearchSamples", .key = DPL_KEY_SEARCH_SAMPLES},
                               {"Temperature", .key = DPL_KEY_TEMPERATURE}};
static const field CALIBRATION[] = {{"Temperature", .key = DPL_KEY_TEMPERATURE},
                                    {"Samples", .key = DPL_KEY_CALIBRATION_SAMPLES}};
static const field SCORES[] = {{"Rank", .key = DPL_KEY_RANK},
                               {"Landmarks", .key = DPL_KEY_LANDMARKS},
                               {"RareOffset", .key = DPL_KEY_RARE_OFFSET},
                               {"Accuracy", .key = DPL_KEY_ACCURACY},
                               {"AccuracySpread", .key = DPL_KEY_ACCURACY_SPREAD},
                               {"MeanRecall", .key = DPL_KEY_MEAN_RECALL},
                               {"LogLoss", .key = DPL_KEY_LOG_LOSS},
                               {"Brier", .key = DPL_KEY_BRIER},
                               {"Estimate", DPL_KEY_ESTIMATE, .is_flag = true}};

static field field_of(const setting *s) { return (field){s->name, s->key, s->words, !!s->flag}; }

static double value_of(const dpl_model *model, int32_t key) {
    double value;
    check(dpl_model_value(model, key, &value));
    return value;
}

static mxArray *nothing(void) { return mxCreateDoubleMatrix(0, 0, mxREAL); }

// A value that does not apply to this model becomes [].
static void put_value(mxArray *out, const dpl_model *model, field f) {
    double value = value_of(model, f.key);
    put(out, f.name,
        mxIsNaN(value) ? nothing()
        : f.words      ? word_of(value, f.words)
        : f.is_flag    ? mxCreateLogicalScalar(value != 0)
                       : mxCreateDoubleScalar(value));
}

static mxArray *values(const dpl_model *model, const field *fields, size_t n) {
    mxArray *out = new_struct();
    for (size_t i = 0; i < n; i++) put_value(out, model, fields[i]);
    return out;
}

static mxArray *settings(const dpl_model *model) {
    mxArray *out = new_struct();
    for (const setting *s = SETTINGS; s->name; s++)
        if (s->key) put_value(out, model, field_of(s));
    return out;
}

static mxArray *report(const dpl_model *model, size_t file_size) {
    size_t codes, rounds = (size_t)value_of(model, DPL_KEY_ROUNDS);
    mxArray *out = values(model, REPORT, COUNT(REPORT));
    mxArray *energy = new_matrix(rounds, 1, mxDOUBLE_CLASS);
    mxArray *change = new_matrix(rounds, 1, mxDOUBLE_CLASS);
    check(dpl_model_history(model, mxGetData(energy), mxGetData(change), rounds));
    put(out, "EnergyHistory", energy);
    put(out, "ChangeHistory", change);
    const char *warning;
    check(dpl_model_warning(model, &warning));
    put(out, "Warning", new_text(warning));
    check(dpl_model_shape(model, NULL, NULL, &codes));
    put(out, "Codes", mxCreateDoubleScalar((double)codes));
    put_value(out, model, (field){"Bits", .key = DPL_KEY_BITS});
    put_value(out, model, (field){"Landmarks", .key = DPL_KEY_LANDMARKS});
    size_t n_classes;
    check(dpl_model_shape(model, NULL, &n_classes, NULL));
    mxArray *recalls = new_matrix(n_classes, 1, mxDOUBLE_CLASS);
    check(dpl_model_scores(model, DPL_KEY_CLASS_RECALLS, mxGetData(recalls), n_classes));
    put(out, "Recalls", recalls);
    put(out, "Bytes", mxCreateDoubleScalar((double)file_size));
    return out;
}

static mxArray *search(const dpl_model *model) {
    mxArray *out = values(model, SEARCH, COUNT(SEARCH));
    put(out, "Chosen", mxCreateDoubleScalar(value_of(model, DPL_KEY_CHOSEN) + 1));
    return out;
}

static mxArray *as_words(const mxArray *codes, const word *words) {
    mxArray *out = mxCreateCellMatrix(length(codes), 1);
    for (size_t i = 0; i < length(codes); i++) mxSetCell(out, i, word_of(doubles(codes)[i], words));
    return out;
}

static mxArray *as_flags(const mxArray *numbers) {
    mxArray *out = mxCreateLogicalMatrix(length(numbers), 1);
    for (size_t i = 0; i < length(numbers); i++) mxGetLogicals(out)[i] = doubles(numbers)[i] != 0;
    return out;
}

static void put_column(mxArray *out, const dpl_model *model, size_t rows, field f) {
    mxArray *column = new_matrix(rows, 1, mxDOUBLE_CLASS);
    check(dpl_model_scores(model, f.key, mxGetData(column), rows));
    put(out, f.name, f.words ? as_words(column, f.words) : f.is_flag ? as_flags(column) : column);
}

// A row for each candidate, and a column for each fold.
static mxArray *fold_accuracies(const dpl_model *model, size_t rows) {
    size_t folds = (size_t)value_of(model, DPL_KEY_FOLDS);
    mxArray *out = new_matrix(rows, folds, mxDOUBLE_CLASS);
    double *column = mxGetData(out);
    for (size_t f = 0; f < folds; f++, column += rows)
        check(dpl_model_scores(model, DPL_KEY_FOLD_ACCURACY + (int32_t)f, column, rows));
    return out;
}

static mxArray *scores(const dpl_model *model, size_t rows) {
    mxArray *out = new_struct();
    for (const setting *s = SETTINGS; s->name; s++)
        if (s->searched) put_column(out, model, rows, field_of(s));
    for (size_t i = 0; i < COUNT(SCORES); i++) put_column(out, model, rows, SCORES[i]);
    put(out, "FoldAccuracy", fold_accuracies(model, rows));
    return out;
}

mxArray *model_describe(const mxArray *in[]) {
    const dpl_model *model = model_of(in[0]);
    size_t candidates = (size_t)value_of(model, DPL_KEY_CANDIDATES);
    mxArray *out = describe_names((handle_view){.model = model});
    put(out, "settings", settings(model));
    put_value(out, model, (field){"recall", .key = DPL_KEY_RECALL});
    put_value(out, model, (field){"recall_class", .key = DPL_KEY_RECALL_CLASS});
    put(out, "report", report(model, length(in[0])));
    bool calibrated = !mxIsNaN(value_of(model, DPL_KEY_TEMPERATURE));
    put(out, "calibration", calibrated ? values(model, CALIBRATION, COUNT(CALIBRATION)) : nothing());
    put_value(out, model, (field){"compact", DPL_KEY_COMPACT, .is_flag = true});
    put(out, "search", candidates ? search(model) : nothing());
    put(out, "scores", candidates ? scores(model, candidates) : nothing());
    return out;
}

// A row of cells: each class's D_k, or each class's P_k.
static mxArray *dictionaries(const dpl_model *model, bool synthesis) {
    size_t p, n_classes, m;
    check(dpl_model_shape(model, &p, &n_classes, &m));
    p += value_of(model, DPL_KEY_BIAS) != 0;
    mxArray *out = mxCreateCellMatrix(1, n_classes);
    for (size_t k = 0; k < n_classes; k++) {
        mxArray *one = new_matrix(synthesis ? p : m, synthesis ? m : p, mxDOUBLE_CLASS);
        check(synthesis ? dpl_model_synthesis(model, k, mxGetData(one), p * m)
                        : dpl_model_analysis(model, k, mxGetData(one), p * m));
        mxSetCell(out, k, one);
    }
    return out;
}

mxArray *model_synthesis(const mxArray *in[]) { return dictionaries(model_of(in[0]), true); }

mxArray *model_analysis(const mxArray *in[]) { return dictionaries(model_of(in[0]), false); }
