"""Carrying on with the settings and the feature map of a model, or of a first batch."""

import numpy as np
import pytest

from dpl import DPLClassifier, DPLClassifierCV, Statistics


@pytest.fixture(scope="module", params=["linear", "rbf"])
def tuned(request, digits):
    known = digits.y < 9
    search = DPLClassifierCV(7, kernel=request.param, standardize=True, grid={"lam": [0.02, 0.05]})
    return search.fit(digits.X[known], digits.words[known])


def test_carrying_on_from_a_tuned_model(digits, tuned, tmp_path, assert_same):
    X, y, new = digits.X, digits.words, digits.y == 9
    tuned.save(tmp_path / "model")
    Statistics.like(DPLClassifier.load(tmp_path / "model")).add(X[~new], y[~new]).save(
        tmp_path / "s"
    )
    stats = Statistics.load(tmp_path / "s")
    assert_same(DPLClassifier().fit_statistics(stats), tuned)
    model = DPLClassifier().fit_statistics(stats.add(X[new], y[new]))
    # The landmarks and the offset follow the classes. Every other setting is the tuned one.
    following = "landmarks", "rare_offset"
    grown = tuned.settings_ | {name: model.settings_[name] for name in following}
    assert model.settings_ == grown
    assert (model.report_.landmarks > tuned.report_.landmarks) == (tuned.kernel == "rbf")
    assert model.ids_ == tuned.ids_ | {"nüne": 9}
    assert np.mean(model.predict(digits.test[digits.truth == 9]) == "nüne") > 0.8
    given = {"lam": 0.5, "rare_offset": 0.01}
    assert DPLClassifier(**given).fit_statistics(stats).settings_ == grown | given


def test_partial_fit_takes_the_best_parameters(digits, tuned, assert_same):
    X, y = digits.X[digits.y < 9], digits.words[digits.y < 9]
    assert_same(DPLClassifier(**tuned.best_params_).partial_fit(X, y), tuned)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "params",
    [
        {"kernel": "rbf"},
        {"kernel": "polynomial", "landmarks": 50},
        {"standardize": True},
        {"bias": True},
    ],
)
def test_the_samples_so_far_fix_the_map_as_fit_would(digits, params, weighted, assert_same):
    batch, params = (digits.X[:150], digits.words[:150]), {**params, "tau": 0.05}
    weights = np.arange(150) % 3 if weighted else None
    model = DPLClassifier(**params, keep_bytes=0).partial_fit(*batch, None, weights)
    assert model.statistics_.is_stream
    assert_same(model, DPLClassifier(**params).fit(*batch, weights))


@pytest.mark.parametrize(
    "params", [{"kernel": "rbf", "samples_per_landmark": 1}, {"standardize": True}]
)
def test_a_small_first_batch_limits_nothing(digits, params, assert_same):
    X, y, params = digits.X, digits.y, {**params, "tau": 0.05}
    for limit, reference in (None, None), (0, X[:60]):
        model = DPLClassifier(**params, keep_bytes=limit).partial_fit(X[:60], y[:60])
        whole = DPLClassifier(**params, landmarks=reference).fit(X, y)
        assert_same(model.partial_fit(X[60:], y[60:]), whole)
