"""Labels and groups as users hold them. Labels come back as they went in."""

import enum

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from dpl import DPLClassifier, DPLClassifierCV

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


LARGE, HUGE = np.array([2**53, 2**53 + 1, 2**53 + 2]), np.array([1, 2**63, 2**63 + 1], np.uint64)
TEXT, FLAGS = np.array(["a", "b", "ü"]), np.array([False, True])
HELD = {
    "Int64": (LARGE, lambda y: pd.Series(y, dtype="Int64")),
    "UInt64": (HUGE, lambda y: pd.Series(y, dtype="UInt64")),
    "boolean": (FLAGS, lambda y: pd.Series(y, dtype="boolean")),
    "extension array": (LARGE, pd.array),
    "arrow integers": (LARGE, lambda y: pd.Series(y, dtype="int64[pyarrow]")),
    "arrow booleans": (FLAGS, lambda y: pd.Series(y, dtype="bool[pyarrow]")),
    "arrow text": (TEXT, lambda y: pd.Series(y, dtype="string[pyarrow]")),
    "categories in their own order": (TEXT, lambda y: pd.Categorical(y, ["ü", "z", "a", "b"])),
    "nullable categories": (LARGE, lambda y: pd.Series(y, dtype="Int64").astype("category")),
    "index": (LARGE, pd.Index),
    "series with an index": (TEXT, lambda y: pd.Series(y, np.arange(len(y))[::-1])),
    "one column": (LARGE, lambda y: pd.DataFrame({"id": y}, dtype="Int64")),
    "list": (HUGE, np.ndarray.tolist),
    "objects": (HUGE, lambda y: y.astype(object)),
    "big-endian": (LARGE, lambda y: pd.Series(y.astype(">i8"))),
    "big-endian text": (TEXT, lambda y: y.astype(">U1")),
    "nothing masked": (LARGE, np.ma.masked_array),
    "polars": (HUGE, pl.Series),
    "polars booleans": (FLAGS, pl.Series),
    "polars enum": (TEXT, lambda y: pl.Series(y.tolist(), dtype=pl.Enum(["ü", "a", "b"]))),
    "polars column": (TEXT, lambda y: pl.DataFrame({"name": y})),
    "arrow chunks": (LARGE, lambda y: pa.chunked_array([y[:9], y[9:]])),
    "arrow dictionary": (TEXT, lambda y: pa.array(y).dictionary_encode()),
}


@pytest.mark.filterwarnings("ignore:A column-vector y")
@pytest.mark.parametrize("name", HELD)
def test_labels_in_any_container(digits, name):
    classes, hold = HELD[name]
    X, index = digits.X, digits.y % len(classes)
    clean, y = DPLClassifier(3).fit(X, index), hold(classes[index])
    for model in DPLClassifier(3).fit(X, y), DPLClassifier(3).partial_fit(X, y, classes):
        assert_array_equal(model.predict(X), classes[clean.predict(X)], strict=True)
        assert model.score(X, y) == clean.score(X, index) < 1


def scores(digits, groups):
    search = DPLClassifierCV(3, kernel="linear", bias=False, standardize=False, gamma=1e-3)
    return search.fit(digits.X[:90], digits.y[:90], groups=groups).cv_results_["mean_test_brier"]


@pytest.mark.parametrize(
    "groups",
    [
        pd.array(LARGE),
        HUGE.tolist(),
        np.array([b"a", b"b", b"c"]),
        np.array([0.25, 0.5, 1]),
        np.arange(3).astype("datetime64[D]"),
        pl.Series(TEXT),
    ],
)
def test_groups_may_be_anything_that_sorts(digits, groups):
    index = np.arange(90) // 30
    held = [groups[i] for i in index] if isinstance(groups, list) else groups[index]
    assert_array_equal(scores(digits, held), scores(digits, index))


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_group_is_refused(digits, missing):
    with pytest.raises(ValueError, match=r"groups.*missing"):
        scores(digits, [1, 2, missing] * 30)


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
        (pd.Series([1, None, 2], dtype="Int64"), "missing"),
        (pd.Series([True, None, False], dtype="boolean"), "missing"),
        (pd.Categorical([1, None, 2]), "missing"),
        (pl.Series([1, None, 2]), "missing"),
        (pl.Series(["a", None, "b"]), "missing"),
        (np.ma.masked_equal([1, 2, 3], 3), "masked"),
        (np.array([b"a", b"b", b"b"]), "convert bytes"),
        (pd.Series([b"a", b"b", b"b"]), "convert bytes"),
        (np.arange(3).astype("datetime64[D]"), "dates"),
        (pd.Series(pd.date_range("2000", periods=3, tz="UTC")), "dates"),
        (pd.cut([1, 2, 3], 2), "other objects"),
        (list(enum.Enum("Kind", "a b c")), "all text or all numbers"),
        (["a", "a\0", "b"], "Unknown label type"),
        ([-1, 2**63 + 1, 2**63 + 2], "Unknown label type"),
        (np.eye(3), "1d array"),
        (sparse.eye(3), "sparse"),
    ],
)
def test_bad_labels(y, message):
    with pytest.raises(ValueError, match=message):
        DPLClassifier().fit(np.eye(3), y)
