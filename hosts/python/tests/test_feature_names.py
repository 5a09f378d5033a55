"""Columns in another order are refused everywhere, after saving and loading too."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from dpl import DPLClassifier, DPLClassifierCV, Statistics

NAMES = ["", *(f"píxel {j} %s" for j in range(1, 64))]
SWAPPED = [*NAMES[:20], NAMES[21], NAMES[20], *NAMES[22:]]
COLUMN = "píxel 21 %s"
FRAMES = pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])


def frame(X, names=NAMES, kind=pd.DataFrame):
    return kind(dict(zip(names, X.T, strict=True)))


@FRAMES
def test_statistics_refuse_another_order(digits, tmp_path, kind):
    X, y, swapped = frame(digits.X, kind=kind), digits.y, frame(digits.X, SWAPPED, kind)
    Statistics().add(X, y).save(tmp_path / "stats")
    stats = Statistics.load(tmp_path / "stats")
    assert stats.feature_names == NAMES
    for change in (
        lambda: stats.add(swapped, y),
        lambda: stats.remove(swapped, y),
        lambda: stats.merge(Statistics().add(swapped, y)),
        lambda: Statistics(kernel="rbf", landmarks=X[:9]).add(swapped, y),
        lambda: DPLClassifier(kernel="rbf", landmarks=X[:9]).fit(swapped, y),
    ):
        with pytest.raises(ValueError, match=COLUMN):
            change()
    assert stats.weights.sum() == len(y)
    assert list(DPLClassifier(2).fit_statistics(stats).feature_names_in_) == NAMES


@pytest.mark.parametrize(
    "train",
    [
        DPLClassifier(2).fit,
        DPLClassifier(2).partial_fit,
        DPLClassifier(2, standardize=True).partial_fit,
        lambda X, y: DPLClassifierCV(2, kernel="linear", folds=2).fit(X, y).compact(),
    ],
)
def test_a_file_keeps_the_names(digits, tmp_path, train):
    model = train(frame(digits.X), digits.y)
    model.save(tmp_path / "model")
    loaded, test = DPLClassifier.load(tmp_path / "model"), frame(digits.test)
    assert_array_equal(loaded.feature_names_in_, np.array(NAMES, object), strict=True)
    assert_array_equal(loaded.predict(test), model.predict(test))
    with pytest.raises(ValueError, match="same order"):
        loaded.predict(test[SWAPPED])
    with pytest.raises(ValueError, match=COLUMN):
        Statistics.like(loaded).add(test[SWAPPED], digits.truth)


@pytest.mark.filterwarnings("ignore:X has feature names")
def test_names_that_come_after_the_first_batch(digits):
    model = DPLClassifier(2).partial_fit(digits.X, digits.y)
    assert model.statistics_.feature_names is None
    model.partial_fit(frame(digits.X), digits.y)
    with pytest.raises(ValueError, match=COLUMN):
        model.predict(frame(digits.test, SWAPPED))
