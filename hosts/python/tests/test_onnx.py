"""ONNX Runtime gives our results from an exported model."""

import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
import skl2onnx
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from dpl import DPLClassifier, DPLClassifierCV, Statistics


def run(exported, **inputs):
    onnx.checker.check_model(exported, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(exported.SerializeToString(), options)
    return dict(
        zip([o.name for o in session.get_outputs()], session.run(None, inputs), strict=True)
    )


def assert_agrees(model, X):
    X, exported = np.asarray(X, np.float32), model.to_onnx()
    assert {node.domain for node in exported.graph.node} == {""}
    theirs, residuals = run(exported, X=X), model.residuals(X)
    assert_array_equal(theirs.pop("label"), model.predict(X))
    scale = np.max(residuals, where=np.isfinite(residuals), initial=0)
    assert_allclose(theirs.pop("residuals"), residuals, rtol=1e-6, atol=1e-6 * scale)
    if hasattr(model, "predict_proba"):
        assert_allclose(theirs.pop("probabilities"), model.predict_proba(X), atol=1e-4)
        # Rounding may move a sample past one held-out sample, but only rarely.
        errors = np.abs(theirs.pop("familiarity") - model.familiarity(X))
        assert np.all(errors < 0.004)
        assert np.sum(errors > 1e-6) <= 0.02 * len(X)
    assert not theirs


MODELS = {
    "linear": {},
    "few codes": {"rank": 3},
    "boosted": {"boost_rare": True},
    "offset": {"rare_offset": 0.1, "normalize": False},
    "negative offset": {"rare_offset": -0.1, "kernel": "polynomial", "normalize": False},
    "bias": {"bias": True, "normalize": False},
    "standardized": {"standardize": True},
    "rbf": {"kernel": "rbf"},
    "standardized rbf": {"kernel": "rbf", "standardize": True, "landmarks": 150},
    "polynomial": {"kernel": "polynomial", "degree": 3, "normalize": False, "landmarks": 150},
}


@pytest.mark.parametrize("compact", [False, True], ids=["full", "compact"])
@pytest.mark.parametrize("name", MODELS)
def test_every_kind_of_model(digits, name, compact):
    model = DPLClassifier(8, probability=True, **MODELS[name])
    rows = np.flatnonzero((digits.y[:400] > 2) | (np.arange(400) < 50))  # three classes are rare
    model.fit(digits.X[rows], digits.words[rows])
    model = model.compact() if compact else model
    assert_agrees(model, np.vstack([digits.test, digits.test[:5] * 30, -digits.test[:5]]))
    assert model.to_onnx().ByteSize() < model.report_.bytes + 10_000
    blank = np.zeros((1, 64), np.float32)
    assert run(model.to_onnx(), X=blank)["familiarity"] == np.float32(model.familiarity(blank))


EXACT = {"kernel": "rbf", "samples_per_landmark": 1}
BUDGETS = {
    "linear": ({"max_bytes": 16_000}, 8),
    "odd length": ({"max_bytes": 18_000, "standardize": True, "boost_rare": True}, 8),
    "16 bits": ({"max_bytes": 34_000, "atoms": 8}, 16),
    "32 bits": ({"max_bytes": 60_000, "atoms": 8}, 32),
    "rbf": ({"max_bytes": 80_000, "kernel": "rbf"}, 16),
    "polynomial": ({"max_bytes": 80_000, "kernel": "polynomial"}, 16),
    "wide rbf": ({"max_bytes": 150_000, **EXACT, "width": 32, "gamma": 1e-8}, 32),
}


@pytest.mark.parametrize("name", BUDGETS)
def test_a_budgeted_model_stays_small(digits, name):
    params, bits = BUDGETS[name]
    model = DPLClassifier(probability=True, tau=0.05, rare_offset=0.5, **params)
    model.fit(digits.X, digits.words)
    assert model.report_.bits == bits
    stray = digits.test[:20] + 3000 * np.eye(20, 64, 20)  # these need a second 8-bit digit
    assert_agrees(model, np.vstack([digits.test, digits.test[:5] * 30, stray]))
    assert model.to_onnx().ByteSize() < params["max_bytes"] + 10_000


@pytest.mark.parametrize(
    ("params", "scale", "offset"),
    [
        ({"kernel": "rbf", "width": 128, "gamma": 1e-9}, 1, 0),
        ({"standardize": True}, 1, 1e6),
        ({"kernel": "rbf", "normalize": False}, 1, 1e6),
        ({}, 1e30, 0),
        ({}, 1e-30, 0),
    ],
)
def test_what_single_precision_would_ruin(digits, params, scale, offset):
    model = DPLClassifier(8, **params).fit(digits.X[:400] * scale + offset, digits.y[:400])
    assert model.score(digits.test * scale + offset, digits.truth) > 0.9
    assert_agrees(model, digits.test * scale + offset)


@pytest.mark.parametrize("count", [0, 1])
def test_a_tuned_model_and_any_batch_size(digits, count):
    model = DPLClassifierCV(folds=2, kernel="linear").fit(digits.X[:200], digits.y[:200])
    assert_agrees(model, digits.test[:count])


@pytest.mark.parametrize(
    "classes",
    [[False, True], np.int8([-3, 5]), np.uint64([1, 2**64 - 1]), [2.0, 7.0], ["", "猫 %s"]],
)
def test_labels_keep_their_type(digits, classes):
    model = DPLClassifier(3).fit(digits.X, np.asarray(classes)[digits.y % 2])
    labels = run(model.to_onnx(), X=digits.test.astype(np.float32))["label"]
    labels = labels.astype(str) if labels.dtype == object else labels
    assert_array_equal(labels, model.predict(digits.test), strict=True)


def test_columns_are_in_the_order_of_classes(digits):
    gallery, early = Statistics(), digits.y < 4
    for name in digits.names:
        gallery.add(digits.X[digits.words == name], digits.words[digits.words == name])
    assert_agrees(DPLClassifier(4).fit_statistics(gallery), digits.test)
    declared = DPLClassifier(4).partial_fit(digits.X[early], digits.words[early], digits.names)
    known = digits.truth < 4
    calibrated = declared.calibrate(digits.test[known], digits.names[digits.truth[known]])
    assert_agrees(calibrated, digits.X)


@pytest.mark.parametrize("name", ["v1-linear", "v1-tuned-kernel", "v2-compact", "v2-tuned-kernel"])
def test_files_of_earlier_formats(root, name):
    model = DPLClassifier.load(root / f"tests/fixtures/{name}.dpl")
    X = np.random.default_rng(0).normal(size=(50, model.n_features_in_)).astype(np.float32)
    theirs = run(model.to_onnx(), X=X)
    assert_array_equal(theirs["label"], model.predict(X))
    assert ("probabilities" in theirs) == hasattr(model, "predict_proba")
    assert ("familiarity" in theirs) == (model.decide(X).familiarity is not None)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_a_file_with_the_boosts_of_format_3(root):
    model = DPLClassifier.load(root / "tests/fixtures/v3-full.dpl")
    X = np.random.default_rng(0).normal(size=(50, model.n_features_in_)).astype(np.float32)
    assert_allclose(run(model.to_onnx(), X=X)["residuals"], model.residuals(X), atol=1e-5)


def test_an_unfitted_estimator_is_refused():
    with pytest.raises(NotFittedError):
        DPLClassifier().to_onnx()


ESTIMATORS = {
    "plain": DPLClassifier(5, bias=True),
    "calibrated": DPLClassifier(5, kernel="rbf", landmarks=99, probability=True),
    "tuned": DPLClassifierCV(5, kernel="linear", folds=2),
    "grid search": GridSearchCV(DPLClassifier(bias=True), {"atoms": [2, 5]}, cv=2),
}


@pytest.mark.parametrize(
    ("dtype", "how"),
    [(np.float32, {}), (np.float64, {"target_opset": 13, "options": {"zipmap": False}})],
)
@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_whole_pipeline(digits, name, dtype, how):
    pipeline = make_pipeline(StandardScaler(), PCA(30), clone(ESTIMATORS[name]))
    X = digits.test.astype(dtype)
    pipeline.fit(digits.X[:300].astype(dtype), digits.words[:300])
    theirs = run(skl2onnx.to_onnx(pipeline, X[:1], **how), X=X)
    assert np.mean(theirs["label"] == pipeline.predict(X)) > 0.998
    assert ("probabilities" in theirs) == hasattr(pipeline, "predict_proba")
    if "probabilities" in theirs:
        assert_allclose(theirs["probabilities"], pipeline.predict_proba(X), atol=1e-3)


def test_a_pipeline_for_a_table(digits):
    table = pd.DataFrame(digits.X[:, 20:30], dtype=np.float32).add_prefix("p")
    table["hint"] = digits.names[digits.y // 3]
    encode = make_column_transformer((OneHotEncoder(), ["hint"]), remainder=StandardScaler())
    pipeline = make_pipeline(encode, DPLClassifier(4, bias=True)).fit(table, digits.y)
    columns = {name: table[[name]].to_numpy() for name in table}
    theirs = run(skl2onnx.to_onnx(pipeline, table[:1]), **columns)
    assert np.mean(theirs["label"] == pipeline.predict(table)) > 0.998


def test_the_first_conversion_needs_no_import_of_ours():
    program = """
import sys, numpy as np, dpl
assert "onnx" not in sys.modules
from skl2onnx import to_onnx
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
X = np.eye(2, dtype=np.float32)
pipeline = make_pipeline(Normalizer(), dpl.DPLClassifier()).fit(X, ["a", "b"])
for _ in range(2):
    print(*(o.name for o in to_onnx(pipeline, X, options={"zipmap": False}).graph.output))
"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"label residuals\n" * 2
