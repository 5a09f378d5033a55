"""Labels of any kind as the library's int64 values, and the legend that turns them back.

Whole numbers and booleans go as they are. Others go as their rank among the classes, and the
legend, a JSON text that every host reads, lists their names.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import assert_all_finite, column_or_1d

from ._arrays import Array, Integers
from ._library import CData, check, ffi, span, text

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_NUMBERS = ["bool", *_INTEGERS, "float32", "float64"]


def split(y: ArrayLike | None) -> tuple[Array, Array]:
    """The classes in ascending order, and each sample's index among them."""
    if y is None:
        raise ValueError("training requires y to be passed, but the target y is None")
    if isinstance(y, list | tuple) and any(isinstance(label, str) for label in y):
        y = np.array(y, dtype=object)  # or NumPy would turn a stray NaN into the class "nan"
    try:
        classes, index = np.unique(column_or_1d(y, warn=True), return_inverse=True)
    except TypeError as error:
        raise ValueError("labels must be all text or all numbers, with none missing") from error
    if classes.dtype.kind in "OT" or classes.dtype == np.float16:
        classes = np.array(classes.tolist())
    if classes.dtype.kind != "U" and classes.dtype.name not in _NUMBERS:
        raise ValueError(
            f"Unknown label type: {classes.dtype}. Labels are text, whole numbers or booleans"
        )
    if classes.dtype.kind == "f":
        assert_all_finite(classes, input_name="y")
        if not _whole(classes):
            raise ValueError("Unknown label type: continuous. y looks like a regression target")
    return classes, index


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


class Classes:
    """The classes of a model or of statistics, whose labels may be in another order."""

    def __init__(
        self,
        handle: CData,
        count: int,
        get_labels: Callable[..., int],
        get_legend: Callable[..., int],
    ) -> None:
        self.labels, legend = np.empty(count, np.int64), ffi.new("const char **")
        check(get_labels(handle, *span(self.labels)))
        check(get_legend(handle, legend))
        self._values = _decode(self.labels, text(legend[0]))
        self._order = np.argsort(self._values, kind="stable")
        self.ascending = self._values[self._order]

    def of(self, labels: Integers) -> Array:
        return self._values.take(np.searchsorted(self.labels, labels))

    def label_of(self, value: Any) -> int | None:
        values = self._values.tolist()
        return int(self.labels[values.index(value)]) if value in values else None

    def labels_for(self, y: ArrayLike) -> Integers:
        """The library's label for each of y, which must all be among the classes."""
        classes, index = split(y)
        known = dict(zip(self._values.tolist(), self.labels.tolist(), strict=True))
        if strays := [value for value in classes.tolist() if value not in known]:
            raise ValueError(f"y has labels that are not classes of the model: {strays[:10]}")
        return np.array([known[value] for value in classes.tolist()], np.int64)[index]

    def arrange(self, results: Array, axis: int = 0) -> Array:
        """Results that the library gave by label, in the order of `ascending`."""
        in_order = np.all(np.diff(self._order) > 0)
        return results if in_order else results.take(self._order, axis)


def _decode(labels: Integers, legend: str) -> Array:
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
