"""Data as users hold it gives the result of clean data."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from dpl import DPLClassifier


def packed(X):
    records = np.zeros(len(X), [("flag", "u1"), ("x", "f8", X.shape[1])])
    records["x"] = X
    return records["x"]


IN_PLACE = {
    "f64": np.array,
    "f32": lambda X: X.astype(np.float32),
    "u8": lambda X: X.astype(np.uint8),
    "fortran": np.asfortranarray,
    "sliced": lambda X: X.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "reversed": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "frame": pd.DataFrame,
}
CONVERTED = {
    "list": np.ndarray.tolist,
    "int16": lambda X: X.astype(np.int16),
    "big-endian": lambda X: X.astype(">f8"),
    "packed": packed,
    "sparse": sparse.csr_array,
    "mixed frame": lambda X: pd.DataFrame(X).astype({0: "Int64", 5: "uint8"}),
}


@pytest.mark.parametrize("name", IN_PLACE | CONVERTED)
def test_layouts(digits, fitted, name):
    hold = (IN_PLACE | CONVERTED)[name]
    model = DPLClassifier().fit(hold(digits.X), digits.y.repeat(2)[::2])
    assert_allclose(model.residuals(hold(digits.test)), fitted.residuals(digits.test), atol=1e-9)


@pytest.mark.parametrize("name", [*IN_PLACE, "int16"])
def test_only_other_types_are_copied(digits, name):
    X = (IN_PLACE | CONVERTED)[name](np.tile(digits.X, (10, 4)))
    y = np.tile(digits.y, 10)
    tracemalloc.start()  # sees NumPy's allocations
    try:
        DPLClassifier(2).fit(X, y).predict(X)
        DPLClassifier(2).partial_fit(X, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (peak < X.size / 2) == (name in IN_PLACE)


def test_read_only_memory_maps(digits, fitted, tmp_path, assert_same):
    arrays = {"X": digits.X.astype(np.uint8), "y": digits.y, "w": np.ones(len(digits.y))}
    for name, array in arrays.items():
        np.save(tmp_path / name, array)
    maps = [np.load(tmp_path / f"{name}.npy", mmap_mode="r") for name in arrays]
    assert_same(DPLClassifier().fit(*maps), fitted)


LABELS = {
    "bool": np.array([False, True]),
    "int8": np.array([-128, 5, 127], np.int8),
    "int64": np.array([-(2**63), 0, 2**63 - 1]),
    "uint64": np.array([1, 2**63, 2**64 - 1], np.uint64),
    "float32": np.array([-1, 2, 7], np.float32),
    "huge floats": np.array([-1e300, 2.0, 1e19]),
    "text": np.array(["", '%s {0} "\\\n', "猫\0x"]),
}


@pytest.mark.parametrize("name", LABELS)
@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_labels_come_back_in_their_own_type_from_a_file(digits, tmp_path, name, method):
    classes = LABELS[name]
    index = digits.y % len(classes)
    getattr(DPLClassifier(), method)(digits.X, classes[index]).save(tmp_path / "model")
    labels = DPLClassifier.load(tmp_path / "model").predict(digits.test)
    expected = classes[DPLClassifier().fit(digits.X, index).predict(digits.test)]
    assert_array_equal(labels, expected, strict=True)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_pandas_text_labels(digits, fitted, dtype):
    model = DPLClassifier().fit(digits.X, pd.Series(digits.words, dtype=dtype))
    assert_array_equal(model.predict(digits.test), digits.names[fitted.predict(digits.test)])


@pytest.mark.parametrize("dtype", [object, "Int64", "category"])
def test_pandas_number_labels(digits, fitted, dtype, assert_same):
    assert_same(DPLClassifier().fit(digits.X, pd.Series(digits.y, dtype=dtype)), fitted)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a", None, "b"], "none missing"),
        (["a", np.nan, "b"], "none missing"),
        (pd.Series(["a", None, "b"], dtype="string"), "none missing"),
        (["a", 1, "b"], "all text or all numbers"),
        ([1, np.nan, 2], "NaN"),
        ([0.5, 1, 2], "continuous"),
        ([1, 2], "2 labels"),
    ],
)
def test_bad_labels(y, message):
    with pytest.raises(ValueError, match=message):
        DPLClassifier().fit(np.eye(3), y)


def test_no_samples_give_no_labels(digits, fitted):
    assert fitted.predict(digits.test[:0]).shape == (0,)
