"""Probabilities, unknowns, the top candidates and compact models."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import cross_val_score

from dpl import DPLClassifier, DPLClassifierCV, DPLWarning, Statistics


def test_probability_gives_probabilities_and_finds_strangers(digits, tmp_path):
    known, truth = digits.y < 8, digits.names[digits.truth]
    DPLClassifier(probability=True).fit(digits.X[known], digits.words[known]).save(tmp_path / "m")
    model, known = DPLClassifier.load(tmp_path / "m"), digits.truth < 8
    assert log_loss(truth[known], model.predict_proba(digits.test[known])) < 0.2
    familiarity = model.familiarity(digits.test)
    assert roc_auc_score(known, familiarity) > 0.9
    assert 0.02 < np.mean(familiarity[known] <= 0.05) < 0.1
    assert model.familiarity(np.zeros((1, 64))) <= familiarity.min()


def test_scikit_learn_scores_by_the_probabilities(digits):
    model = DPLClassifier(10, probability=True)
    assert min(cross_val_score(model, digits.X, digits.y, cv=2, scoring="roc_auc_ovr")) > 0.95


def test_an_uncalibrated_model_says_what_to_call(digits, fitted):
    assert not hasattr(fitted, "predict_proba")
    assert not hasattr(fitted, "predict_log_proba")
    with pytest.raises(AttributeError, match=r"probability=True.*calibrate\(X, y\)"):
        fitted.predict_proba(digits.test)
    with pytest.raises(NotImplementedError, match=r"probability=True.*calibrate\(X, y\)"):
        fitted.familiarity(digits.test)
    with pytest.raises(ValueError, match=r"not classes of the model: \['eight'"):
        fitted.calibrate(digits.X, digits.words)


def test_a_stream_is_calibrated_while_it_keeps_its_samples(digits):
    X, y = digits.X, digits.y % 2
    model = DPLClassifier(5, probability=True, keep_bytes=600_000).partial_fit(X[:400], y[:400])
    assert hasattr(model, "predict_proba")
    assert not model._state.is_solved
    expected = DPLClassifier(5, probability=True).fit(X, y).predict_proba(digits.test)
    assert_allclose(
        model.partial_fit(X[400:], y[400:]).predict_proba(digits.test), expected, 0, 0.05
    )

    model.partial_fit(np.vstack([X + 1, X + 2]), np.tile(y, 2))
    with pytest.warns(DPLWarning, match=r"calibrate\(X, y\).*keep_bytes"):
        assert model.score(X, y) > 0.8
    assert not hasattr(model, "predict_proba")


@pytest.mark.parametrize(
    ("rows", "message"), [(slice(2), "fewer than"), (slice(None), "trained on")]
)
def test_a_misleading_calibration_warns(digits, fitted, rows, message):
    X, y = (digits.test, digits.truth) if rows.stop else (digits.X, digits.y)
    with pytest.warns(DPLWarning, match=message):
        fitted.calibrate(X[rows], y[rows])


def test_decide_gives_what_three_calls_would(digits, fitted):
    model = DPLClassifier(9, probability=True).fit(digits.X, digits.words)
    labels, probabilities, familiarity = model.decide(digits.test, 3)
    assert_array_equal(labels, model.predict_top(digits.test, 3)[0])
    assert_allclose(probabilities, -np.sort(-model.predict_proba(digits.test))[:, :3])
    assert_array_equal(familiarity, model.familiarity(digits.test))
    plain = fitted.decide(digits.test)
    assert_array_equal(plain.labels, fitted.predict(digits.test)[:, None], strict=True)
    assert plain.probabilities is plain.familiarity is None
    with pytest.raises(ValueError, match="10 classes"):
        model.decide(digits.test, 11)


def test_a_gallery_whose_labels_are_out_of_order(digits):
    late = digits.y > 4
    gallery = Statistics().add(digits.X[~late], digits.words[~late])
    model = DPLClassifier().fit_statistics(gallery.add(digits.X[late], digits.words[late]))
    truth = digits.names[digits.truth]
    calibrated = model.calibrate(digits.test[::2], truth[::2])
    assert not hasattr(model, "predict_proba")
    assert log_loss(truth[1::2], calibrated.predict_proba(digits.test[1::2])) < 0.2

    labels, least = calibrated.predict_top(digits.test, np.int8(3))
    residuals = model.residuals(digits.test)
    assert_array_equal(labels, model.classes_[np.argsort(residuals)[:, :3]])
    assert_allclose(least, np.sort(residuals)[:, :3], atol=1e-12)
    for k in -1, 0, 11:
        with pytest.raises(ValueError, match="10 classes"):
            model.predict_top(digits.test, k)


@pytest.mark.parametrize("kind", [DPLClassifier(probability=True), DPLClassifierCV()])
def test_a_compact_model_only_classifies(digits, kind):
    X, test = (pd.DataFrame(x).add_prefix("pixel") for x in (digits.X, digits.test))
    full = kind.fit(X, digits.words)
    small = pickle.loads(pickle.dumps(full.compact()))
    assert len(pickle.dumps(small)) < 0.55 * len(pickle.dumps(full))
    assert_array_equal(small.predict(test), full.predict(test))
    assert_allclose(small.predict_proba(test), full.predict_proba(test), atol=1e-3)
    assert not hasattr(small, "synthesis_")
    with pytest.raises(NotImplementedError, match="compact"):
        small.codes(test)
    with pytest.raises(ValueError, match="feature names"):
        small.predict(test.iloc[:, ::-1])
