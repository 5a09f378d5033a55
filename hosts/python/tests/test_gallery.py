"""A gallery's life: enrolling, naming, correcting and explaining."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors import safe_open

from dpl import DPLClassifier, Statistics, _arrays, _library
from dpl._library import check, ffi, lib

KERNELS = pytest.mark.parametrize("kernel", ["linear", "rbf"])


def gallery(digits, kernel):
    return Statistics(kernel=kernel, landmarks=digits.test[:100])


def trained(statistics):
    return DPLClassifier(8).fit_statistics(statistics)


def save_from_c(path, X, ids, names):
    """A gallery as a C program makes it, with a note of its own and named features."""
    options = ffi.gc(lib.dpl_options_new(), lib.dpl_options_free)
    check(lib.dpl_options_set_legend(options, b"the north door"))
    for own, name in names.items():
        check(lib.dpl_options_set_name(options, own, name))
    columns = [ffi.new("char[]", b"f%d" % j) for j in range(X.shape[1])]
    check(lib.dpl_options_set_feature_names(options, columns, len(columns)))
    stats = _library.create("stats", lib.dpl_stats_new, options)
    with _arrays.borrowed(X) as x:
        check(lib.dpl_stats_add(stats, x, *_library.span(ids), ffi.NULL, 0, options))
    check(lib.dpl_stats_save(stats, bytes(path)))


def stored(path):
    """The legend in a file, read without the library."""
    with safe_open(path, "numpy") as file:
        return json.loads(file.metadata()["libdpl"])["legend"]


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_a_class_keeps_its_id_for_life(digits, tmp_path):
    path, (zoe, bob, aaron) = tmp_path / "stats", (digits.X[digits.y == k] for k in range(3))
    ids = np.repeat([101, 205], [20, len(bob)])
    save_from_c(path, np.vstack([zoe[:20], bob]), ids, {101: b"zoe", 205: b"bob"})
    Statistics.load(path).add(zoe[20:21], ["zoe"]).add(aaron, ["aaron"] * len(aaron)).save(path)
    assert sorted(Statistics.load(path).ids.values()) == [101, 205, 206]
    assert "the north door" in stored(path)

    model = trained(Statistics.load(path))
    assert list(model.ids_.items()) == [("aaron", 206), ("bob", 205), ("zoe", 101)]
    assert list(model.classes_) == ["aaron", "bob", "zoe"]
    assert list(model.predict([aaron[0], bob[0], zoe[0]])) == ["aaron", "bob", "zoe"]
    assert model.feature_names_in_[63] == "f63"

    Statistics.load(path).drop("aaron").save(path)
    later = Statistics.load(path).add(aaron, ["ada"] * len(aaron))
    assert later.ids == {"ada": 207, "bob": 205, "zoe": 101}


def test_a_fractional_label_from_another_host(digits):
    stats = Statistics().add(digits.X, digits.y % 3)
    legend = b'{"type": "float64", "labels": [1], "names": ["0.25"]}'
    check(lib.dpl_stats_relabel(stats._handle, [0, 1, 2], 3, legend))
    assert stats.ids == {0: 0, 0.25: 1, 2: 2}
    assert list(stats.drop(0.25).classes) == [0, 2]


@KERNELS
def test_renaming(digits, kernel):
    model = DPLClassifier(8, kernel=kernel).partial_fit(digits.X, digits.words, digits.names)
    before, own = model.predict(digits.test), model.ids_["zero"]
    model.statistics_.rename("zero", "a nought")
    assert_array_equal(model.predict(digits.test), np.where(before == "zero", "a nought", before))
    assert (model.classes_[0], len(model.classes_), model.ids_["a nought"]) == ("a nought", 10, own)


def test_numbers_become_text_when_one_is_named(digits):
    model = DPLClassifier(2).partial_fit(digits.X, digits.y % 2 + 7, classes=[7, 8, 10])
    assert model.statistics_.rename(7, "even").ids == {"8": 8, "even": 7}
    assert list(model.classes_) == ["10", "8", "even"]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda stats: stats.rename("one", "two"), ValueError, "already"),
        (lambda stats: stats.rename("one", 1), TypeError, "never changes"),
        (lambda stats: stats.rename("one", ""), ValueError, "empty"),
        (lambda stats: stats.rename("one", "a\0b"), ValueError, "null"),
        (lambda stats: stats.rename("ten", "x"), ValueError, "no class 'ten'"),
        (lambda stats: stats.drop(0), ValueError, "no class 0"),
        (lambda stats: stats.merge_classes("one", "one"), ValueError, "itself"),
        (lambda stats: stats.remove(np.ones((1, 64)), ["one"]), ValueError, "never added"),
        (lambda stats: stats.remove(np.ones((1, 64)), ["ten"]), ValueError, "no class 'ten'"),
        (lambda stats: Statistics.like(stats), TypeError, "classifier"),
    ],
)
def test_a_bad_change_changes_nothing(digits, tmp_path, change, error, message):
    stats = Statistics().add(digits.X[:200], digits.words[:200])
    stats.save(tmp_path / "before")
    with pytest.raises(error, match=message):
        change(stats)
    stats.save(tmp_path / "after")
    assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes()


@KERNELS
def test_two_classes_that_are_one(digits, kernel, assert_same):
    y = np.where((digits.y == 3) & (np.arange(len(digits.y)) % 2 == 0), "drei", digits.words)
    stats = gallery(digits, kernel).add(digits.X, y)
    own = stats.ids["three"]
    assert stats.merge_classes("three", "drei").ids["three"] == own
    assert_same(trained(stats), trained(gallery(digits, kernel).add(digits.X, digits.words)))


@KERNELS
@pytest.mark.parametrize("count", [200, 899], ids=["few", "many"])
def test_moving_a_mislabelled_sample(digits, kernel, count, assert_same):
    X, right = digits.X[:count], digits.words[:count]
    wrong, weights = np.concatenate([right[5:6], right[1:]]), np.full(count, 2.0)
    stats = gallery(digits, kernel).add(X, wrong, weights)
    stats.remove(X[:1], wrong[:1], [2]).add(X[:1], right[:1], [2])
    assert_same(trained(stats), trained(gallery(digits, kernel).add(X, right, weights)))


@KERNELS
def test_held_out_residuals_find_flipped_labels(digits, kernel):
    y, flipped = digits.y[:400].copy(), np.arange(0, 400, 40)
    y[flipped] = (y[flipped] + 5) % 10
    residuals = DPLClassifier(kernel=kernel).held_out_residuals(digits.X[:400], digits.names[y])
    own = np.unique(digits.names) == digits.names[y][:, None]
    suspicion = residuals[own] / np.where(own, np.inf, residuals).min(axis=1)
    assert len(np.intersect1d(np.argsort(-suspicion)[:20], flipped)) >= 9


@pytest.mark.parametrize("scale", [1, 1000])
def test_a_reconstruction_is_in_the_units_of_the_samples(digits, scale):
    model, X = DPLClassifier(8, tau=0.05).fit(digits.X, digits.words), digits.test * scale
    errors = [np.square(X - model.reconstruct(X, label)).sum(1) for label in model.classes_]
    assert_allclose(np.transpose(errors / np.square(X).sum(1)), model.residuals(X), atol=1e-9)
    with pytest.raises(ValueError, match="no class 'ten'"):
        model.reconstruct(X, "ten")
    with pytest.raises(NotImplementedError, match="kernel"):
        DPLClassifier(2, kernel="rbf", landmarks=20).fit(X, digits.truth).reconstruct(X, 0)
