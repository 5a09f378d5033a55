"""Samples and weights as users hold them give the result of clean data."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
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
    "i8": lambda X: X.astype(np.int8),
    "i16": lambda X: X.astype(np.int16),
    "u16": lambda X: X.astype(np.uint16),
    "i32": lambda X: X.astype(np.int32),
    "fortran": np.asfortranarray,
    "sliced": lambda X: X.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "reversed": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "frame": pd.DataFrame,
}
CONVERTED = {
    "list": np.ndarray.tolist,
    "big-endian": lambda X: X.astype(">f8"),
    "packed": packed,
    "sparse": sparse.csr_array,
    "int64": lambda X: X.astype(np.int64),
    "uint64": lambda X: X.astype(np.uint64),
    "float16": lambda X: X.astype(np.float16),
    "long double": lambda X: X.astype(np.longdouble),
    "objects": lambda X: X.astype(object),
    "nothing masked": lambda X: np.ma.masked_less(X, 0),
    "rows": list,
    "sparse uint8": lambda X: sparse.coo_matrix(X.astype(np.uint8)),
    "big-endian frame": lambda X: pd.DataFrame(X.astype(">f8")),
    "big-endian float32 frame": lambda X: pd.DataFrame(X.astype(">f4")),
    "big-endian int16 frame": lambda X: pd.DataFrame(X.astype(">i2")),
    "frame in both byte orders": lambda X: pd.DataFrame(X).astype({3: ">f8", 4: ">i4"}),
    "frame with an index": lambda X: pd.DataFrame(X, index=np.arange(len(X))[::-1]),
    "nullable frame": lambda X: pd.DataFrame(X).convert_dtypes(),
    "arrow frame": lambda X: pd.DataFrame(X).convert_dtypes(dtype_backend="pyarrow"),
    "categorical columns": lambda X: pd.DataFrame(X).astype({3: "category", 4: "category"}),
    "sparse frame": lambda X: pd.DataFrame(X).astype(pd.SparseDtype(float, 0)),
    "sparse frame filled with 16": lambda X: pd.DataFrame(X).astype(pd.SparseDtype(float, 16)),
    "polars": lambda X: pl.DataFrame(X),
    "mixed polars": lambda X: pl.DataFrame(X).cast(
        {"column_0": pl.Boolean, "column_3": pl.UInt64, "column_4": pl.Int8}
    ),
    "polars column of arrays": lambda X: pl.Series(X),
    "arrow table": lambda X: pa.table({str(j): column for j, column in enumerate(X.T)}),
    "mixed frame": lambda X: pd.DataFrame(X).astype({0: "Int64", 5: "uint8"}),
}


@pytest.mark.parametrize("name", IN_PLACE | CONVERTED)
def test_layouts(digits, fitted, name):
    hold = (IN_PLACE | CONVERTED)[name]
    model = DPLClassifier().fit(hold(digits.X), digits.y.repeat(2)[::2])
    assert_allclose(model.residuals(hold(digits.test)), fitted.residuals(digits.test), atol=1e-9)


@pytest.mark.parametrize("name", [*IN_PLACE, "int64"])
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


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16", "int32", "uint32"])
def test_integers_over_their_whole_range(dtype):
    limits = np.iinfo(dtype)
    X = np.random.default_rng(0).integers(limits.min, limits.max, (20, 9), dtype, endpoint=True)
    model = DPLClassifier(2, tau=0.05).fit(X.astype(float), np.arange(20) % 2)
    assert_allclose(model.residuals(X), model.residuals(X.astype(float)), atol=1e-12)


def test_read_only_memory_maps(digits, fitted, tmp_path, assert_same):
    arrays = {"X": digits.X.astype(np.uint8), "y": digits.y, "w": np.ones(len(digits.y))}
    for name, array in arrays.items():
        np.save(tmp_path / name, array)
    maps = [np.load(tmp_path / f"{name}.npy", mmap_mode="r") for name in arrays]
    assert_same(DPLClassifier().fit(*maps), fitted)


DAYS = np.arange(3).astype("datetime64[D]").astype("datetime64[ms]")
MASKED = np.ma.masked_equal(np.eye(3), 0)
UNUSABLE = {
    "masked": (MASKED, "masked"),
    "masked rows": (list(MASKED), "masked"),
    "dates": (DAYS[:, None], "dates"),
    "durations": (DAYS[:, None] - DAYS, "durations"),
    "complex": (np.eye(3) * 1j, "Complex"),
    "bytes": (np.full((3, 2), b"x"), "could not convert"),
    "records": (np.zeros(3, "f8,f8"), "2D|cast"),
    "a series": (pd.Series([1.0, 2, 3]), "2-dimensional"),
    "pandas NA": (pd.DataFrame({"a": pd.array([1, None, 2]), "b": 1.0}), "NaN"),
    "pandas dates": (pd.DataFrame({"a": DAYS, "b": 1.0}), "dates"),
    "pandas text": (pd.DataFrame({"a": pd.Categorical(list("xyz")), "b": 1.0}), "'x'|to float"),
    "sparse NaN": (pd.DataFrame([[1, np.nan]] * 3).astype(pd.SparseDtype(float)), "NaN"),
    "polars null": (pl.DataFrame({"a": [1, None, 2], "b": 1.0}), "NaN"),
    "polars dates": (pl.DataFrame({"a": DAYS, "b": 1.0}), "dates"),
    "polars text": (pl.DataFrame({"a": list("xyz"), "b": 1}).cast({"a": pl.Categorical}), "'x'"),
    "arrow dates": (pa.table({"a": DAYS}), "dates"),
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_what_is_not_a_matrix_of_numbers_is_refused(name):
    X, message = UNUSABLE[name]
    with pytest.raises((ValueError, TypeError), match=message):
        DPLClassifier().fit(X, [0, 1, 1])


WEIGHTS = {
    "list": np.ndarray.tolist,
    "big-endian": lambda w: w.astype(">f8"),
    "float16": lambda w: w.astype(np.float16),
    "nullable": lambda w: pd.Series(w, np.arange(len(w))[::-1], "UInt8"),
    "arrow": lambda w: pd.Series(w, dtype="int64[pyarrow]"),
    "categorical": pd.Categorical,
    "polars": pl.Series,
}


@pytest.mark.parametrize("name", WEIGHTS)
def test_weights(digits, name, assert_same):
    X, y, weights = digits.X, digits.y, np.arange(len(digits.y)) % 3 * 2
    model = DPLClassifier(5).fit(X, y, WEIGHTS[name](weights))
    assert_same(model, DPLClassifier(5).fit(X, y, weights))
    assert model.score(X, y, WEIGHTS[name](weights)) == model.score(X, y, weights)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (MASKED[0], "masked"),
        (DAYS, "real numbers"),
        ([1j, 1, 1], "real numbers"),
        (pd.Series([1, pd.NA, 1]), "none missing"),
        (pl.Series([1, None, 1]), "NaN"),
        (pd.DataFrame([1, 1, 1]), "must be a vector"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(ValueError, match=message):
        DPLClassifier().fit(np.eye(3), [0, 1, 1], weights)


def test_no_samples_give_no_labels(digits, fitted):
    assert fitted.predict(digits.test[:0]).shape == (0,)
