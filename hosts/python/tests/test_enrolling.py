"""What a gallery can do because it keeps its samples: calibrate, tune, explain and forget."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold
from sklearn.preprocessing import normalize

from dpl import DPLClassifier, DPLClassifierCV, DPLWarning, Statistics


def first(digits, count, classes=range(10)):
    """The positions of the first few samples of each of these classes."""
    return np.concatenate([np.flatnonzero(digits.y == k)[:count] for k in classes])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_calibrated_models_gallery_gives_calibrated_models(digits, tmp_path, kernel):
    X, y, old = digits.X[:500], digits.words[:500], digits.y[:500] < 9
    model = DPLClassifier(kernel=kernel, probability=True).fit(X[old], y[old])
    Statistics.like(model).add(X[old], y[old]).save(tmp_path / "gallery")
    gallery = Statistics.load(tmp_path / "gallery").add(X[~old], y[~old])
    grown = DPLClassifier().fit_statistics(gallery)
    assert grown.predict_proba(digits.test).shape[1] == 10
    assert 0.02 < np.mean(grown.familiarity(digits.test) <= 0.05) < 0.15
    assert grown.report_.landmarks == (
        np.sum(np.bincount(digits.y[:500]) // 3) if kernel == "rbf" else 0
    )
    assert not hasattr(DPLClassifier(probability=False).fit_statistics(gallery), "predict_proba")


def test_tuning_afresh_from_a_gallery(digits, assert_same):
    rows = first(digits, 20)
    rows = rows[np.argsort(digits.words[rows], kind="stable")]  # the order of a gallery's samples
    X, y = digits.X[rows], digits.words[rows]
    ours = DPLClassifierCV(cv=3).fit_statistics(Statistics().add(X, y))
    theirs = DPLClassifierCV(folds=3).fit(X, y)
    assert (ours.best_params_, ours.best_score_) == (theirs.best_params_, theirs.best_score_)
    assert_same(ours, theirs)
    with pytest.raises(ValueError, match="number of folds"):
        DPLClassifierCV(cv=KFold()).fit_statistics(Statistics().add(X, y))
    with pytest.raises(TypeError, match="expected Statistics"):
        DPLClassifierCV().fit_statistics(X)


def test_a_gallery_says_when_it_becomes_a_stream(digits, fitted):
    X, y = digits.X, digits.y
    for gallery in Statistics(keep_bytes=150_000), Statistics.like(fitted, keep_bytes=150_000):
        assert not gallery.add(X[:200], y[:200]).is_stream
        with pytest.warns(DPLWarning, match="now a stream"):
            assert gallery.add(X[200:], y[200:]).is_stream
    assert gallery.samples(0).shape == (0, 64)
    for call in (
        DPLClassifierCV().fit_statistics,
        DPLClassifier(probability=True).fit_statistics,
        lambda gallery: gallery.nearest(X[:1], 0),
        lambda gallery: gallery.remove(X[:1], y[:1]),
    ):
        with pytest.raises(ValueError, match="this is a stream"):
            call(gallery)


def test_groups_mean_the_same_in_every_batch(digits):
    """Each writer gives a near copy of the same samples in each batch."""
    noise = np.random.default_rng(0).normal(size=(3, 200, 64))
    batches, y, writers = digits.X[:200] + 2 * noise, digits.y[:200], np.arange(200) // 2
    X, new = np.concatenate(batches), digits.test + 2 * np.resize(noise, digits.test.shape)

    def rejected(model):
        return np.mean(model.familiarity(new) <= 0.05)

    whole = DPLClassifier(probability=True).fit(X, np.tile(y, 3), groups=np.tile(writers, 3))
    for groups in writers, np.char.add("writer ", writers.astype(str)):
        gallery, stream = Statistics.like(whole), DPLClassifier(probability=True)
        for shift, batch in enumerate(batches):
            rows = np.roll(np.arange(200), 50 * shift)
            for half in rows[:100], rows[100:]:
                gallery.add(batch[half], y[half], groups=groups[half])
                stream.partial_fit(batch[half], y[half], groups=groups[half])
        for model in DPLClassifier().fit_statistics(gallery), stream:
            assert rejected(model) == pytest.approx(rejected(whole), abs=0.06)
    with pytest.raises(ValueError, match="groups"):
        Statistics.like(whole).add(batches[0], y)


def test_boost_rare_recognises_newcomers_and_a_gallery_remembers_it(digits, assert_same):
    rows = np.concatenate([first(digits, 60, range(8)), first(digits, 4, [8, 9])])
    X, y, new = digits.X[rows], digits.y[rows], digits.truth >= 8
    plain, boosted = (DPLClassifier(tau=0.05, boost_rare=on).fit(X, y) for on in (False, True))
    recalls = [model.score(digits.test[new], digits.truth[new]) for model in (plain, boosted)]
    assert recalls[1] > recalls[0] + 0.1
    for gallery in Statistics(boost_rare=True).add(X, y), Statistics.like(boosted).add(X, y):
        assert_same(DPLClassifier(tau=0.05).fit_statistics(gallery), boosted)
    tuned = DPLClassifierCV(kernel="linear").fit_statistics(gallery)
    assert_same(DPLClassifier(**tuned.best_params_).fit(X, y), tuned)
    assert tuned.settings_["boost_rare"] is True


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_nearest_samples_explain_a_label(digits, kernel):
    X, y, test = digits.X[:200], digits.words[:200], digits.test[:30]
    model = DPLClassifier(5, kernel=kernel).fit(X, y)
    gallery, labels = Statistics.like(model).add(X, y), model.predict(test)
    positions, distances = gallery.nearest(test, labels, 3)
    for row, label in enumerate(labels):
        assert_array_equal(gallery.samples(label), X[y == label])
        apart = cdist(normalize(test[[row]]), normalize(X[y == label]))[0]
        assert_array_equal(positions[row], np.argsort(apart)[:3])
        assert_allclose(distances[row], np.sort(apart)[:3])
    twos = gallery.nearest(sparse.csr_array(test[labels == "two"]), "two", 3)[0]
    assert_array_equal(twos, positions[labels == "two"])
    for label, k, message in [
        ("ten", 1, "no class 'ten'"),
        (labels[:2], 1, "2 labels for 30"),
        ("two", 0, "k is 0"),
        ("two", 99, "k is 99"),
    ]:
        with pytest.raises(ValueError, match=message):
            gallery.nearest(test, label, k)


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize("each", [1, 3])
def test_dropping_the_classes_that_own_the_landmarks(digits, each, compact):
    old, new = first(digits, 10, [0, 1]), first(digits, 10, [2, 3])
    model = DPLClassifier(kernel="rbf", samples_per_landmark=each).fit(
        digits.X[old], digits.words[old]
    )
    gallery = Statistics.like(model.compact() if compact else model)
    gallery.add(digits.X[old], digits.words[old]).add(digits.X[new], digits.words[new])
    assert DPLClassifier().fit_statistics(gallery.drop("zero")).report_.landmarks == 3 * (
        10 // each
    )
    left = DPLClassifier().fit_statistics(gallery.drop("one"))
    assert left.report_.landmarks == 2 * (10 // each)
    assert left.score(digits.X[new], digits.words[new]) == 1


def test_a_sample_is_removed_whole_unless_a_weight_is_given(digits):
    X, y = digits.X[:30], digits.y[:30] % 2
    gallery = Statistics().add(X, y, np.full(30, 2))
    assert gallery.remove(X[:3], y[:3]).weights.sum() == 54
    assert gallery.remove(X[3:6], y[3:6], np.ones(3)).weights.sum() == 51


def test_several_classes_are_dropped_together_or_not_at_all(digits):
    gallery = Statistics().add(digits.X, digits.words)
    with pytest.raises(ValueError, match="no class 'ten'"):
        gallery.drop("one", "ten")
    assert set(gallery.drop("one", "two").classes) == set(digits.names) - {"one", "two"}


def test_a_heavy_sample_comes_and_goes_exactly(digits, fitted, assert_same):
    gallery, heavy = Statistics().add(digits.X, digits.y), (digits.X[:1] + 1, [0], [2e8])
    assert_same(DPLClassifier().fit_statistics(gallery.add(*heavy).remove(*heavy)), fitted)
    with pytest.raises(ValueError, match="never added"):
        gallery.remove(-digits.X[:1], digits.y[:1])


def test_a_class_that_is_emptied_and_filled_keeps_its_id(digits):
    gallery, rows = Statistics().add(digits.X, digits.words), digits.words == "four"
    before, batch = gallery.ids, (digits.X[rows], digits.words[rows])
    assert "four" not in gallery.remove(*batch).ids
    assert gallery.add(*batch).ids == before


def test_a_gallery_from_a_tiny_model_grows_its_atoms(digits, assert_same):
    paper = DPLClassifier(tau=0.05).fit(digits.X, digits.y)
    tiny = DPLClassifier(tau=0.05).fit(digits.X[first(digits, 3)], digits.y[first(digits, 3)])
    gallery = Statistics.like(tiny).add(digits.X, digits.y)
    assert_same(DPLClassifier().fit_statistics(gallery), paper)


def test_no_two_classes_go_by_one_name(digits):
    gallery = Statistics().add(digits.X, digits.y % 2 + 1)
    with pytest.raises(ValueError, match="already goes by"):
        gallery.rename(1, "2")
    gallery.rename(1, "3").add(digits.X[:2], ["3", "1"])
    assert list(gallery.classes) == ["1", "2", "3"]
