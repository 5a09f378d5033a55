"""skl2onnx converts the estimators wherever it converts scikit-learn's own."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import skl2onnx
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from dpl import DPLClassifier, DPLClassifierCV, DPLWarning
from onnx_runs import run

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


def pair(member):
    return [("a", member), ("b", make_pipeline(PCA(20), clone(member)))]


ENSEMBLES = {
    "voting": lambda m: VotingClassifier(
        pair(m), voting="soft" if m.probability else "hard", flatten_transform=False
    ),
    "bagging": lambda m: BaggingClassifier(m, n_estimators=3, max_features=0.8, random_state=0),
    "stacking": lambda m: StackingClassifier(pair(m), cv=2),
    "calibrated": lambda m: CalibratedClassifierCV(m, cv=2),
    "bagged pipelines": lambda m: BaggingClassifier(make_pipeline(PCA(20), m), 3, random_state=0),
    "calibrated pipeline": lambda m: CalibratedClassifierCV(make_pipeline(PCA(20), m), cv=2),
}


@pytest.mark.parametrize(("probability", "count"), [(False, 2), (False, 4), (True, 2)])
@pytest.mark.parametrize("name", ENSEMBLES)
def test_inside_an_ensemble(digits, name, probability, count):
    ensemble = ENSEMBLES[name](DPLClassifier(6, tau=0.05, probability=probability))
    X = np.float32(digits.test[:200])
    ensemble.fit(digits.X[:200], digits.names[digits.y[:200] % count])
    theirs = run(skl2onnx.to_onnx(ensemble, X[:1], options={"zipmap": False}), X=X)
    assert_array_equal(theirs["label"], ensemble.predict(X))
    if hasattr(ensemble, "predict_proba"):
        assert_allclose(theirs["probabilities"], ensemble.predict_proba(X), atol=1e-3)


def test_an_ensemble_that_needs_probabilities_says_so(digits):
    ensemble = OneVsRestClassifier(DPLClassifier(3, tau=0.05)).fit(digits.X, digits.y % 2)
    with pytest.raises(ValueError, match="probability=True"):
        skl2onnx.to_onnx(ensemble, np.float32(digits.X[:1]))


@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline], ids=["alone", "pipeline"])
def test_the_options_for_classifiers(digits, wrap):
    X, own = np.float32(digits.test[:50]), DPLClassifier(5, probability=True)
    model = wrap(own).fit(digits.X[:200], digits.words[:200])

    def converted(option, of=model):
        options = {id(of): {"zipmap": False, option: True}}
        return run(skl2onnx.to_onnx(model, X[:1], options=options), X=X)

    assert_array_equal(model.classes_[converted("nocl")["label"]], model.predict(X))
    assert_array_equal(converted("output_class_labels")["class_labels"], model.classes_)
    assert_allclose(converted("raw_scores", own)["scores"], model.decision_function(X), atol=1e-4)


def test_an_input_that_is_too_narrow_for_the_model(digits):
    model, X = DPLClassifier(5, standardize=True).fit(digits.X + 1e9, digits.y), digits.test + 1e9
    assert_array_equal(run(skl2onnx.to_onnx(model, X[:1]), X=X)["label"], model.predict(X))
    with pytest.warns(DPLWarning, match="input of float64"):
        skl2onnx.to_onnx(model, np.float32(X[:1]))


@pytest.mark.parametrize("first", ["dpl", "skl2onnx"])
def test_nothing_needs_registering_whichever_is_imported_first(first):
    program = f"""
import sys, importlib.util, numpy as np, {first}
assert ("onnx" in sys.modules) == {first == "skl2onnx"} and importlib.util.find_spec("skl2onnx")
from dpl import DPLClassifier
from sklearn.ensemble import BaggingClassifier
class Mine(DPLClassifier): pass
X = np.eye(2, dtype=np.float32).repeat(9, axis=0)
bag = BaggingClassifier(Mine(tau=0.05), 1, random_state=0).fit(X, X[:, 0] > 0)
from skl2onnx import to_onnx
print(*(o.name for o in to_onnx(bag, X, options=dict(zipmap=False)).graph.output))
"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"label probabilities\n"
