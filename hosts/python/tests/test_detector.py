"""DPLDetector learns one class, and rejects what is unlike it."""

import pickle

import dask.array as da
import numpy as np
import pytest
import skl2onnx
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import dpl.dask
from dpl import DPLClassifier, DPLDetector
from onnx_runs import run


@pytest.fixture(scope="module")
def good(digits):
    return np.random.default_rng(0).permutation(digits.X[digits.y < 4])


@pytest.fixture(scope="module")
def detector(good):
    return DPLDetector().fit(good)


def test_it_rejects_strangers_and_about_alpha_of_the_rest(digits, detector):
    known, labels = digits.truth < 4, detector.predict(digits.test)
    assert 0.01 < np.mean(labels[known] == -1) < 0.09
    assert np.mean(labels[~known] == -1) > 0.3
    assert roc_auc_score(known, detector.score_samples(digits.test)) > 0.9


@pytest.mark.parametrize("alpha", [0, 0.05, 0.5])
def test_every_result_agrees_with_the_familiarity(digits, good, alpha):
    model = DPLDetector().fit(good[:99]).set_params(alpha=alpha)  # 0.05 is one of its 100 levels
    familiarity, scores = model.familiarity(digits.test), model.score_samples(digits.test)
    assert_array_equal(model.predict(digits.test), np.where(familiarity <= alpha, -1, 1))
    assert_array_equal(model.decision_function(digits.test) < 0, familiarity <= alpha)
    assert np.all(np.diff(familiarity[np.argsort(scores)]) >= 0)
    assert len(np.unique(scores)) > 5 * len(np.unique(familiarity))


def test_files_pickles_and_settings(digits, good, detector, fitted, tmp_path):
    detector.save(tmp_path / "one")
    fitted.save(tmp_path / "ten")
    expected = detector.score_samples(digits.test)
    for same in DPLDetector.load(tmp_path / "one"), pickle.loads(pickle.dumps(detector)):
        assert_array_equal(same.score_samples(digits.test), expected)
    again = DPLDetector(**detector.settings_).fit(good)
    assert_allclose(again.residuals(digits.test), detector.residuals(digits.test), atol=1e-6)
    with pytest.raises(ValueError, match=r"use DPLClassifier\.load"):
        DPLDetector.load(tmp_path / "ten")
    with pytest.raises(ValueError, match=r"use DPLDetector\.load"):
        DPLClassifier.load(tmp_path / "one")


def test_groups_keep_near_copies_from_flattering_the_calibration(digits, good):
    noise = np.random.default_rng(0).normal(size=(4, 100, 64))
    X, groups = np.concatenate(good[:100] + 2 * noise), np.tile(np.arange(100), 4)
    new = good[100:200] + 2 * noise[0]
    grouped, apart = (DPLDetector().fit(X, groups=own) for own in (groups, np.arange(400)))
    assert np.mean(grouped.predict(new) == -1) < np.mean(apart.predict(new) == -1)


def test_calibrating_on_other_samples(digits, detector):
    known = digits.test[digits.truth < 4]
    assert np.mean(detector.calibrate(known).predict(known) == -1) == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize("params", [{}, {"max_bytes": 20_000}, {"kernel": "linear", "atoms": 9}])
def test_onnx(digits, good, params):
    model, X = DPLDetector(**params).fit(good), np.float32(digits.test)
    assert model.report_.bytes <= params.get("max_bytes", np.inf)
    theirs = run(model.to_onnx(), X=X)
    assert list(theirs) == ["label", "scores", "residuals", "familiarity"]
    assert np.mean(theirs["label"] == model.predict(X)) > 0.998
    assert_allclose(theirs["scores"][:, 0], model.decision_function(X), atol=0.008)


def test_a_pipeline_converts(digits, good):
    pipeline, X = make_pipeline(StandardScaler(), DPLDetector()).fit(good), np.float32(digits.test)
    labels = run(skl2onnx.to_onnx(pipeline, X[:1]), X=X)["label"]
    assert np.mean(labels == pipeline.predict(X)) > 0.998


def test_dask(digits, detector):
    labels = dpl.dask.predict(detector, da.from_array(digits.test, (300, 64))).compute()
    assert_array_equal(labels, detector.predict(digits.test), strict=True)


def test_errors(good):
    for alpha in 1, -0.1, "0.05":
        with pytest.raises(ValueError, match="alpha is"):
            DPLDetector(alpha=alpha).fit(good)
    with pytest.raises(ValueError, match=r"one.class"):
        DPLClassifier().fit(good, np.zeros(len(good)))
