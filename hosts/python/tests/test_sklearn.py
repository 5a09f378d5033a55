"""The estimators in scikit-learn's and Python's own machinery."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from dpl import DPLClassifier, DPLClassifierCV, DPLDetector

# Many of scikit-learn's checks train on noise.
pytestmark = pytest.mark.filterwarnings("ignore::dpl.DPLWarning")

LINEAR = {"kernel": "linear", "standardize": False, "bias": False}


@pytest.mark.filterwarnings("ignore:partial_fit is starting afresh")
@parametrize_with_checks(
    [
        DPLClassifier(),
        DPLClassifier(probability=True, fill_missing=True),
        DPLClassifierCV(),
        DPLDetector(),
    ]
)
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", [DPLClassifier, DPLClassifierCV, DPLDetector])
def test_column_names_are_checked(kind):
    check_dataframe_column_names_consistency(kind.__name__, kind())


def test_a_standardising_pipeline_gets_the_bias_that_it_needs():
    X, y = load_iris(return_X_y=True)

    def score(estimator):
        pipeline = make_pipeline(StandardScaler(), estimator)
        return pipeline.fit(X[::2], y[::2]).score(X[1::2], y[1::2])

    assert score(DPLClassifier(tau=0.05)) < 0.8
    assert score(DPLClassifier()) > 0.9
    assert score(DPLClassifierCV()) > 0.9


def test_grid_search_in_two_processes_equals_one(digits):
    search = GridSearchCV(DPLClassifier(), {"atoms": np.array([2, 20])}, cv=2, error_score="raise")
    serial = clone(search).fit(digits.X, digits.words)
    parallel = search.set_params(n_jobs=2).fit(digits.X, digits.words)
    assert parallel.best_params_ == {"atoms": 20}
    scores = [run.cv_results_["mean_test_score"] for run in (serial, parallel)]
    np.testing.assert_array_equal(*scores)


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_pickle_keeps_every_bit(digits, fitted, protocol):
    copy = pickle.loads(pickle.dumps(fitted, protocol))
    np.testing.assert_array_equal(copy.residuals(digits.test), fitted.residuals(digits.test))
    np.testing.assert_array_equal(copy.synthesis_, fitted.synthesis_)


def test_pickles_of_the_first_release(root):
    old = pickle.loads((root / "hosts/python/tests/fixtures/release-1.0.pickle").read_bytes())
    X, y, estimators = old["X"], old["y"], old["estimators"]
    for name, estimator in estimators.items():
        held = pd.DataFrame(X, columns=list("abcd")) if name == "fit" else X
        np.testing.assert_allclose(estimator.residuals(held), old["residuals"][name], atol=1e-6)
    assert estimators["stream"].partial_fit(X[:1], ["new"]).score(X[1:], y[1:]) == 1
    assert b"ann" not in pickle.dumps(estimators["dropped"])
    assert DPLClassifier().fit_statistics(old["statistics"]).score(X, y) == 1


def test_pickles_of_the_second_release(root):
    old = pickle.loads((root / "hosts/python/tests/fixtures/release-2.pickle").read_bytes())
    X, y, estimators = old["X"], old["y"], old["estimators"]
    for name, estimator in estimators.items():
        np.testing.assert_allclose(estimator.residuals(X), old["residuals"][name], atol=1e-6)
        for newer in "max_bytes", "rare_offset", "samples_per_landmark":
            assert clone(estimator).get_params()[newer] is None
    assert estimators["search"].best_params_["lam"] in estimators["search"].cv_results_["param_lam"]
    assert np.isnan(estimators["search"].cv_results_["split0_test_score"]).all()
    assert list(estimators["calibrated"].decide(X).labels[:, 0]) == list(y)
    assert estimators["stream"].partial_fit(X[:1] * 9, ["kim"]).score(X[1:], y[1:]) == 1
    assert b"ann" not in pickle.dumps(estimators["dropped"].partial_fit(X[4:], y[4:]))
    assert DPLClassifier().fit_statistics(old["statistics"]).score(X, y) == 1
    assert old["report"].stop == "energy"
    assert (old["report"].warnings, old["report"].run_length) == ((), None)


@pytest.mark.parametrize("kind", [DPLClassifier(3, probability=True), DPLClassifierCV(3, **LINEAR)])
def test_a_pool_maps_the_methods_for_probabilities(digits, kind):
    model, parts = clone(kind).fit(digits.X, digits.words), np.array_split(digits.test, 3)
    with multiprocessing.Pool(1) as pool:
        plain, logs = (pool.map(f, parts) for f in (model.predict_proba, model.predict_log_proba))
    np.testing.assert_allclose(np.vstack(plain), model.predict_proba(digits.test))
    np.testing.assert_allclose(np.exp(np.vstack(logs)), np.vstack(plain))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing_after_the_parent_has_trained(digits, fitted, method, assert_same):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system has no {method}")
    with multiprocessing.get_context(method).Pool(1) as pool:
        trained = pool.apply_async(DPLClassifier().fit, (digits.X, digits.y)).get(120)
        labels = pool.apply_async(fitted.predict, (digits.test,)).get(120)
    assert_same(trained, fitted)
    np.testing.assert_array_equal(labels, fitted.predict(digits.test))


def test_threads_share_a_model(digits, fitted):
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(fitted.predict, np.array_split(digits.test, 16)))
    np.testing.assert_array_equal(np.concatenate(parts), fitted.predict(digits.test))
