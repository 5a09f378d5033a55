"""Labels and groups in whatever container a user has, checked and sorted."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import assert_all_finite, column_or_1d

from ._arrays import Array, Integers, plain

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_NUMBERS = ["bool", *_INTEGERS, "float32", "float64"]


def _vector(values: Any, name: str = "y") -> Array:
    """The values as a vector. Unlike scikit-learn, this never turns large integers into floats."""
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


def groups(values: ArrayLike | None, count: int) -> Integers | None:
    """The groups of `count` samples, which may be anything that sorts, numbered from 0."""
    if values is None:
        return None
    numbers = distinct(values, "groups")[1]
    if len(numbers) != count:
        raise ValueError(f"there are {len(numbers)} groups for {count} samples")
    return numbers


def lasting_groups(values: ArrayLike | None) -> Integers | None:
    """Groups as numbers that mean the same in every batch and every host, for a gallery."""
    if values is None:
        return None
    found, index = distinct(values, "groups")
    return np.array([_group(value) for value in found.tolist()], np.int64)[index]


def _group(value: object) -> int:
    """A whole number stands for itself, and anything else has the FNV-1a hash of its text."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    with suppress(ValueError):
        if -(2**63) <= int(text) < 2**63 and str(int(text)) == text:
            return int(text)
    code = 0xCBF29CE484222325
    for byte in text.encode():
        code = (code ^ byte) * 0x100000001B3 % 2**64
    return code - 2**64 * (code >> 63)


def split(y: ArrayLike | None, name: str = "y") -> tuple[Array, Integers]:
    """`distinct` for labels, which must be text, whole numbers or booleans."""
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
        if np.any(classes != np.trunc(classes)):
            raise ValueError("Unknown label type: continuous. y looks like a regression target")
    return classes.astype(classes.dtype.newbyteorder("="), copy=False), index


def clean(y: ArrayLike) -> Array:
    """Each sample's label, in the type that predictions have."""
    classes, index = split(y)
    return classes[index]


def _typed(values: list[Any]) -> Array:
    """The values as an array of a NumPy type that holds them exactly, or else of objects."""
    exact = [value.item() if isinstance(value, np.generic) else value for value in values]
    for dtype in (None, np.int64, np.uint64):
        with suppress(ValueError, TypeError, OverflowError):
            if (typed := np.array(values, dtype)).tolist() == exact:
                return typed
    return np.fromiter(values, object)


def union(classes: Array, more: Array) -> Array:
    """The sorted labels of both arrays. If `more` adds none, this is `classes` in its own type."""
    known = set(classes.tolist())
    new = [value for value in more.tolist() if value not in known]
    return split(np.array([*known, *new], object), "classes")[0] if new else classes


def joined(first: Array, second: Array) -> Array:
    """The labels of two batches as one vector. NumPy alone might round them, or make them text."""
    is_alike = first.dtype.kind == second.dtype.kind
    both = np.concatenate([first, second], dtype=None if is_alike else object)
    return both if is_alike else clean(both)
