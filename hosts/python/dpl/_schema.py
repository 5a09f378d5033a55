"""How the `dpl` command read the table that a model came from, so that a frame is read alike.

docs/formats.md describes the schema, which is JSON in the metadata of a model or a gallery.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from . import _cells
from ._arrays import Array, Floats, Samples, feature_names, samples
from ._library import CData, text_of


@dataclass(frozen=True)
class _Column:
    name: str  # "" if the table had no header
    role: str  # "number", "category" or "vector", or one that gives no features, such as "label"
    first: int  # its first feature
    width: int  # its number of features
    values: list[str]  # a category's

    def read(self, cells: Array, at: int) -> Floats:
        name = self.name or str(at + 1)
        if self.role == "category":
            return _cells.one_hot(cells, name, self.values)
        if self.role == "vector":
            return _cells.vectors(cells, name, self.width)
        return _cells.numbers(cells, name)


class Schema:
    """Every column of the table, from left to right."""

    def __init__(self, stored: dict[str, Any], count: int, names: list[str] | None) -> None:
        self._count, self._names = count, names
        self.means = np.array(stored["means"], float) if stored.get("means") else None
        self._columns: list[_Column] = []
        # Only the columns that are not plain numbers are listed.
        listed, first = {column["at"]: column for column in stored.get("columns", ())}, 0
        while first < count or len(self._columns) <= max(listed, default=-1):
            plain = {"name": names[first].strip() if names and first < count else ""}
            own = listed.get(len(self._columns), plain | {"role": "number"})
            roles: Any = own["role"]
            role, detail = (roles, None) if isinstance(roles, str) else next(iter(roles.items()))
            values: Any = detail if role == "category" else []
            width = {"number": 1, "category": len(values), "vector": detail}.get(role) or 0
            self._columns.append(_Column(own.get("name", ""), role, first, width, values))
            if (first := first + width) > count:
                raise ValueError(f"the model's schema does not suit its {count} features")
        self._inputs = [column for column in self._columns if column.width]

    @classmethod
    def of(
        cls, get: Callable[..., int], handle: CData, count: int, names: list[str] | None
    ) -> Self | None:
        """The schema in the metadata that `get` reads, if it says anything about the columns."""
        try:
            stored = json.loads(text_of(get, handle, b"schema"))
            is_telling = stored.get("columns") or stored.get("means")
            return cls(stored, count, names) if is_telling and count else None
        except (ValueError, LookupError, TypeError, AttributeError):
            return None  # there is none, or a program keeps text of its own under that key

    def is_table(self, X: Any) -> bool:
        """Whether X is a frame of the table's own columns, and not of the model's features."""
        if not hasattr(X, "columns") or not self._columns:
            return False
        if given := feature_names(X):
            return given != self._names and not (self._names is None and self._is_encoded(X))
        return not self._is_encoded(X)

    def _is_encoded(self, X: Any) -> bool:
        try:
            return bool(X.shape[1] == self._count and self._stray(samples(X)) is None)
        except (ValueError, TypeError):  # it holds text
            return False

    def encode(self, X: Any) -> Samples:
        """The features of a frame for which `is_table` holds."""
        out, names = np.empty((X.shape[0], self._count)), feature_names(X)
        for column, at in zip(self._inputs, self._find(names, X.shape[1]), strict=True):
            cells = X.iloc[:, at] if hasattr(X, "iloc") else X[(names or [])[at]]
            out[:, column.first : column.first + column.width] = column.read(np.asarray(cells), at)
        return self._filled(out)

    def checked(self, x: Samples) -> Samples:
        """Samples that are given as the model's features, unless they look like the table."""
        if x.shape[1] != self._count:
            return x  # for the usual error
        if self._count <= len(self._columns) and (column := self._stray(x)):
            raise ValueError(
                f"X is as wide as the model, but its features for {column.name or 'a category'} "
                "are not one-hot. If it holds the table's own columns, pass it as a frame"
            )
        return self._filled(x)

    def _find(self, names: list[str] | None, width: int) -> list[int]:
        """The position of each input among a frame's columns."""
        if names and all(column.name for column in self._inputs):
            places = {name.strip(): at for at, name in enumerate(names)}
            if absent := [column.name for column in self._inputs if column.name not in places]:
                raise ValueError(f"X has no column for {absent[:10]}")
            return [places[column.name] for column in self._inputs]
        unlabelled = [column for column in self._columns if column.role != "label"]
        for columns in self._columns, unlabelled, self._inputs:
            if len(columns) == width:
                return [at for at, column in enumerate(columns) if column.width]
        raise ValueError(
            f"X has {width} columns, but the model's table has {len(self._columns)}, of which "
            f"{len(self._inputs)} are inputs"
        )

    def _stray(self, x: Samples) -> _Column | None:
        """A category whose features in x are not those of any one of its values."""
        for column in (column for column in self._inputs if column.role == "category"):
            own = x[:, column.first : column.first + column.width]
            own = np.nan_to_num(own if isinstance(own, np.ndarray) else own.toarray())
            if not (np.isin(own, (0, 1)).all() and (own.sum(axis=1) <= 1).all()):
                return column
        return None

    def _filled(self, x: Samples) -> Samples:
        """Before models could fill gaps, the command did, from the means in its schema."""
        if self.means is None or not isinstance(x, np.ndarray) or not np.isnan(x).any():
            return x
        return np.where(np.isnan(x), self.means, x)


def read(X: Any, schema: Schema | None) -> tuple[Samples, list[str] | None]:
    """The samples of X, and any names of theirs that are still to be checked."""
    if schema and schema.is_table(X):
        return schema.encode(X), None
    return schema.checked(samples(X)) if schema else samples(X), feature_names(X)
