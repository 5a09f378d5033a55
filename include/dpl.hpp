// libdpl for C++17: ownership, exceptions and containers around dpl.h, which documents each call.
// SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef DPL_HPP
#define DPL_HPP

#include "dpl.h"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <initializer_list>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

namespace dpl {

/// A call that failed. what() is the library's message.
class Error : public std::runtime_error {
public:
    Error(dpl_status status, const std::string &message, int system = 0)
        : std::runtime_error(message), status_(status), system_(system) {}

    /// A DPL_ERROR_ code.
    dpl_status status() const noexcept { return status_; }

    /// The system's own error, if it refused to read or write a file.
    std::error_code code() const noexcept { return {system_, std::system_category()}; }

private:
    dpl_status status_;
    int system_;
};

/// What the labels stand for: the type's name, which is empty for plain whole numbers, and each
/// class's name or number as text.
struct LabelValues {
    std::string type;
    std::vector<std::string> values;
};

namespace detail {

template <auto release> struct Deleter {
    template <class T> void operator()(T *handle) const noexcept { release(handle); }
};

// An exception must not cross the library, so one from a progress function is stored here until the
// call returns. Callbacks run on the calling thread, so threads can share one Options.
inline thread_local std::exception_ptr *pending = nullptr;

template <class Function, class... Args> void call(Function function, Args... args) {
    std::exception_ptr thrown;
    std::exception_ptr *outer = std::exchange(pending, &thrown);
    const dpl_status status = function(args...);
    pending = outer;
    if (thrown) std::rethrow_exception(thrown);
    if (status != DPL_OK) throw Error(status, dpl_last_error(), dpl_last_errno());
}

// Calls a function whose last argument receives one value.
template <class T, class Function, class... Args> T fetch(Function function, Args... args) {
    T value{};
    call(function, args..., &value);
    return value;
}

// Calls a function whose last arguments are a buffer and its length.
template <class T, class Function, class... Args>
std::vector<T> fill(std::size_t len, Function function, Args... args) {
    std::vector<T> out(len);
    call(function, args..., out.data(), len);
    return out;
}

template <class Function, class Handle>
std::vector<std::uint8_t> bytes(Function save_buffer, const Handle *handle) {
    std::vector<std::uint8_t> out(fetch<std::size_t>(save_buffer, handle, nullptr, std::size_t{0}));
    fetch<std::size_t>(save_buffer, handle, out.data(), out.size());
    return out;
}

inline const char *c_string(const char *name, const std::string &text) {
    if (text.find('\0') == std::string::npos) return text.c_str();
    throw Error(DPL_ERROR_ARGUMENT, std::string(name) + " contains a NUL character");
}

inline std::vector<std::string> lines(const std::string &text) {
    std::istringstream stream(text);
    std::vector<std::string> all;
    for (std::string line; std::getline(stream, line);) all.push_back(line);
    return all;
}

inline std::string utf8(const std::filesystem::path &path) {
    const auto text = path.u8string();
    return c_string("path", std::string(text.begin(), text.end()));
}

template <class T> constexpr std::int32_t dtype() {
    constexpr std::int32_t code = std::is_same_v<T, double>          ? DPL_F64
                                  : std::is_same_v<T, float>         ? DPL_F32
                                  : std::is_same_v<T, std::uint8_t>  ? DPL_U8
                                  : std::is_same_v<T, std::int8_t>   ? DPL_I8
                                  : std::is_same_v<T, std::uint16_t> ? DPL_U16
                                  : std::is_same_v<T, std::int16_t>  ? DPL_I16
                                  : std::is_same_v<T, std::int32_t>  ? DPL_I32
                                                                     : 0;
    static_assert(code != 0,
                  "samples must be double, float, int32_t, or 8-bit or 16-bit integers");
    return code;
}

// The names of p features, or nothing if they have none.
template <class Function, class Handle>
std::vector<std::string> feature_names(Function function, const Handle *handle, std::size_t p) {
    std::vector<std::string> names;
    for (std::size_t j = 0; j < p; j++) names.emplace_back(fetch<const char *>(function, handle, j));
    if (names == std::vector<std::string>(p)) names.clear();
    return names;
}

inline std::vector<const char *> c_strings(const char *name, const std::vector<std::string> &texts) {
    std::vector<const char *> pointers;
    for (const std::string &text : texts) pointers.push_back(c_string(name, text));
    return pointers;
}

template <class Function, class Handle>
LabelValues label_values(Function function, const Handle *handle,
                         const std::vector<std::int64_t> &labels) {
    const char *type = nullptr;
    const auto texts = fill<const char *>(labels.size(), function, handle, &type);
    LabelValues out{type, {}};
    for (std::size_t k = 0; k < labels.size(); k++) {
        out.values.push_back(texts[k] ? texts[k] : std::to_string(labels[k]));
    }
    return out;
}

} // namespace detail

/// A view of samples in the caller's memory, which must outlive it.
struct Matrix : dpl_matrix {
    Matrix(const dpl_matrix &view) : dpl_matrix(view) {}

    /// Samples stored one after another.
    template <class T>
    Matrix(const T *first, std::size_t samples, std::size_t features)
        : Matrix(first, samples, features, static_cast<std::ptrdiff_t>(features), 1) {}

    /// Any layout. The steps between samples and between features are in elements.
    template <class T>
    Matrix(const T *first, std::size_t samples, std::size_t features, std::ptrdiff_t sample_step,
           std::ptrdiff_t feature_step)
        : dpl_matrix{first, samples, features, sample_step, feature_step, detail::dtype<T>()} {}
};

/// The rows of an Eigen matrix, block or map as samples, without a copy.
template <class Dense> Matrix rows(const Dense &x) {
    return Matrix(x.data(), static_cast<std::size_t>(x.rows()), static_cast<std::size_t>(x.cols()),
                  x.rowStride(), x.colStride());
}

/// The columns of an Eigen matrix, block or map as samples, without a copy.
template <class Dense> Matrix columns(const Dense &x) {
    const Matrix view = rows(x);
    return Matrix(x.data(), view.n_features, view.n_samples, view.feature_stride,
                  view.sample_stride);
}

/// Labels, folds, weights or a grid, copied from a braced list, a pointer and a length, or any
/// container with size() and [].
template <class T> class List {
public:
    List() = default;
    List(std::initializer_list<T> values) : values_(values) {}

    template <class U> List(const U *values, std::size_t len) { copy(values, len); }

    template <class Container, class = decltype(std::size(std::declval<const Container &>()))>
    List(const Container &values) {
        copy(values, std::size(values));
    }

    const T *data() const noexcept { return values_.empty() ? nullptr : values_.data(); }
    std::size_t size() const noexcept { return values_.size(); }

private:
    template <class Values, class Index> void copy(const Values &values, Index len) {
        using U = std::decay_t<decltype(values[len])>;
        static_assert(std::is_floating_point_v<T> || !std::is_floating_point_v<U>,
                      "labels and folds must be integers");
        values_.reserve(static_cast<std::size_t>(len));
        for (Index i = 0; i < len; i++) {
            values_.push_back(static_cast<T>(values[i]));
            if constexpr (std::is_unsigned_v<U>) {
                if (values_.back() < 0) {
                    throw Error(DPL_ERROR_ARGUMENT, "value " + std::to_string(values[i]) +
                                                        " at position " + std::to_string(i) +
                                                        " does not fit in int64_t");
                }
            }
        }
    }

    std::vector<T> values_;
};

/// Settings. Each method is the dpl_options_set_ function of its name, and they chain.
class Options {
public:
    Options &atoms(std::size_t count) { return set(dpl_options_set_atoms, count); }
    Options &tau(double value) { return set(dpl_options_set_tau, value); }
    Options &lambda(double value) { return set(dpl_options_set_lambda, value); }
    Options &gamma(double value) { return set(dpl_options_set_gamma, value); }
    Options &solver(std::int32_t code) { return set(dpl_options_set_solver, code); }
    Options &max_iterations(std::size_t count) {
        return set(dpl_options_set_max_iterations, count);
    }
    Options &tolerance(double value) { return set(dpl_options_set_tolerance, value); }
    Options &change_tolerance(double value) { return set(dpl_options_set_change_tolerance, value); }
    Options &seed(std::uint32_t value) { return set(dpl_options_set_seed, value); }
    Options &standardize(bool on) { return set(dpl_options_set_standardize, on); }
    Options &normalize(bool on) { return set(dpl_options_set_normalize, on); }
    Options &bias(double value) { return set(dpl_options_set_bias, value); }
    Options &balanced(bool on) { return set(dpl_options_set_balanced, on); }
    Options &boost_rare(bool on) { return set(dpl_options_set_boost_rare, on); }
    Options &rare_offset(double value) { return set(dpl_options_set_rare_offset, value); }
    Options &recall(std::int64_t label, double fraction) {
        return set(dpl_options_set_recall, label, fraction);
    }
    Options &fill_missing(bool on) { return set(dpl_options_set_fill_missing, on); }
    Options &rank(std::size_t codes) { return set(dpl_options_set_rank, codes); }
    Options &max_bytes(std::uint64_t bytes) { return set(dpl_options_set_max_bytes, bytes); }
    Options &keep_bytes(std::uint64_t bytes) { return set(dpl_options_set_keep_bytes, bytes); }
    Options &kernel(std::int32_t code) { return set(dpl_options_set_kernel, code); }
    Options &width(double value) { return set(dpl_options_set_width, value); }
    Options &degree(std::size_t value) { return set(dpl_options_set_degree, value); }
    Options &landmarks(std::size_t count) { return set(dpl_options_set_landmarks, count); }
    Options &landmarks(const Matrix &x) { return set(dpl_options_set_landmark_samples, &x); }
    Options &samples_per_landmark(std::size_t count) {
        return set(dpl_options_set_samples_per_landmark, count);
    }
    Options &calibrate(bool on) { return set(dpl_options_set_calibrate, on); }
    Options &folds(std::size_t count) { return set(dpl_options_set_folds, count); }
    Options &grid_only(bool on) { return set(dpl_options_set_grid_only, on); }
    Options &search_samples(std::size_t count) {
        return set(dpl_options_set_search_samples, count);
    }
    Options &threads(std::size_t count) { return set(dpl_options_set_threads, count); }
    Options &memory_limit(std::size_t bytes) { return set(dpl_options_set_memory_limit, bytes); }

    Options &grid(std::int32_t key, const List<double> &values = {}) {
        return set(dpl_options_set_grid, key, values.data(), values.size());
    }

    Options &groups(const List<std::int64_t> &values) {
        return set(dpl_options_set_groups, values.data(), values.size());
    }

    Options &legend(const std::string &text) {
        return set(dpl_options_set_legend, detail::c_string("legend", text));
    }

    Options &name(std::int64_t label, const std::string &text) {
        return set(dpl_options_set_name, label, detail::c_string("name", text));
    }

    Options &feature_names(const std::vector<std::string> &names) {
        const auto texts = detail::c_strings("a name", names);
        return set(dpl_options_set_feature_names, texts.data(), texts.size());
    }

    Options &metadata(const std::string &key, const std::string &text) {
        return set(dpl_options_set_metadata, detail::c_string("key", key),
                   detail::c_string("text", text));
    }

    /// A label for each value, such as each sample's class name. The options keep the names.
    std::vector<std::int64_t> encode_labels(const std::vector<std::string> &values,
                                            const std::string &type = "string") {
        const auto texts = detail::c_strings("a value", values);
        std::vector<std::int64_t> labels(values.size());
        set(dpl_options_encode_labels, detail::c_string("type", type), texts.data(), texts.size(),
            labels.data(), labels.size());
        return labels;
    }

    /// Calls function(std::string_view stage, double fraction) on the calling thread. It returns
    /// nothing, or a bool that is true to go on. If it throws, the job stops and its caller gets
    /// the exception.
    template <class Function> Options &progress(Function function) {
        using Result = std::invoke_result_t<Function &, std::string_view, double>;
        static_assert(std::is_void_v<Result> || std::is_same_v<Result, bool>,
                      "a progress function returns void, or true to go on");
        auto kept = std::make_shared<Function>(std::move(function));
        set(dpl_options_set_progress, &notify<Function, Result>, kept.get());
        progress_ = std::move(kept);
        return *this;
    }

    /// Removes the progress function.
    Options &progress(std::nullptr_t) {
        set(dpl_options_set_progress, nullptr, nullptr);
        progress_.reset();
        return *this;
    }

    /// Whether a call writes the warnings of its model or gallery to std::clog. It does by default.
    Options &warnings(bool on) noexcept {
        warnings_ = on;
        return *this;
    }

    bool warnings() const noexcept { return warnings_; }

    /// The handle, for the C API. It is NULL, which means the defaults, until something is set.
    const dpl_options *get() const noexcept { return handle_.get(); }

private:
    friend class Model;

    template <class Setter, class... Args> Options &set(Setter setter, Args... args) {
        if (!handle_) handle_.reset(dpl_options_new());
        detail::call(setter, handle_.get(), args...);
        return *this;
    }

    template <class Function, class Result>
    static std::int32_t notify(void *user_data, const char *stage, double fraction) noexcept {
        Function &function = *static_cast<Function *>(user_data);
        try {
            if constexpr (std::is_void_v<Result>) {
                function(std::string_view(stage), fraction);
                return 0;
            } else {
                return function(std::string_view(stage), fraction) ? 0 : 1;
            }
        } catch (...) {
            if (detail::pending) *detail::pending = std::current_exception();
            return 1;
        }
    }

    std::unique_ptr<dpl_options, detail::Deleter<dpl_options_free>> handle_;
    std::shared_ptr<void> progress_;
    bool warnings_ = true;
};

namespace detail {

inline void warn(const Options &options, const std::string &warnings) {
    if (!options.warnings()) return;
    for (const std::string &line : lines(warnings)) std::clog << "libdpl: " + line + '\n';
}

} // namespace detail

/// The energy after each round of training, and each round's change in the variables.
struct History {
    std::vector<double> energy, change;
};

/// The best k labels of each sample, best first, and their residuals, sample after sample.
struct Top {
    std::vector<std::int64_t> labels;
    std::vector<double> residuals;
};

/// The best k labels of each sample, best first, their probabilities, and each sample's
/// familiarity. The last two are empty if the model's calibration does not give them.
struct Decisions {
    std::vector<std::int64_t> labels;
    std::vector<double> probabilities, familiarity;
};

/// What a model holds: the codes of each class, the bits in each number, and the landmarks, which
/// are 0 for a linear model. A size budget chooses all three.
struct Kept {
    std::size_t codes, bits, landmarks;
};

/// A trained classifier. It is immutable, so any number of threads may share it.
class Model {
public:
    /// Takes ownership of a handle from the C API.
    explicit Model(dpl_model *handle = nullptr) noexcept : handle_(handle) {}

    static Model import(const Matrix &synthesis, const Matrix &analysis,
                        const List<std::int64_t> &labels, const Options &options = {}) {
        return Model(detail::fetch<dpl_model *>(dpl_import, &synthesis, &analysis, labels.data(),
                                                labels.size(), options.get()));
    }

    static Model load(const std::filesystem::path &path) {
        return Model(detail::fetch<dpl_model *>(dpl_load, detail::utf8(path).c_str()));
    }

    static Model load(const std::filesystem::path &path, const Options &options) {
        return Model(
            detail::fetch<dpl_model *>(dpl_load_with, detail::utf8(path).c_str(), options.get()));
    }

    static Model load_buffer(const std::uint8_t *bytes, std::size_t len) {
        return Model(detail::fetch<dpl_model *>(dpl_load_buffer, bytes, len));
    }

    /// load_buffer() without a copy. The bytes must stay alive and unchanged while the model does.
    static Model borrow_buffer(const std::uint8_t *bytes, std::size_t len) {
        return Model(detail::fetch<dpl_model *>(dpl_borrow_buffer, bytes, len));
    }

    void save(const std::filesystem::path &path) const {
        detail::call(dpl_save, get(), detail::utf8(path).c_str());
    }

    void save(const std::filesystem::path &path, const Options &options) const {
        detail::call(dpl_save_with, get(), detail::utf8(path).c_str(), options.get());
    }

    std::vector<std::uint8_t> save_buffer() const { return detail::bytes(dpl_save_buffer, get()); }

    std::vector<std::int64_t> predict(const Matrix &x, const Options &options = {}) const {
        return detail::fill<std::int64_t>(x.n_samples, dpl_predict, get(), &x, options.get());
    }

    Top predict_top(const Matrix &x, std::size_t k, const Options &options = {}) const {
        const std::size_t len = k <= n_classes() ? x.n_samples * k : 0;
        Top top{std::vector<std::int64_t>(len), std::vector<double>(len)};
        detail::call(dpl_predict_top, get(), &x, options.get(), k, top.labels.data(),
                     top.residuals.data(), len);
        return top;
    }

    /// The best k labels, their probabilities and the familiarity, for the work of one residuals().
    Decisions decide(const Matrix &x, std::size_t k, const Options &options = {}) const {
        const std::size_t len = k <= n_classes() ? x.n_samples * k : 0;
        Decisions out{std::vector<std::int64_t>(len), {}, {}};
        if (value(DPL_KEY_TEMPERATURE) > 0) out.probabilities.resize(len);
        if (count(DPL_KEY_CALIBRATION_SAMPLES) > 0) out.familiarity.resize(x.n_samples);
        const auto or_null = [](std::vector<double> &v) { return v.empty() ? nullptr : v.data(); };
        detail::call(dpl_decide, get(), &x, options.get(), k, out.labels.data(),
                     or_null(out.probabilities), len, or_null(out.familiarity), x.n_samples);
        return out;
    }

    /// K values for each sample, sample after sample.
    std::vector<double> residuals(const Matrix &x, const Options &options = {}) const {
        return apply(dpl_residuals, n_classes(), x, options);
    }

    /// K * m values for each sample.
    std::vector<double> codes(const Matrix &x, const Options &options = {}) const {
        return apply(dpl_codes, n_classes() * n_atoms(), x, options);
    }

    /// K values for each sample. Only for a calibrated or tuned model.
    std::vector<double> probabilities(const Matrix &x, const Options &options = {}) const {
        return apply(dpl_probabilities, n_classes(), x, options);
    }

    /// One value for each sample, low if it fits no class. Only for a calibrated or tuned model.
    std::vector<double> familiarity(const Matrix &x, const Options &options = {}) const {
        return apply(dpl_familiarity, 1, x, options);
    }

    /// Each sample rebuilt from one class's atoms, in the samples' own units: p values for each.
    std::vector<double> reconstruct(const Matrix &x, std::int64_t label,
                                    const Options &options = {}) const {
        return detail::fill<double>(x.n_samples * n_features(), dpl_reconstruct, get(), &x, label,
                                    options.get());
    }

    /// The model's settings and names, to start a gallery or train another with.
    Options options() const {
        Options out;
        out.handle_.reset(detail::fetch<dpl_options *>(dpl_model_options, get()));
        return out;
    }

    /// A calibrated copy, from samples that this model was not trained on.
    [[nodiscard]] Model calibrate(const Matrix &x, const List<std::int64_t> &labels,
                                  const Options &options = {}) const {
        Model copy(detail::fetch<dpl_model *>(dpl_calibrate, get(), &x, labels.data(),
                                              labels.size(), options.get()));
        detail::warn(options, copy.warning());
        return copy;
    }

    /// A copy of half the size that only classifies.
    [[nodiscard]] Model compact() const {
        return Model(detail::fetch<dpl_model *>(dpl_compact, get()));
    }

    [[nodiscard]] Model compact(const Options &options) const {
        return Model(detail::fetch<dpl_model *>(dpl_compact_with, get(), options.get()));
    }

    std::size_t n_features() const { return shape().features; }
    std::size_t n_classes() const { return shape().classes; }
    std::size_t n_atoms() const { return shape().atoms; }

    Kept kept() const { return {n_atoms(), count(DPL_KEY_BITS), count(DPL_KEY_LANDMARKS)}; }

    std::vector<std::int64_t> labels() const {
        return detail::fill<std::int64_t>(n_classes(), dpl_model_labels, get());
    }

    std::string legend() const { return detail::fetch<const char *>(dpl_model_legend, get()); }

    /// Empty for a class without a name.
    std::string name(std::int64_t label) const {
        return detail::fetch<const char *>(dpl_model_name, get(), label);
    }

    /// The label of the class with this name or value.
    std::int64_t label(const std::string &text) const {
        return detail::fetch<std::int64_t>(dpl_model_label, get(), detail::c_string("name", text));
    }

    LabelValues label_values() const {
        return detail::label_values(dpl_model_label_values, get(), labels());
    }

    /// Empty if there is no such key.
    std::string metadata(const std::string &key) const {
        return detail::fetch<const char *>(dpl_model_metadata, get(), detail::c_string("key", key));
    }

    std::vector<std::string> feature_names() const {
        return detail::feature_names(dpl_model_feature_name, get(), n_features());
    }

    /// All that is wrong with the model, the most serious first. Each names a cause and a cure.
    std::vector<std::string> warnings() const { return detail::lines(warning()); }

    /// The warnings as one text, a line each. Empty if there are none.
    std::string warning() const { return detail::fetch<const char *>(dpl_model_warning, get()); }

    /// Each class's recall on held-out samples, or NaN where none of it was held out.
    std::vector<double> recalls() const {
        return detail::fill<double>(n_classes(), dpl_model_scores, get(), DPL_KEY_CLASS_RECALLS);
    }

    /// 0, unless the rows were found to be in time order and were held out in runs of about this many.
    std::size_t run_length() const { return count(DPL_KEY_RUN_LENGTH); }

    /// D_k, p by m, column-major. A bias adds a last row.
    std::vector<double> synthesis(std::size_t class_index) const {
        return detail::fill<double>(dictionary_size(), dpl_model_synthesis, get(), class_index);
    }

    /// P_k, m by p, column-major. A bias adds a last column.
    std::vector<double> analysis(std::size_t class_index) const {
        return detail::fill<double>(dictionary_size(), dpl_model_analysis, get(), class_index);
    }

    /// A setting, or a figure of the report or the search, by its DPL_KEY_.
    double value(std::int32_t key) const {
        return detail::fetch<double>(dpl_model_value, get(), key);
    }

    History history() const {
        const std::vector<double> rounds(count(DPL_KEY_ROUNDS));
        History out{rounds, rounds};
        detail::call(dpl_model_history, get(), out.energy.data(), out.change.data(), rounds.size());
        return out;
    }

    /// One column of the table of scores, by its DPL_KEY_.
    std::vector<double> scores(std::int32_t key) const {
        return detail::fill<double>(count(DPL_KEY_CANDIDATES), dpl_model_scores, get(), key);
    }

    /// Each candidate's accuracy on one fold, counting from 0. NaN where it was not scored.
    std::vector<double> fold_accuracies(std::size_t fold) const {
        if (fold >= count(DPL_KEY_FOLDS)) {
            throw Error(DPL_ERROR_ARGUMENT, "the search had no fold " + std::to_string(fold));
        }
        return scores(DPL_KEY_FOLD_ACCURACY + static_cast<std::int32_t>(fold));
    }

    /// The handle, for the C API. The Model still owns it.
    const dpl_model *get() const noexcept { return handle_.get(); }

private:
    struct Shape {
        std::size_t features, classes, atoms;
    };

    Shape shape() const {
        Shape out{};
        detail::call(dpl_model_shape, get(), &out.features, &out.classes, &out.atoms);
        return out;
    }

    std::size_t count(std::int32_t key) const { return static_cast<std::size_t>(value(key)); }

    std::size_t dictionary_size() const {
        return (n_features() + (value(DPL_KEY_BIAS) > 0 ? 1 : 0)) * n_atoms();
    }

    std::vector<double> apply(decltype(dpl_residuals) *function, std::size_t per_sample,
                              const Matrix &x, const Options &options) const {
        return detail::fill<double>(x.n_samples * per_sample, function, get(), &x, options.get());
    }

    std::unique_ptr<dpl_model, detail::Deleter<dpl_free>> handle_;
};

namespace detail {

// Calls a function that trains, whose last arguments are the options and the new model.
template <class Function, class... Args>
Model trained(const Options &options, Function function, Args... args) {
    Model model(fetch<dpl_model *>(function, args..., options.get()));
    warn(options, model.warning());
    return model;
}

} // namespace detail

/// Trains with a weight for each sample, or {} for none. With {} for the labels, it learns one class.
inline Model train(const Matrix &x, const List<std::int64_t> &labels, const List<double> &weights,
                   const Options &options = {}) {
    return detail::trained(options, dpl_train_weighted, &x, labels.data(), labels.size(),
                           weights.data(), weights.size());
}

inline Model train(const Matrix &x, const List<std::int64_t> &labels, const Options &options = {}) {
    return train(x, labels, {}, options);
}

/// Throws what train() would throw for lack of memory, before any samples exist.
inline void train_check(std::size_t n_features, const List<std::int64_t> &labels,
                        const Options &options = {}) {
    detail::call(dpl_train_check, n_features, labels.data(), labels.size(), options.get());
}

/// Cross-validates with a weight and a fold for each sample. Either may be {}.
inline Model tune(const Matrix &x, const List<std::int64_t> &labels, const List<double> &weights,
                  const List<std::int64_t> &folds, const Options &options = {}) {
    return detail::trained(options, dpl_tune, &x, labels.data(), labels.size(), weights.data(),
                           weights.size(), folds.data(), folds.size());
}

inline Model tune(const Matrix &x, const List<std::int64_t> &labels, const Options &options = {}) {
    return tune(x, labels, {}, {}, options);
}

/// Each sample's residuals under a model trained without it: K values for each.
inline std::vector<double> held_out_residuals(const Matrix &x, const List<std::int64_t> &labels,
                                              const Options &options = {}) {
    const std::set<std::int64_t> classes(labels.data(), labels.data() + labels.size());
    const std::size_t len = classes.empty() ? x.n_samples : labels.size() * classes.size();
    return detail::fill<double>(len, dpl_held_out_residuals, &x, labels.data(), labels.size(),
                                options.get());
}

/// Counts which classes are taken for which. The classes are those in either list of labels.
class Confusion {
public:
    Confusion(const List<std::int64_t> &truth, const List<std::int64_t> &predicted) {
        if (truth.size() != predicted.size()) {
            throw Error(DPL_ERROR_DATA, "there are " + std::to_string(truth.size()) +
                                            " true labels, but " + std::to_string(predicted.size()) +
                                            " predicted ones");
        }
        for (std::size_t i = 0; i < truth.size(); i++) {
            counts_[{truth.data()[i], predicted.data()[i]}]++;
            classes_[truth.data()[i]].samples++;
            classes_[predicted.data()[i]].predictions++;
        }
    }

    /// Ascending.
    std::vector<std::int64_t> labels() const {
        std::vector<std::int64_t> all;
        for (const auto &own : classes_) all.push_back(own.first);
        return all;
    }

    /// The number of samples of the class `truth` that were given the label `predicted`.
    std::size_t count(std::int64_t truth, std::int64_t predicted) const {
        const auto found = counts_.find({truth, predicted});
        return found == counts_.end() ? 0 : found->second;
    }

    /// The fraction of a class's samples that were given its label, or NaN if it has none.
    double recall(std::int64_t label) const {
        return fraction(count(label, label), totals(label).samples);
    }

    /// The fraction of the samples with this predicted label that do belong to it, or NaN if none.
    double precision(std::int64_t label) const {
        return fraction(count(label, label), totals(label).predictions);
    }

    double accuracy() const {
        std::size_t right = 0, all = 0;
        for (const auto &[label, own] : classes_) right += count(label, label), all += own.samples;
        return fraction(right, all);
    }

    /// Prints a row for each true class and a column for each predicted one.
    friend std::ostream &operator<<(std::ostream &out, const Confusion &self) {
        std::ostringstream table;
        const auto cell = [&](const auto &value) { table << ' ' << std::setw(9) << value; };
        const std::vector<std::int64_t> all = self.labels();
        table << std::fixed << std::setprecision(3);
        cell("true");
        for (const std::int64_t label : all) cell(label);
        cell("recall");
        for (const std::int64_t truth : all) {
            table << '\n';
            cell(truth);
            for (const std::int64_t label : all) cell(self.count(truth, label));
            cell(self.recall(truth));
        }
        table << '\n';
        cell("precision");
        for (const std::int64_t label : all) cell(self.precision(label));
        return out << table.str() << '\n';
    }

private:
    struct Totals {
        std::size_t samples = 0, predictions = 0;
    };

    Totals totals(std::int64_t label) const {
        const auto found = classes_.find(label);
        return found == classes_.end() ? Totals{} : found->second;
    }

    static double fraction(std::size_t part, std::size_t whole) {
        if (whole == 0) return std::numeric_limits<double>::quiet_NaN();
        return static_cast<double>(part) / static_cast<double>(whole);
    }

    std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> counts_;
    std::map<std::int64_t, Totals> classes_;
};

/// For each sample, its k nearest samples in a class, nearest first: their positions among the
/// class's samples, and their distances.
struct Nearest {
    std::vector<std::size_t> positions;
    std::vector<double> distances;
};

/// A gallery: the samples added so far, from which models can be trained at any time. Each method
/// is the dpl_stats_ function of its name.
class Statistics {
public:
    explicit Statistics(const Options &options = {})
        : handle_(detail::fetch<dpl_stats *>(dpl_stats_new, options.get())) {}

    /// A new gallery with a first batch in it.
    Statistics(const Options &options, const Matrix &x, const List<std::int64_t> &labels)
        : Statistics(options) {
        add(x, labels, options);
    }

    /// Takes ownership of a handle from the C API.
    explicit Statistics(dpl_stats *handle) noexcept : handle_(handle) {}

    /// A new gallery with a first batch that has weights.
    static Statistics start(const Matrix &x, const List<std::int64_t> &labels,
                            const List<double> &weights, const Options &options) {
        Statistics gallery(detail::fetch<dpl_stats *>(dpl_stats_start, &x, labels.data(),
                                                      labels.size(), weights.data(), weights.size(),
                                                      options.get()));
        detail::warn(options, gallery.warning());
        return gallery;
    }

    Statistics empty_copy() const {
        return Statistics(detail::fetch<dpl_stats *>(dpl_stats_empty_copy, get()));
    }

    static Statistics load(const std::filesystem::path &path, const Options &options) {
        return Statistics(detail::fetch<dpl_stats *>(dpl_stats_load_with,
                                                     detail::utf8(path).c_str(), options.get()));
    }

    static Statistics load(const std::filesystem::path &path) {
        return Statistics(detail::fetch<dpl_stats *>(dpl_stats_load, detail::utf8(path).c_str()));
    }

    static Statistics load_buffer(const std::uint8_t *bytes, std::size_t len) {
        return Statistics(detail::fetch<dpl_stats *>(dpl_stats_load_buffer, bytes, len));
    }

    void save(const std::filesystem::path &path) const {
        detail::call(dpl_stats_save, get(), detail::utf8(path).c_str());
    }

    void save(const std::filesystem::path &path, const Options &options) const {
        detail::call(dpl_stats_save_with, get(), detail::utf8(path).c_str(), options.get());
    }

    std::vector<std::uint8_t> save_buffer() const {
        return detail::bytes(dpl_stats_save_buffer, get());
    }

    void add(const Matrix &x, const List<std::int64_t> &labels, const List<double> &weights,
             const Options &options = {}) {
        detail::call(dpl_stats_add, get(), &x, labels.data(), labels.size(), weights.data(),
                     weights.size(), options.get());
        detail::warn(options, warning());
    }

    void add(const Matrix &x, const List<std::int64_t> &labels, const Options &options = {}) {
        add(x, labels, {}, options);
    }

    void merge(const Statistics &other, const Options &options = {}) {
        detail::call(dpl_stats_merge, get(), other.get(), options.get());
        detail::warn(options, warning());
    }

    void add_named(const Matrix &x, const List<std::int64_t> &labels, const List<double> &weights,
                   const Options &options) {
        detail::call(dpl_stats_add_named, get(), &x, labels.data(), labels.size(), weights.data(),
                     weights.size(), options.get());
        detail::warn(options, warning());
    }

    void merge_named(const Statistics &other, const Options &options = {}) {
        detail::call(dpl_stats_merge_named, get(), other.get(), options.get());
        detail::warn(options, warning());
    }

    /// Adds samples of the class with this name, which may be a newcomer. Returns its label.
    std::int64_t enrol(const Matrix &x, const std::string &text,
                       const List<std::int64_t> &groups = {}) {
        const std::vector<std::int64_t> zeros(x.n_samples);
        if (zeros.empty() || text.empty()) {
            throw Error(DPL_ERROR_ARGUMENT, "enrolling needs a name and at least one sample");
        }
        add_named(x, zeros, {}, Options().name(0, text).groups(groups));
        return label(text);
    }

    void remove(const Matrix &x, const List<std::int64_t> &labels, const List<double> &weights,
                const Options &options = {}) {
        detail::call(dpl_stats_remove, get(), &x, labels.data(), labels.size(), weights.data(),
                     weights.size(), options.get());
    }

    void remove(const Matrix &x, const List<std::int64_t> &labels, const Options &options = {}) {
        remove(x, labels, {}, options);
    }

    void merge_classes(std::int64_t into, std::int64_t from) {
        detail::call(dpl_stats_merge_classes, get(), into, from);
    }

    void merge_classes(std::int64_t into, std::int64_t from, const Options &options) {
        detail::call(dpl_stats_merge_classes_with, get(), into, from, options.get());
    }

    void drop(std::int64_t label) { detail::call(dpl_stats_drop, get(), label); }

    void drop(const List<std::int64_t> &labels, const Options &options) {
        detail::call(dpl_stats_drop_with, get(), labels.data(), labels.size(), options.get());
    }

    /// Empty, unless the last change turned the gallery into a stream.
    std::string warning() const { return detail::fetch<const char *>(dpl_stats_warning, get()); }

    void set_metadata(const std::string &key, const std::string &text) {
        detail::call(dpl_stats_set_metadata, get(), detail::c_string("key", key),
                     detail::c_string("text", text));
    }

    void set_name(std::int64_t label, const std::string &text) {
        detail::call(dpl_stats_set_name, get(), label, detail::c_string("name", text));
    }

    void relabel(const List<std::int64_t> &labels, const std::string &legend) {
        detail::call(dpl_stats_relabel, get(), labels.data(), labels.size(),
                     detail::c_string("legend", legend));
    }

    Model train(const Options &options = {}) const {
        return detail::trained(options, dpl_stats_train, get());
    }

    Model tune(const Options &options = {}) const {
        return detail::trained(options, dpl_stats_tune, get());
    }

    /// The number of samples in a class, or 0 in a stream.
    std::size_t n_samples(std::int64_t label) const {
        return detail::fetch<std::size_t>(dpl_stats_samples, get(), label, nullptr, std::size_t{0});
    }

    /// Those samples, one after another.
    std::vector<double> samples(std::int64_t label) const {
        std::vector<double> out(n_samples(label) * n_features());
        detail::fetch<std::size_t>(dpl_stats_samples, get(), label, out.data(), out.size());
        return out;
    }

    Nearest nearest(const Matrix &x, std::int64_t label, std::size_t k,
                    const Options &options = {}) const {
        const std::size_t len = k <= n_samples(label) ? x.n_samples * k : 0;
        Nearest out{std::vector<std::size_t>(len), std::vector<double>(len)};
        detail::call(dpl_stats_nearest, get(), &x, label, options.get(), k, out.positions.data(),
                     out.distances.data(), len);
        return out;
    }

    std::size_t n_features() const { return shape().first; }
    std::size_t n_classes() const { return shape().second; }

    std::vector<std::int64_t> labels() const {
        return detail::fill<std::int64_t>(n_classes(), dpl_stats_labels, get());
    }

    std::vector<double> weights() const {
        return detail::fill<double>(n_classes(), dpl_stats_weights, get());
    }

    std::string legend() const { return detail::fetch<const char *>(dpl_stats_legend, get()); }

    /// Empty for a class without a name.
    std::string name(std::int64_t label) const {
        return detail::fetch<const char *>(dpl_stats_name, get(), label);
    }

    std::int64_t label(const std::string &text) const {
        return detail::fetch<std::int64_t>(dpl_stats_label, get(), detail::c_string("name", text));
    }

    LabelValues label_values() const {
        return detail::label_values(dpl_stats_label_values, get(), labels());
    }

    /// Empty if there is no such key.
    std::string metadata(const std::string &key) const {
        return detail::fetch<const char *>(dpl_stats_metadata, get(), detail::c_string("key", key));
    }

    std::int64_t unused_label() const {
        return detail::fetch<std::int64_t>(dpl_stats_unused_label, get());
    }

    std::vector<std::string> feature_names() const {
        return detail::feature_names(dpl_stats_feature_name, get(), n_features());
    }

    /// The handle, for the C API. The gallery still owns it.
    dpl_stats *get() noexcept { return handle_.get(); }
    const dpl_stats *get() const noexcept { return handle_.get(); }

private:
    std::pair<std::size_t, std::size_t> shape() const {
        std::pair<std::size_t, std::size_t> out;
        detail::call(dpl_stats_shape, get(), &out.first, &out.second);
        return out;
    }

    std::unique_ptr<dpl_stats, detail::Deleter<dpl_stats_free>> handle_;
};

} // namespace dpl

#endif // DPL_HPP
