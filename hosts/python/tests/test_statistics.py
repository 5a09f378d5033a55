"""partial_fit and Statistics give the model of a single fit."""

import inspect
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError

from dpl import DPLClassifier, DPLWarning, Statistics


def state(statistics, tmp_path):
    statistics.save(tmp_path / "state")
    return (tmp_path / "state").read_bytes()


@pytest.mark.parametrize("seed", range(6))
def test_any_batches_equal_one_fit(digits, seed, assert_same):
    rng = np.random.default_rng(seed)
    X, y = digits.X, [digits.y, digits.words][seed % 2]
    params = [{}, {"bias": 9, "balanced": True}, {"kernel": "rbf", "landmarks": X[:80]}][seed % 3]
    if y is digits.words:  # text is numbered as it arrives, and the folds follow that numbering
        params["tau"] = 0.05
    weights = rng.integers(0, 4, len(y)) / 2
    # Nearly sorted by digit, so that each batch lacks most classes. Some are empty.
    order = np.argsort(digits.y + rng.normal(size=len(y)))
    streamed = DPLClassifier(**params)
    for rows in np.split(order, np.sort([0, 1, 50, 50, *rng.integers(1, len(y), 8)])):
        streamed.partial_fit(X[rows], y[rows], sample_weight=weights[rows])
    assert_same(streamed, DPLClassifier(**params).fit(X, y, weights))


def test_the_model_is_solved_once_and_only_when_needed(digits, fitted, monkeypatch, assert_same):
    solves, train = [], Statistics._train
    monkeypatch.setattr(Statistics, "_train", lambda *args: solves.append(1) or train(*args))
    model = DPLClassifier()
    for rows in (slice(0, 100), slice(100, 400)):
        model.partial_fit(digits.X[rows], digits.y[rows])
    assert len(model.classes_) == 10
    assert not solves
    assert_array_equal(model.predict(digits.test), model.predict(digits.test))
    assert len(solves) == 1
    resumed = pickle.loads(pickle.dumps(model)).partial_fit(digits.X[400:], digits.y[400:])
    assert_same(resumed, fitted)
    assert len(solves) == 2


def test_a_rejected_batch_changes_nothing(digits, tmp_path):
    model = DPLClassifier().partial_fit(digits.X, digits.words)
    before = state(model.statistics_, tmp_path)
    for X, y, classes, message in [
        (np.full((1, 64), np.nan), ["a new class"], None, "NaN"),
        (digits.X[:1, :5], ["one"], None, "features"),
        (digits.X[:1], [1], None, "cannot join"),
        (digits.X[:1], ["ten"], digits.names, "not in classes.*ten"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.partial_fit(X, y, classes)
    with pytest.raises(ValueError, match="normalize cannot change"):
        model.set_params(normalize=False).partial_fit(digits.X, digits.words)
    with pytest.raises(ValueError, match="samples_per_landmark cannot change"):
        model.set_params(normalize=None, samples_per_landmark=1).partial_fit(digits.X, digits.words)
    assert state(model.statistics_, tmp_path) == before


def test_a_setting_cannot_go_back_to_none(digits):
    model = DPLClassifier(lam=0.1).partial_fit(digits.X, digits.y)
    assert model.set_params(lam=0.2).partial_fit(digits.X, digits.y).settings_["lam"] == 0.2
    with pytest.raises(ValueError, match="lam cannot go back to None"):
        model.set_params(lam=None).partial_fit(digits.X, digits.y)


@pytest.mark.filterwarnings("error")
def test_a_long_stream_stays_small_and_keeps_the_plain_choices():
    random, model = np.random.default_rng(0), DPLClassifier()
    units, y = 10.0 ** np.arange(-5, 5, 0.1), np.arange(8000) % 3
    for _ in range(4):
        X = (random.normal(size=(8000, 100)) + np.eye(3, 100)[y] * 4) * units
        model.partial_fit(X, y)
    assert model.statistics_.is_stream
    assert len(pickle.dumps(model)) < 500_000
    assert model.settings_["standardize"]
    assert model.score(X, y) > 0.98


def test_a_stream_that_is_fixed_before_its_classes_have_come_warns(digits):
    for rows, classes in (digits.y < 1, None), (digits.y < 4, range(10)):
        with pytest.warns(DPLWarning, match="shuffle the samples"):
            DPLClassifier(keep_bytes=1000).partial_fit(digits.X[rows], digits.y[rows], classes)


def test_one_class_is_not_yet_a_model(digits):
    model = DPLClassifier().partial_fit(digits.X[:1], digits.words[:1])
    assert not hasattr(model, "report_")  # a notebook asks this to display the estimator
    with pytest.raises(NotFittedError, match=r"two classes.*zero"):
        model.predict(digits.test)


def test_partial_fit_after_fit_warns(digits):
    model = DPLClassifier().fit(digits.X, digits.y)
    assert not hasattr(model, "statistics_")
    with pytest.warns(UserWarning, match="afresh"):
        model.partial_fit(digits.X, digits.y)


def test_the_model_follows_a_dropped_class(digits, assert_same):
    model = DPLClassifier().partial_fit(digits.X, digits.words)
    assert "four" in model.predict(digits.test)
    model.statistics_.drop("four")
    rest = digits.words != "four"
    assert_same(model, DPLClassifier().fit(digits.X[rest], digits.words[rest]))
    with pytest.raises(ValueError, match="no class 'four'"):
        model.statistics_.drop("four")


def test_enrolling_a_class_in_saved_statistics(digits, tmp_path, assert_same):
    X, y, new = digits.X, digits.words, digits.words == "five"
    Statistics().add(X[~new], y[~new]).save(tmp_path / "known")
    known = Statistics.load(tmp_path / "known").add(X[new], y[new])
    assert known.n_features == 64
    assert_array_equal(known.weights, np.unique(y, return_counts=True)[1])
    for atoms in (5, 20):
        assert_same(DPLClassifier(atoms).fit_statistics(known), DPLClassifier(atoms).fit(X, y))


@pytest.mark.parametrize("kind", ["text", "mixed integers"])
def test_merging_leaves_the_other_as_it_was(digits, tmp_path, kind, assert_same):
    X, y, low = digits.X, digits.words if kind == "text" else digits.y, digits.y < 4
    other = Statistics().add(X[low], y[low] if kind == "text" else y[low].astype(np.uint8))
    before = state(other, tmp_path)
    total = Statistics().add(X[~low], y[~low]).merge(other).merge(Statistics())
    assert state(other, tmp_path) == before
    assert_same(DPLClassifier().fit_statistics(total), DPLClassifier().fit(X, y))


def test_disagreements_are_errors(digits):
    ours = Statistics().add(digits.X, digits.y)
    stream = Statistics(normalize=True, keep_bytes=0).add(digits.X, digits.y)
    with pytest.raises(ValueError, match=r"normali.*drawn across all the data"):
        stream.merge(Statistics(normalize=False, keep_bytes=0).add(digits.X, digits.y))
    with pytest.raises(ValueError, match="features"):
        ours.merge(Statistics().add(digits.X[:, :9], digits.y))
    with pytest.raises(ValueError, match="same handle"):
        ours.merge(ours)
    with pytest.raises(ValueError, match="normali"):
        DPLClassifier(normalize=False).fit_statistics(stream)


def test_threads_add_to_the_same_statistics(digits, assert_same):
    shared, batches = Statistics(), np.array_split(np.argsort(digits.y), 40)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda rows: shared.add(digits.X[rows], digits.words[rows]), batches))
    assert_same(DPLClassifier().fit_statistics(shared), DPLClassifier().fit(digits.X, digits.words))


def test_classes_ascend_in_every_result_whatever_order_they_came_in(digits):
    X, y, stats = digits.X, digits.words, Statistics()
    for name in digits.names:
        stats.add(X[y == name], y[y == name])
    late, whole = DPLClassifier(5).fit_statistics(stats), DPLClassifier(5).fit(X, y)
    assert_array_equal(stats.classes, whole.classes_)
    assert_array_equal(late.predict(digits.test), whole.predict(digits.test))
    assert_allclose(late.codes(digits.test), whole.codes(digits.test), atol=1e-6)
    assert_allclose(late.synthesis_, whole.synthesis_, atol=1e-6)


def test_displaying_an_estimator_solves_nothing(digits):
    model = DPLClassifier().partial_fit(digits.X, digits.y)
    assert "DPLClassifier" in model._repr_html_()
    model._repr_mimebundle_()
    assert "classes_" in dict(inspect.getmembers(model))  # as a debugger or completion does
    assert not model._state.is_solved
    model.predict(digits.test)
    assert "report_" in dir(model)
