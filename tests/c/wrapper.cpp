// dpl.hpp: every method reaches its C function, and ownership and exceptions behave.

#include "check.h"

#include <dpl.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <thread>

static_assert(!std::is_copy_constructible_v<dpl::Model>);
static_assert(std::is_nothrow_move_constructible_v<dpl::Model>);
static_assert(std::is_nothrow_move_assignable_v<dpl::Options>);
static_assert(std::is_nothrow_move_assignable_v<dpl::Statistics>);

#define THROWS(expression, code, words) CHECK(throws([&] { expression; }, DPL_ERROR_##code, words))

using Labels = std::vector<std::int64_t>;
using Values = std::vector<double>;

static const dataset data = small_data();
static const dpl::Matrix x(data.values, data.n, data.p);
static const Labels y(data.labels, data.labels + data.n);

template <class Body> static bool throws(Body body, dpl_status status, const char *words) {
    try {
        body();
    } catch (const dpl::Error &error) {
        return error.status() == status && mentions(error.what(), words);
    }
    return false;
}

static bool close(const Values &a, const Values &b) {
    const auto near = [](double u, double v) { return fabs(u - v) <= 1e-6; };
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), near);
}

static void settings_reach_the_model() {
    dpl::Options options;
    options.atoms(2).tau(0.1).lambda(0.01).gamma(0.002).solver(DPL_SOLVER_PAPER).seed(7);
    options.max_iterations(3).tolerance(1e-12).change_tolerance(1e-13).normalize(false).bias(1.5);
    options.balanced(true).kernel(DPL_KERNEL_POLYNOMIAL).width(4).degree(5).landmarks(9);
    options.rare_offset(0.25).samples_per_landmark(2);
    const dpl::Model model = dpl::train(x, y, options.threads(1).legend("names"));
    const std::pair<std::int32_t, double> expected[] = {
        {DPL_KEY_ATOMS, 2},
        {DPL_KEY_TAU, 0.1},
        {DPL_KEY_LAMBDA, 0.01},
        {DPL_KEY_GAMMA, 0.002},
        {DPL_KEY_SEED, 7},
        {DPL_KEY_SOLVER, DPL_SOLVER_PAPER},
        {DPL_KEY_BIAS, 1.5},
        {DPL_KEY_MAX_ITERATIONS, 3},
        {DPL_KEY_TOLERANCE, 1e-12},
        {DPL_KEY_WIDTH, 4},
        {DPL_KEY_NORMALIZE, 0},
        {DPL_KEY_CHANGE_TOLERANCE, 1e-13},
        {DPL_KEY_DEGREE, 5},
        {DPL_KEY_BALANCED, 1},
        {DPL_KEY_KERNEL, DPL_KERNEL_POLYNOMIAL},
        {DPL_KEY_LANDMARKS, 9},
        {DPL_KEY_RARE_OFFSET, 0.25},
        {DPL_KEY_SAMPLES_PER_LANDMARK, 2},
    };
    for (const auto &[key, value] : expected) CHECK(model.value(key) == value);
    CHECK(model.legend() == "names" && model.labels() == Labels({0, 1, 2}));
    CHECK(model.n_features() == 8 && model.n_classes() == 3 && model.n_atoms() == 2);

    const auto [energy, change] = model.history();
    CHECK(energy.size() == 3 && change.size() == 3 && energy[2] == model.value(DPL_KEY_ENERGY));

    options.landmarks(dpl::Matrix(data.values, 6, data.p));
    CHECK(dpl::train(x, y, options).value(DPL_KEY_LANDMARKS) == 6);
    THROWS(model.synthesis(0), UNSUPPORTED, "kernel");
    THROWS(options.tau(-1), SETTING, "tau|-1");
    THROWS(dpl::train(x, y, options.memory_limit(1)), MEMORY, "limit");
}

static void labels_come_from_any_container() {
    const auto expected = dpl::train(x, y).save_buffer();
    CHECK(dpl::train(x, std::vector<int>(y.begin(), y.end())).save_buffer() == expected);
    CHECK(dpl::train(x, std::vector<std::uint8_t>(y.begin(), y.end())).save_buffer() == expected);
    CHECK(dpl::train(x, {data.labels, data.n}).save_buffer() == expected);

    const dpl::Matrix two(data.values, 2, data.p);
    const short array[] = {5, -5};
    CHECK(dpl::train(two, array).predict(two) == Labels({5, -5}));
    CHECK(dpl::train(two, {0, 4}).predict(two) == Labels({0, 4}));
    CHECK(dpl::train(two, std::vector<bool>{true, false}).predict(two) == Labels({1, 0}));
    THROWS(dpl::train(two, std::vector<std::uint64_t>{1, UINT64_MAX}), ARGUMENT, "position 1");
}

static void dictionaries_go_out_and_come_back() {
    const dpl::Model model = dpl::train(x, y, dpl::Options().atoms(2).tau(0.05));
    Values atoms, rows;
    for (std::size_t k = 0; k < 3; k++) {
        const Values d = model.synthesis(k), p = model.analysis(k);
        atoms.insert(atoms.end(), d.begin(), d.end());
        for (std::size_t i = 0; i < 16; i++) rows.push_back(p[i % 8 * 2 + i / 8]);
    }
    const auto imported = dpl::Model::import({atoms.data(), 6, 8}, {rows.data(), 6, 8}, {0, 1, 2});
    CHECK(close(imported.residuals(x), model.residuals(x)));
    CHECK(close(imported.codes(x), model.codes(x)) && model.codes(x).size() == 30 * 6);
    CHECK(imported.history().energy.empty());
    CHECK(dpl::train(x, y, dpl::Options().atoms(2).bias(1)).analysis(0).size() == 18);
}

static void models_move_and_last() {
    dpl::Model first = dpl::train(x, y), second = std::move(first);
    CHECK(second.predict(x) == y && second.predict({data.values, 0, data.p}).empty());
    THROWS(first.predict(x), ARGUMENT, "model is NULL");

    const auto path = std::filesystem::u8path("modèle.dpl");
    const auto bytes = second.save_buffer();
    second.save(path);
    first = dpl::Model::load(path);
    second = dpl::Model::load_buffer(bytes.data(), bytes.size());
    CHECK(first.residuals(x) == second.residuals(x) && first.save_buffer() == bytes);
    THROWS(dpl::Model::load("missing"), IO, "missing");
    THROWS(first.save(std::string("a\0b", 3)), ARGUMENT, "path|NUL");
}

static void tuning_gives_scores_and_probabilities() {
    dpl::Options options;
    options.kernel(DPL_KERNEL_LINEAR).gamma(1e-4).bias(0).grid(DPL_KEY_LAMBDA, {0.01, 0.1});
    Labels groups(data.n);
    for (std::size_t i = 0; i < data.n; i++) groups[i] = std::int64_t(i / 15);
    CHECK(dpl::tune(x, y, {}, groups, options).value(DPL_KEY_FOLDS) == 2);

    const dpl::Model model = dpl::tune(x, y, options.folds(3).search_samples(24));
    const Values tried = model.scores(DPL_KEY_LAMBDA), grid{0.01, 0.1};
    CHECK(model.value(DPL_KEY_FOLDS) == 3 && model.value(DPL_KEY_SEARCH_SAMPLES) <= 24);
    CHECK(std::is_permutation(tried.begin(), tried.end(), grid.begin(), grid.end()));
    const auto winner = std::size_t(model.value(DPL_KEY_CHOSEN));
    CHECK(model.scores(DPL_KEY_MEAN_RECALL)[winner] == 1 && model.run_length() == 0);
    CHECK(model.scores(DPL_KEY_RARE_OFFSET)[winner] == model.value(DPL_KEY_RARE_OFFSET));
    const dpl::Model folded = dpl::tune(x, y, options.grid_only(true));
    for (std::size_t fold = 0; fold < 3; fold++) CHECK(folded.fold_accuracies(fold) == Values(2, 1.0));
    THROWS(folded.fold_accuracies(3), ARGUMENT, "no fold 3");
    const Values chances = model.probabilities(x);
    CHECK(fabs(std::accumulate(chances.begin(), chances.end(), 0.0) - 30) < 1e-9);
    CHECK(chances[0] > chances[1] && chances[4] > chances[3]);
}

static void statistics_equal_a_single_call() {
    dpl::Statistics first, second(dpl::Options().legend("old"));
    first.add({data.values, 12, data.p}, {data.labels, 12}, Values(12, 2.0));
    second.add({data.values + 12 * data.p, 18, data.p}, {data.labels + 12, 18});
    second.save("stats");
    first.merge(dpl::Statistics::load("stats"));
    CHECK(first.n_features() == 8 && first.weights() == Values(3, 14.0));

    Values weights(data.n, 1.0);
    std::fill_n(weights.begin(), 12, 2.0);
    CHECK(close(first.train().residuals(x), dpl::train(x, y, weights).residuals(x)));

    const auto bytes = first.save_buffer();
    second = dpl::Statistics::load_buffer(bytes.data(), bytes.size());
    second.drop(1);
    second.relabel({10, 20}, "new");
    CHECK(second.n_classes() == 2 && second.labels() == Labels({10, 20}));
    CHECK(second.legend() == "new" && second.train(dpl::Options().atoms(1)).n_atoms() == 1);
    THROWS(second.merge(second), ARGUMENT, "same handle");
}

static void a_progress_function_can_cancel_or_throw() {
    dpl::Options options;
    options.progress([](std::string_view stage, double) { return stage != "solving"; });
    THROWS(dpl::train(x, y, options), CANCELLED, "cancel");
    CHECK(dpl::train(x, y, options.progress(nullptr)).predict(x) == y);

    // This function calls the library before it throws. Two threads use it after the options move.
    options.progress([](std::string_view stage, double fraction) {
        dpl::Options().atoms(1);
        if (stage == "solving" && fraction == 1) throw std::this_thread::get_id();
    });
    const dpl::Options moved = std::move(options);
    const auto expect_own_exception = [&] {
        std::thread::id caught;
        try {
            dpl::train(x, y, moved);
        } catch (std::thread::id id) {
            caught = id;
        }
        CHECK(caught == std::this_thread::get_id());
    };
    std::thread other(expect_own_exception);
    expect_own_exception();
    other.join();
}

static void decisions_reach_the_library() {
    const dpl::Model plain = dpl::train(x, y);
    THROWS(plain.familiarity(x), UNSUPPORTED, "dpl_calibrate");
    CHECK(dpl::train(x, y, dpl::Options().calibrate(true)).familiarity(x).size() == data.n);
    // The copy outlives the model whose dictionaries it shares.
    const dpl::Model small = plain.compact().calibrate(x, y, dpl::Options().warnings(false));
    CHECK(small.value(DPL_KEY_COMPACT) == 1 && small.value(DPL_KEY_CALIBRATION_SAMPLES) == 30);
    const Values familiarity = small.familiarity(x);
    CHECK(*std::max_element(familiarity.begin(), familiarity.end()) == 1);
    THROWS(small.codes(x), UNSUPPORTED, "compact");

    const dpl::Top top = small.predict_top(x, 2);
    CHECK(top.labels[0] == y[0] && top.labels[2] == y[1] && top.residuals[0] < top.residuals[1]);
    THROWS(small.predict_top(x, SIZE_MAX), ARGUMENT, "3 classes");
    Labels alone(2 * data.n, -1);
    const auto without_residuals = [&](std::size_t len) {
        return dpl_predict_top(small.get(), &x, nullptr, 2, alone.data(), nullptr, len);
    };
    CHECK(without_residuals(alone.size() - 1) == DPL_ERROR_ARGUMENT && alone[0] == -1);
    CHECK(without_residuals(alone.size()) == DPL_OK && alone == top.labels);
}

static void a_budgeted_model_fits_and_decides_from_borrowed_bytes() {
    const dataset large = make_data(60, 100, 3);
    const dpl::Matrix all(large.values, large.n, large.p);
    const Labels truth(large.labels, large.labels + large.n);
    dpl::Options options;
    const auto file = dpl::train(all, truth, options.max_bytes(8000).calibrate(true)).save_buffer();
    const dpl::Model small = dpl::Model::borrow_buffer(file.data(), file.size());
    const dpl::Kept kept = small.kept(), full = dpl::train(all, truth).kept();
    CHECK(file.size() <= 8000 && small.value(DPL_KEY_MAX_BYTES) == 8000);
    CHECK(kept.codes < 10 && kept.bits < 32 && kept.landmarks == 0);
    CHECK(full.codes == 20 && full.bits == 64 && full.landmarks == 0);
    THROWS(dpl::train(all, truth, options.max_bytes(100)), SETTING, "max_bytes|at least");

    const dpl::Decisions decided = small.decide(all, 2);
    CHECK(decided.labels == small.predict_top(all, 2).labels);
    CHECK(decided.familiarity == small.familiarity(all));
    CHECK(fabs(decided.probabilities[0] - small.probabilities(all)[truth[0]]) < 1e-12);
    const dpl::Decisions plain = dpl::train(x, y).decide(x, 1);
    CHECK(plain.labels == y && plain.probabilities.empty() && plain.familiarity.empty());
    THROWS(small.decide(all, SIZE_MAX), ARGUMENT, "3 classes");
    free_data(large);
}

static void rank_boost_and_groups_reach_the_library() {
    const dpl::Model model = dpl::train(x, y, dpl::Options().rank(2).boost_rare(true));
    CHECK(model.kept().codes == 2 && model.value(DPL_KEY_BOOST_RARE) == 1);

    // The first six samples are one group, so the held-out model of sample 0 lacks sample 3 too.
    Labels groups(data.n);
    std::iota(groups.begin(), groups.end(), 0);
    const double alone = dpl::held_out_residuals(x, y, dpl::Options().groups(groups))[0];
    std::fill_n(groups.begin(), 6, 0);
    CHECK(fabs(dpl::held_out_residuals(x, y, dpl::Options().groups(groups))[0] - alone) > 1e-9);
    THROWS(dpl::tune(x, y, dpl::Options().groups({0, 1})), DATA, "groups|2|30");
}

static void a_useless_model_warns_unless_told_not_to() {
    std::ostringstream log;
    std::streambuf *const usual = std::clog.rdbuf(log.rdbuf());
    dpl::Options narrow;
    narrow.kernel(DPL_KERNEL_RBF).width(1e-9).standardize(true).warnings(false);
    const dpl::Model model = dpl::train(x, y, narrow);
    CHECK(mentions(model.warning().c_str(), "width") && model.value(DPL_KEY_STANDARDIZE) == 1);
    CHECK(dpl::train(x, y).warning().empty() && log.str().empty());
    dpl::train(x, y, narrow.warnings(true));
    CHECK(log.str() == "libdpl: " + model.warning() + '\n');

    // Calibrating on a few of the training samples adds to the warning, and every one is written.
    log.str("");
    const dpl::Model calibrated = model.calibrate({data.values, 6, data.p}, {data.labels, 6});
    std::string expected;
    for (const std::string &warning : calibrated.warnings()) expected += "libdpl: " + warning + '\n';
    CHECK(calibrated.warnings().size() > 1 && calibrated.warnings()[0] == model.warning());
    CHECK(log.str() == expected && mentions(expected.c_str(), "fewer than 19"));
    std::clog.rdbuf(usual);
}

static void rows_in_time_order_are_reported() {
    // Each row is mostly the one before it.
    const dataset frames = make_data(400, 20, 4);
    uint64_t state = 1;
    for (std::size_t i = 0; i < frames.n; i++) {
        frames.labels[i] = std::int64_t(i / 100);
        for (double *value = &frames.values[i * 20]; value < &frames.values[i * 20 + 20]; value++) {
            *value = uniform(&state) + (i % 100 ? 0.9 * value[-20] : 0);
        }
    }
    const auto model = dpl::train(frames.x, {frames.labels, frames.n}, dpl::Options().warnings(false));
    CHECK(model.run_length() > 1);
    free_data(frames);
}

static void a_gallery_is_named_corrected_and_forgotten() {
    const std::vector<std::string> columns = {"a", "b", "c", "d", "e", "f", "g", "h"};
    dpl::Options options;
    options.kernel(DPL_KERNEL_RBF).samples_per_landmark(1).lambda(0.01);
    const dpl::Model first = dpl::train(x, y, options.name(1, "bob").feature_names(columns));
    dpl::Statistics gallery(first.options(), x, y);
    gallery.set_name(0, "zoë");
    CHECK(gallery.name(0) == "zoë" && gallery.name(2).empty() && gallery.label("bob") == 1);
    CHECK(gallery.feature_names() == columns && dpl::Statistics().feature_names().empty());
    THROWS(gallery.label("aaron"), DATA, "no class named|aaron");
    THROWS(gallery.name(9), DATA, "no class with label 9");

    const dpl::Matrix photo(data.values, 1, data.p);
    gallery.remove(photo, {0});
    THROWS(gallery.remove(photo, {0}), DATA, "never added|zoë");
    gallery.drop(2);
    CHECK(gallery.unused_label() == 3 && gallery.enrol(photo, "aaron") == 3);
    CHECK(gallery.enrol(photo, "bob") == 1);
    gallery.merge_classes(0, 3);
    CHECK(gallery.weights() == Values({10, 11}));

    const dpl::Model last = gallery.train();
    CHECK(last.value(DPL_KEY_LAMBDA) == 0.01 && last.value(DPL_KEY_LANDMARKS) == 20);
    CHECK(last.name(0) == "zoë" && last.feature_names() == columns);
    THROWS(last.name(2), DATA, "no class with label 2");
    THROWS(last.reconstruct(x, 0), UNSUPPORTED, "kernel");
}

static void labels_of_any_type_and_metadata_come_back() {
    std::vector<std::string> names;
    for (const std::int64_t label : y) names.push_back(label == 0 ? "zoë" : label == 1 ? "" : "7");
    dpl::Options options;
    const Labels labels = options.metadata("note", "encoder 2").encode_labels(names);
    dpl::train(x, labels, options).save("named", options);
    const dpl::Model model = dpl::Model::load("named", options);
    const dpl::LabelValues table = model.label_values();
    CHECK(table.type == "string" && table.values == std::vector<std::string>({"", "7", "zoë"}));
    CHECK(model.label("zoë") == labels[0] && model.metadata("note") == "encoder 2");
    CHECK(model.metadata("written_by") == dpl_version() && model.metadata("other").empty());
    THROWS(model.label("7.0"), DATA, "no class named|7.0");
    THROWS(options.encode_labels({"1", "-1"}, "uint8"), DATA, "values[1]|uint8");

    dpl::Statistics gallery(dpl::Options(), x, y);
    CHECK(gallery.label_values().type.empty() && gallery.label_values().values[2] == "2");
    CHECK(gallery.enrol({data.values, 1, data.p}, "aaron") == 3 && gallery.label("2") == 2);
    gallery.set_metadata("site", "north");
    const dpl::Model last = gallery.train(dpl::Options().warnings(false)); // Aaron is too rare.
    CHECK(gallery.metadata("site") == "north" && last.metadata("site") == "north");
}

static void a_gallery_tunes_explains_and_can_be_cancelled() {
    dpl::Options options, cancel;
    options.kernel(DPL_KERNEL_RBF);
    dpl::Statistics::start(x, y, {}, options).save("started", options);
    dpl::Statistics gallery = dpl::Statistics::load("started", options);
    CHECK(gallery.tune().predict(x) == y && gallery.n_samples(1) == 10);
    const dpl::Model calibrated = gallery.train(dpl::Options().calibrate(true).max_bytes(9000));
    CHECK(calibrated.familiarity(x).size() == data.n && calibrated.save_buffer().size() <= 9000);
    const dpl::Nearest nearest = gallery.nearest({data.values + 4 * data.p, 1, data.p}, 1, 2);
    CHECK(nearest.positions[0] == 1 && nearest.distances[0] == 0 && nearest.distances[1] > 0);
    CHECK(gallery.samples(1)[data.p] == data.values[4 * data.p]);
    THROWS(gallery.nearest(x, 1, 11), ARGUMENT, "k is 11|10 samples");

    cancel.progress([](std::string_view, double) { return false; });
    THROWS(gallery.merge_classes(0, 1, cancel), CANCELLED, "cancel");
    THROWS(gallery.drop({0, 1}, cancel), CANCELLED, "cancel");
    gallery.drop({0, 1}, options);
    CHECK(gallery.labels() == Labels({2}) && gallery.warning().empty());
}

static void samples_are_explained() {
    const Values seen = dpl::train(x, y).reconstruct(x, 0), held = dpl::held_out_residuals(x, y);
    CHECK(seen.size() == data.n * data.p && fabs(seen[0] - data.values[0]) < 0.1);
    CHECK(held.size() == data.n * 3 && held[0] < held[1] && held[4] < held[3]);
    double out[4];
    FAILS(dpl_held_out_residuals(&x, y.data(), y.size(), nullptr, out, 4), ARGUMENT, "too short|90");
}

static void a_confusion_matrix_gives_recall_and_precision() {
    const dpl::Confusion seen({-1, -1, -1, 5, 5}, {-1, 5, -1, 5, 9});
    CHECK(seen.labels() == Labels({-1, 5, 9}) && seen.count(-1, 5) == 1 && seen.count(5, -1) == 0);
    CHECK(close({seen.recall(-1), seen.recall(5), seen.accuracy()}, {2.0 / 3, 0.5, 0.6}));
    CHECK(close({seen.precision(-1), seen.precision(5), seen.precision(9)}, {1, 0.5, 0}));
    CHECK(std::isnan(seen.recall(9)) && std::isnan(seen.precision(7)));
    std::ostringstream table;
    table << seen;
    CHECK(mentions(table.str().c_str(), "-1         2         1         0     0.667|precision"));
    THROWS(dpl::Confusion({1, 2}, {1}), DATA, "2 true labels|1 predicted");
}

static void a_gallery_says_when_it_becomes_a_stream() {
    std::ostringstream log;
    std::streambuf *usual = std::clog.rdbuf(log.rdbuf());
    dpl::Statistics stream(dpl::Options().keep_bytes(100).standardize(true), x, y);
    std::clog.rdbuf(usual);
    CHECK(mentions(log.str().c_str(), "keep_bytes|stream") && stream.n_samples(0) == 0);
    THROWS(stream.remove(x, y), DATA, "stream");
    dpl::Statistics other = stream.empty_copy();
    other.add(x, y);
    stream.merge(other);
    CHECK(stream.weights()[0] == 2 * other.weights()[0] && stream.train().predict(x) == y);
}

static void the_system_and_the_memory_check_say_why() {
    try {
        dpl::Model::load("no such file");
        CHECK(false);
    } catch (const dpl::Error &error) {
        CHECK(error.code() == std::errc::no_such_file_or_directory);
    }
    dpl::train_check(data.p, y);
    THROWS(dpl::train_check(1000000, y, dpl::Options().memory_limit(1000000)), MEMORY, "limit");
    CHECK(dpl_last_errno() == 0);
}

static void one_class_a_recall_and_gaps_reach_the_library() {
    const dpl::Model ordinary = dpl::train(x, {});
    CHECK(ordinary.labels() == Labels({0}) && ordinary.familiarity(x).size() == data.n);
    CHECK(dpl::held_out_residuals(x, {}).size() == data.n);
    const dpl::Model pointed = dpl::train(x, y, dpl::Options().recall(1, 0.8).fill_missing(true));
    CHECK(pointed.value(DPL_KEY_RECALL) == 0.8 && pointed.recalls()[1] >= 0.8);
    const Values gaps(data.p, NAN);
    CHECK(pointed.predict({gaps.data(), 1, data.p}).size() == 1);
}

int main() {
    one_class_a_recall_and_gaps_reach_the_library();
    a_confusion_matrix_gives_recall_and_precision();
    a_gallery_says_when_it_becomes_a_stream();
    the_system_and_the_memory_check_say_why();
    a_gallery_is_named_corrected_and_forgotten();
    labels_of_any_type_and_metadata_come_back();
    a_gallery_tunes_explains_and_can_be_cancelled();
    samples_are_explained();
    rows_in_time_order_are_reported();
    decisions_reach_the_library();
    a_budgeted_model_fits_and_decides_from_borrowed_bytes();
    rank_boost_and_groups_reach_the_library();
    a_useless_model_warns_unless_told_not_to();
    settings_reach_the_model();
    labels_come_from_any_container();
    dictionaries_go_out_and_come_back();
    models_move_and_last();
    tuning_gives_scores_and_probabilities();
    statistics_equal_a_single_call();
    a_progress_function_can_cancel_or_throw();
    free_data(data);
}
