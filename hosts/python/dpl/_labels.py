"""Labels of any kind as the library's int64 values, and the legend that turns them back.

Whole numbers and booleans go as they are. Others go as their rank among the classes, and the
legend, a JSON text that every host reads, lists their names.
"""

import json
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import assert_all_finite, column_or_1d

from ._arrays import Array, Integers, plain

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_NUMBERS = ["bool", *_INTEGERS, "float32", "float64"]


def _vector(values: Any, name: str = "y") -> Array:
    """One value for each sample, unrounded. scikit-learn turns nullable integers into floats."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} must be a vector, not a sparse matrix")
    if isinstance(values, list | tuple) and values and hasattr(values[0], "detach"):
        values = [plain(value, name)[()] for value in values]  # tensors, as a data set yields them
    array = np.asarray(plain(values, name))
    if isinstance(values, list | tuple) and array.dtype.kind in "fU":
        # NumPy would round large integers, and turn a stray NaN into the class "nan".
        array = np.array(values, dtype=object)
    flat: Array = column_or_1d(array, warn=True)
    return flat


def distinct(values: ArrayLike, name: str) -> tuple[Array, Integers]:
    """The values that occur, in ascending order, and each sample's index among them."""
    try:
        found, index = np.unique(_vector(values, name), return_inverse=True)
    except TypeError as error:
        raise ValueError(f"{name} must be all text or all numbers, with none missing") from error
    if np.any(found != found):
        raise ValueError(f"Input {name} contains NaN, or another missing value")
    return found, index.astype(np.int64, copy=False)


def split(y: ArrayLike | None, name: str = "y") -> tuple[Array, Integers]:
    """`distinct` for labels, which must be of a type that a legend holds."""
    if y is None:
        raise ValueError("training requires y to be passed, but the target y is None")
    classes, index = distinct(y, name)
    if classes.dtype.kind in "OT" or classes.dtype.name == "float16":
        classes = _typed(classes.tolist())
    if classes.dtype.kind != "U" and classes.dtype.name not in _NUMBERS:
        raise ValueError(
            f"Unknown label type: {classes.dtype}. Labels are text, whole numbers or booleans: "
            "convert bytes, dates and other objects to str"
        )
    if classes.dtype.kind == "f":
        assert_all_finite(classes, input_name=name)
        if not _whole(classes):
            raise ValueError("Unknown label type: continuous. y looks like a regression target")
    return classes.astype(classes.dtype.newbyteorder("="), copy=False), index


def clean(y: ArrayLike) -> Array:
    """Each sample's label, in the type that predictions have."""
    classes, index = split(y)
    return classes[index]


def _typed(values: list[Any]) -> Array:
    """An array of a type that holds these very values, or else of objects."""
    exact = [value.item() if isinstance(value, np.generic) else value for value in values]
    for dtype in (None, np.int64, np.uint64):
        with suppress(ValueError, TypeError, OverflowError):
            if (typed := np.array(values, dtype)).tolist() == exact:
                return typed
    return np.fromiter(values, object)


def union(classes: Array, more: Array) -> Array:
    """`classes` itself, unless `more` adds to it."""
    known = set(classes.tolist())
    new = [value for value in more.tolist() if value not in known]
    return split(np.array([*known, *new], object), "classes")[0] if new else classes


def encode(classes: Array) -> tuple[Integers, bytes]:
    """The library's label for each of these ascending classes, and their legend."""
    kind = "string" if classes.dtype.kind == "U" else classes.dtype.name
    values = classes.tolist()
    if kind != "string" and _whole(classes) and all(-(2**63) <= v < 2**63 for v in values):
        legend = "" if kind == "int64" else json.dumps({"type": kind})
        return classes.astype(np.int64), legend.encode()
    ranks = np.arange(len(classes), dtype=np.int64)
    coded = {"type": kind, "labels": ranks.tolist(), "names": [str(value) for value in values]}
    return ranks, json.dumps(coded, ensure_ascii=False).encode()


def _decode(labels: Integers, legend: str) -> Array:
    """What each of the library's labels stands for."""
    # A C program may have put any text in the legend, or added labels that it does not describe.
    try:
        entries = json.loads(legend)
        kind = entries["type"]
        names = dict(zip(entries.get("labels", []), entries.get("names", []), strict=True))
        values: list[Any] = [names.get(label, label) for label in labels.tolist()]
        if kind in ("char", "string"):
            return np.array([str(value) for value in values], dtype=str)
        if kind in _NUMBERS:
            parse = float if kind.startswith("float") else int
            classes = np.array([parse(value) for value in values], dtype=kind)
            return classes if names or classes.tolist() == values else labels.copy()
    except (ValueError, TypeError, KeyError, OverflowError):
        pass
    return labels.copy()


def _whole(classes: Array) -> bool:
    return classes.dtype.kind != "f" or bool(np.all(classes == np.trunc(classes)))
