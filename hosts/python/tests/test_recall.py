"""An operating point, and each class's held-out recall."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from dpl import DPLClassifier, DPLClassifierCV, Statistics
from onnx_runs import run


def parts(count, seed):
    """Two classes that overlap. The rare one sorts last, but comes first."""
    y = np.where(np.arange(count) < count // 10, "scrap", "good")
    return np.random.default_rng(seed).normal(size=(count, 5)) + 0.8 * (y == "scrap")[:, None], y


TRAIN, TEST = parts(1500, 0), parts(5000, 1)
WAYS = {
    "fit": lambda **asked: DPLClassifier(**asked).fit(*TRAIN),
    "budget": lambda **asked: DPLClassifier(max_bytes=4000, **asked).fit(*TRAIN),
    "tune": lambda **asked: DPLClassifierCV(kernel="linear", **asked).fit(*TRAIN),
    "calibrate": lambda **asked: (
        DPLClassifier().fit(*parts(500, 2)).set_params(**asked).calibrate(*TRAIN)
    ),
    "gallery": lambda **asked: DPLClassifier(**asked).fit_statistics(
        Statistics().add(*(own[:150] for own in TRAIN)).add(*(own[150:900] for own in TRAIN))
    ),
    "batches": lambda **asked: (
        DPLClassifier(**asked)
        .partial_fit(*(own[150:900] for own in TRAIN))
        .partial_fit(*(own[:150] for own in TRAIN))
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_recall_is_held(tmp_path, way):
    model, (X, y) = WAYS[way](recall={"scrap": 0.9}), TEST
    labels, recalls = model.predict(X), model.report_.recalls
    assert 0.85 < np.mean(labels[y == "scrap"] == "scrap") < 0.97
    assert list(recalls) == ["good", "scrap"]
    assert 0.9 <= recalls["scrap"] < 0.93
    assert recalls["good"] == pytest.approx(np.mean(labels[y == "good"] == "good"), abs=0.06)
    model.save(tmp_path / "model")
    loaded = DPLClassifier.load(tmp_path / "model")
    assert loaded.recall == model.settings_["recall"] == {"scrap": 0.9}
    assert_array_equal(loaded.predict(X), labels)
    assert np.mean(run(model.to_onnx(), X=np.float32(X))["label"] == labels) > 0.999


def test_a_stream_cannot_hold_one():
    model = DPLClassifier(recall={"scrap": 0.9}, keep_bytes=0).partial_fit(*TRAIN)
    with pytest.raises(ValueError, match="recall needs the samples"):
        model.predict(TEST[0])
    point = model.set_params(recall=None).partial_fit(*parts(100, 3))
    point = point.set_params(recall={"scrap": 0.9}).calibrate(*TEST)
    assert point.report_.recalls["scrap"] == pytest.approx(0.9, abs=0.01)


def test_without_one_the_rare_class_is_mostly_missed():
    assert DPLClassifier(probability=True).fit(*TRAIN).report_.recalls["scrap"] < 0.6
    assert DPLClassifier(tau=0.05).fit(*TRAIN).report_.recalls == {}


@pytest.mark.parametrize(
    ("recall", "error", "message"),
    [
        (0.9, TypeError, "must be a dict"),
        ({"scrap": 0.9, "good": 0.9}, ValueError, "only one class"),
        ({"Scrap": 0.9}, ValueError, "'Scrap', but the classes are .'good', 'scrap'"),
        ({"scrap": 95}, ValueError, "95"),
        ({"scrap": 0.999}, ValueError, "999"),
    ],
)
def test_errors(recall, error, message):
    with pytest.raises(error, match=message):
        DPLClassifier(recall=recall).fit(*TRAIN)


def test_onnx_is_as_fair_to_the_rare_class_as_the_library():
    model, (X, y) = DPLClassifier(probability=True).fit(*TRAIN), TEST
    familiarity = run(model.to_onnx(), X=np.float32(X))["familiarity"]
    assert np.abs(familiarity - model.familiarity(X)).max() < 0.005
    assert np.mean(familiarity[y == "scrap"] <= 0.05) < 0.12
