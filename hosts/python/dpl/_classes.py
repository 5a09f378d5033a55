"""The user's labels, turned into the library's int64 labels and back by its table of labels.

Here "label" is the user's own value. Variables call the int64 `ids`, after the released `ids_`.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Array, Integers
from ._library import CData, check, ffi, lib, span, text

_NUL = b"\xc0\x80"  # how the library spells a zero byte within a label


def spelled(label: object) -> bytes:
    """A label as the text that the library takes."""
    return str(label).encode().replace(b"\0", _NUL)


def encode(options: CData, classes: Array) -> Integers:
    """The int64 of each of these distinct labels. The options keep the table back to them."""
    kind = "string" if classes.dtype.kind == "U" else classes.dtype.name
    values = [ffi.new("char[]", spelled(label)) for label in classes.tolist()]
    ids, name = np.empty(len(values), np.int64), b"" if kind == "int64" else kind.encode()
    check(lib.dpl_options_encode_labels(options, name, values, len(values), *span(ids)))
    return ids


def _decode(handle: CData, get_values: Callable[..., int], ids: Integers) -> Array:
    """The label of each class of a model or a gallery, in the type that it was given in."""
    name, texts = ffi.new("const char **"), ffi.new("const char *[]", len(ids))
    check(get_values(handle, name, texts, len(ids)))
    if not (kind := text(name[0])):
        return ids.copy()
    values = [
        ffi.string(value).replace(_NUL, b"\0").decode() if value else str(own)
        for own, value in zip(ids.tolist(), texts, strict=True)
    ]
    if kind in ("char", "string"):
        return np.array(values, dtype=str)
    with suppress(ValueError):  # a C program may have spelt a whole number in another way
        return np.array(list(map(float if kind.startswith("float") else int, values)), kind)
    return ids.copy()


class Classes:
    """The classes of a model or a gallery, and the order that results give them in.

    The library orders classes by their int64, and scikit-learn by label. The two can differ,
    because a class that is enrolled later gets a higher int64 whatever its label. `declared` may
    list classes that the library has not seen, and results then have a place for those too.
    `places` gives each of the library's classes its position in `ascending`.
    """

    def __init__(
        self,
        handle: CData,
        count: int,
        get_ids: Callable[..., int],
        get_values: Callable[..., int],
        declared: Array | None = None,
    ) -> None:
        self._ids = np.empty(count, np.int64)
        check(get_ids(handle, *span(self._ids)))
        self._values = _decode(handle, get_values, self._ids)
        order = np.argsort(self._values, kind="stable")
        self.ascending, self.places = self._values[order], np.argsort(order)
        self.ids = dict(zip(self.ascending.tolist(), self._ids[order].tolist(), strict=True))
        if declared is not None:
            self.ascending = _labels.union(declared, self._values)
            places = {value: place for place, value in enumerate(self.ascending.tolist())}
            self.places = np.array([places[value] for value in self._values.tolist()], np.intp)
            self._values = self.ascending[self.places]

    def of(self, ids: Integers) -> Array:
        """The label for each int64."""
        return self._values.take(np.searchsorted(self._ids, ids))

    def ids_for(self, y: ArrayLike, refusal: str = "there is no class {0[0]!r}") -> Integers:
        """The int64 of each label. Unknown ones raise `refusal`, formatted with their list."""
        classes, index = _labels.distinct(y, "y")  # other hosts allow labels such as 0.25
        if strays := [value for value in classes.tolist() if value not in self.ids]:
            raise ValueError(refusal.format(strays[:10]))
        return np.array([self.ids[value] for value in classes.tolist()], np.int64)[index]

    def arrange(self, results: Array, axis: int = 0, unseen: float = 0) -> Array:
        """Reorder an axis from the library's order to `ascending`. Unseen classes get `unseen`."""
        count = len(self.ascending)
        if np.array_equal(self.places, np.arange(count)):
            return results
        arranged = np.full(
            (*results.shape[:axis], count, *results.shape[axis + 1 :]), unseen, float
        )
        arranged.swapaxes(0, axis)[self.places] = results.swapaxes(0, axis)
        return arranged
