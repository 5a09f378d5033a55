"""With fill_missing, NaN takes its feature's mean wherever the model runs."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.ensemble import BaggingClassifier

from dpl import DPLClassifier, DPLClassifierCV, DPLDetector
from onnx_runs import run


def with_gaps(X):
    return np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)


@pytest.mark.parametrize(
    "model",
    [
        DPLClassifier(fill_missing=True),
        DPLClassifier(fill_missing=True, max_bytes=20_000, probability=True),
        DPLClassifierCV(fill_missing=True, kernel="rbf", standardize=True, folds=2),
        DPLDetector(fill_missing=True),
    ],
)
def test_a_gap_takes_the_mean(digits, model):
    X, test = with_gaps(digits.X[:300]), with_gaps(digits.test[:200])
    model.fit(X, digits.y[:300])
    filled = np.where(np.isnan(test), np.nanmean(X, axis=0), test)
    assert_allclose(model.residuals(test), model.residuals(filled), atol=1e-6)
    nullable = pd.DataFrame(test).astype("Float64")
    for held in nullable, sparse.csr_array(test):
        assert_array_equal(model.predict(held), model.predict(filled))
    assert_array_equal(run(model.to_onnx(), X=np.float32(test))["label"], model.predict(test))
    assert model.settings_["fill_missing"] is True
    with pytest.raises(ValueError, match="inf"):
        model.predict(np.full((1, 64), np.inf))


@pytest.mark.parametrize("limit", [None, 0])
def test_batches_may_have_gaps(digits, limit):
    X, model = with_gaps(digits.X), DPLClassifier(fill_missing=True, keep_bytes=limit)
    model.partial_fit(X[:400], digits.y[:400]).partial_fit(X[400:], digits.y[400:])
    assert model.score(with_gaps(digits.test), digits.truth) > 0.9


def test_ensembles_pass_gaps_on(digits):
    bag = BaggingClassifier(DPLClassifier(5, fill_missing=True), 2, random_state=0)
    assert bag.fit(with_gaps(digits.X), digits.y).score(with_gaps(digits.test), digits.truth) > 0.8
