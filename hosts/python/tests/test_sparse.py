"""Sparse samples are never made dense beyond need."""

import tracemalloc
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from dpl import DPLClassifier, DPLClassifierCV, DPLDetector


@contextmanager
def numpy_takes_at_most(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


def hashed(features):
    texts = [f"topic{i % 77} word{i} and word{i // 3}" for i in range(770)]
    return HashingVectorizer(n_features=features).transform(texts), np.arange(770) % 77


LEARNERS = {
    "fit": lambda **params: DPLClassifier(**params).fit,
    "kernel": lambda **params: DPLClassifier(kernel="rbf", **params).fit,
    "partial_fit": lambda **params: DPLClassifier(**params).partial_fit,
    "standardized stream": lambda **params: DPLClassifier(standardize=True, **params).partial_fit,
    "held out": lambda **params: DPLClassifier(**params).held_out_residuals,
    "one class": lambda **params: DPLDetector(**params).fit,
    "search": lambda **params: DPLClassifierCV(**params).fit,
}


@pytest.mark.parametrize("name", LEARNERS)
def test_a_job_too_large_is_refused_before_anything_is_made_dense(name):
    X, y = hashed(2**20)
    with numpy_takes_at_most(5e6), pytest.raises(MemoryError, match="limit is 500000000"):
        LEARNERS[name](memory_limit=500_000_000)(X, y)


def test_the_librarys_own_estimate_comes_first():
    X, y = hashed(2**15)  # 200 MB when dense, and three times that to train on
    with numpy_takes_at_most(5e6), pytest.raises(MemoryError, match="the job needs about"):
        DPLClassifier(memory_limit=300_000_000).fit(X, y)


@pytest.fixture(scope="module")
def calibrated(digits):
    return DPLClassifier(3, probability=True).fit(digits.X, digits.words)


METHODS = {
    "predict": lambda model, X: [model.predict(X)],
    "residuals": lambda model, X: [model.residuals(X)],
    "predict_proba": lambda model, X: [model.predict_proba(X)],
    "familiarity": lambda model, X: [model.familiarity(X)],
    "codes": lambda model, X: [model.codes(X)],
    "reconstruct": lambda model, X: [model.reconstruct(X, "two")],
    "predict_top": lambda model, X: model.predict_top(X, 3),
    "decide": lambda model, X: model.decide(X, 3),
}


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("count", [0, 898])
def test_blocks_give_the_results_of_dense_samples(digits, calibrated, monkeypatch, name, count):
    monkeypatch.setattr("dpl._sparse._BLOCK_BYTES", 100 * 64 * 8)
    X = digits.test[:count]
    results = METHODS[name](calibrated, sparse.csc_matrix(X)), METHODS[name](calibrated, X)
    for ours, theirs in zip(*results, strict=True):
        (assert_array_equal if ours.dtype.kind == "U" else assert_allclose)(ours, theirs)


@pytest.mark.parametrize("hold", [sparse.coo_array, "frame"])
def test_predicting_takes_memory_for_one_block(hold):
    X, y = hashed(2**10)
    model, many = DPLClassifier(1).fit(X, y % 2), sparse.vstack([X] * 20)  # 126 MB when dense
    if hold == "frame":
        many = pd.DataFrame(many.toarray()).astype(pd.SparseDtype(float, 0))
    model.set_params(memory_limit=20_000_000)
    with numpy_takes_at_most(2e7):
        labels = model.predict(many if hold == "frame" else hold(many))
    assert_array_equal(labels, np.tile(model.predict(X.toarray()), 20))


def test_a_missing_value_in_sparse_samples_is_refused(digits, fitted):
    with pytest.raises(ValueError, match="NaN"):
        fitted.predict(sparse.csr_array(np.where(digits.test == 16, np.nan, digits.test)))
