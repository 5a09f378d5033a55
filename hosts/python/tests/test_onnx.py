"""ONNX Runtime and OpenCV give our results from an exported model."""

import json

import numpy as np
import onnx
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError

from dpl import DPLClassifier, DPLClassifierCV, Statistics
from onnx_runs import run


def types(exported):
    """The type of the graph's input, and whether anything in the graph is a double."""
    graph = onnx.shape_inference.infer_shapes(exported).graph
    used = {value.type.tensor_type.elem_type for value in graph.value_info}
    used |= {constant.data_type for constant in graph.initializer}
    given = onnx.helper.tensor_dtype_to_np_dtype(graph.input[0].type.tensor_type.elem_type)
    return given, onnx.TensorProto.DOUBLE in used


def assert_agrees(model, X):
    exported = model.to_onnx()
    X = np.asarray(X, types(exported)[0])
    assert {node.domain for node in exported.graph.node} == {""}
    theirs, residuals = run(exported, X=X), model.residuals(X)
    assert_array_equal(theirs["label"], model.predict(X))
    assert_array_equal(model.classes_[list(theirs.values())[1].argmax(1)], theirs.pop("label"))
    scale = np.max(residuals, where=np.isfinite(residuals), initial=0)
    assert_allclose(theirs.pop("residuals"), residuals, rtol=1e-3, atol=1e-3 * scale)
    if hasattr(model, "predict_proba"):
        assert_allclose(theirs.pop("probabilities"), model.predict_proba(X), atol=0.005)
        # Rounding may move a sample past a held-out sample or two, but only rarely.
        errors = np.abs(theirs.pop("familiarity") - model.familiarity(X))
        assert np.all(errors < 0.008)
        assert np.sum(errors > 1e-6) <= 0.05 * len(X)
    else:
        assert_allclose(theirs.pop("scores"), model.decision_function(X), atol=1e-3 * scale)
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
    assert model.to_onnx().ByteSize() < model.report_.bytes + 12_000
    exact = run(model.to_onnx(np.float64), X=digits.test)["residuals"]
    assert_allclose(exact, model.residuals(digits.test), rtol=1e-6, atol=1e-6 * exact.max())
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
    exported = model.to_onnx()
    assert exported.ByteSize() < params["max_bytes"] + 12_000
    assert onnx.TensorProto.INT16 not in {own.data_type for own in exported.graph.initializer}


@pytest.mark.parametrize(
    ("params", "scale", "offset", "given", "has_doubles"),
    [
        ({}, 1, 0, np.float32, False),
        ({"probability": True, "max_bytes": 16_000}, 1, 0, np.float32, False),
        ({"probability": True, "kernel": "rbf"}, 1, 0, np.float32, False),
        ({"standardize": True}, 1, 100, np.float32, False),
        ({}, 1e30, 0, np.float32, False),
        ({}, 1e-30, 0, np.float32, False),
        ({"kernel": "rbf", "width": 128, "gamma": 1e-9}, 1, 0, np.float32, True),
        ({"lam": 5e-6, "gamma": 5e-6}, 1, 300, np.float32, True),
        ({"standardize": True}, 1, 1.7e9, np.float64, True),
        ({"kernel": "rbf", "normalize": False}, 1, 1e6, np.float64, True),
        ({"standardize": True}, 1e60, 0, np.float64, True),
    ],
)
def test_doubles_are_used_only_where_needed(digits, params, scale, offset, given, has_doubles):
    model = DPLClassifier(8, **params).fit(digits.X[:400] * scale + offset, digits.y[:400])
    assert model.score(digits.test * scale + offset, digits.truth) > 0.8
    assert types(model.to_onnx()) == (given, has_doubles)
    assert_agrees(model, digits.test * scale + offset)


def test_the_type_of_the_input_can_be_chosen(digits):
    model = DPLClassifier(8, standardize=True).fit(digits.X + 1e6, digits.y)
    labels = run(model.to_onnx("float32"), X=np.float32(digits.test + 1e6))["label"]
    assert_array_equal(labels, model.predict(digits.test + 1e6))
    with pytest.raises(ValueError, match="float32 or float64, not int8"):
        model.to_onnx(np.int8)


def test_a_sample_far_from_every_landmark(digits):
    params = {"kernel": "rbf", "normalize": False, "tau": 0.05}
    model = DPLClassifier(8, **params).fit(digits.X[:400], digits.y[:400])
    far, exported = np.float32(digits.test[:100] * 3.5), model.to_onnx()
    assert np.median(np.ptp(model.residuals(far), axis=1)) < 1e-7
    assert types(exported) == (np.float32, False)
    assert np.mean(run(exported, X=far)["label"] == model.predict(far)) > 0.97


@pytest.mark.parametrize(
    ("classes", "none"),
    [([0, 1], -(2**63)), (np.uint8([7, 255]), 254), ([2.0, 7.0], np.nan), (["a", "b"], "")],
)
@pytest.mark.parametrize("params", [{}, {"kernel": "rbf", "standardize": True}])
def test_a_sample_that_the_library_refuses_has_no_answer(digits, params, classes, none):
    y, X = np.asarray(classes)[digits.y[:200] % 2], np.float32(digits.test[:3])
    model = DPLClassifier(3, probability=True, **params).fit(digits.X[:200], y)
    X[0, 0], X[1, 5] = np.nan, np.inf  # the first feature is constant
    theirs = run(model.to_onnx(), X=X)
    assert_array_equal(theirs.pop("label"), [none, none, *model.predict(X[2:])])
    for values in theirs.values():
        assert np.isnan(values[:2]).all()
        assert np.isfinite(values[2]).all()


def test_boolean_labels_have_no_value_for_no_answer(digits):
    exported = DPLClassifier(3).fit(digits.X, digits.y > 4).to_onnx()
    with pytest.raises(Exception, match="out of data bounds"):
        run(exported, X=np.full((1, 64), np.nan, np.float32))


def test_the_graph_names_its_features_and_classes(digits):
    frame = pd.DataFrame(digits.X).add_prefix("píxel ")
    exported = DPLClassifier(3).fit(frame, digits.words).to_onnx()
    found = {entry.key: json.loads(entry.value) for entry in exported.metadata_props}
    assert found == {"feature_names": list(frame.columns), "classes": sorted(digits.names)}


@pytest.mark.parametrize(
    "params",
    [{}, {"max_bytes": 16_000}, {"kernel": "rbf", "standardize": True, "max_bytes": 80_000}],
)
def test_opencv(digits, tmp_path, params):
    cv2 = pytest.importorskip("cv2", minversion="5")
    model = DPLClassifier(8, probability=True, **params).fit(digits.X[:400], digits.y[:400])
    onnx.save(model.to_onnx(), tmp_path / "model.onnx")
    net = cv2.dnn.readNetFromONNX(str(tmp_path / "model.onnx"))
    for X in digits.test[:1], digits.test[:50]:
        net.setInput(np.float32(X))
        labels, probabilities, familiarity = net.forward(["label", "probabilities", "familiarity"])
        assert_array_equal(labels.ravel(), model.predict(X))
        assert_allclose(probabilities, model.predict_proba(X), atol=0.005)
        assert_allclose(familiarity.ravel(), model.familiarity(X), atol=0.008)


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
    if "familiarity" in theirs:
        assert_allclose(theirs["familiarity"], model.familiarity(X), atol=1e-6)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_a_file_with_the_boosts_of_format_3(root):
    model = DPLClassifier.load(root / "tests/fixtures/v3-full.dpl")
    X = np.random.default_rng(0).normal(size=(50, model.n_features_in_)).astype(np.float32)
    assert_allclose(run(model.to_onnx(), X=X)["residuals"], model.residuals(X), atol=1e-5)


def test_an_unfitted_estimator_is_refused():
    with pytest.raises(NotFittedError):
        DPLClassifier().to_onnx()
