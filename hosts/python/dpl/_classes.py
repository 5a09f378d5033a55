"""The classes of a model or of statistics: the user's labels, sorted, and the library's ids."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Array, Integers
from ._library import CData, check, ffi, span, text


class Classes:
    """A class keeps its id for life, so the library's order need not be that of the labels."""

    def __init__(
        self,
        handle: CData,
        count: int,
        get_ids: Callable[..., int],
        get_legend: Callable[..., int],
        declared: Array | None = None,
    ) -> None:
        self._ids, legend = np.empty(count, np.int64), ffi.new("const char **")
        check(get_ids(handle, *span(self._ids)))
        check(get_legend(handle, legend))
        self._values = _labels._decode(self._ids, text(legend[0]))
        order = np.argsort(self._values, kind="stable")
        self.ascending, self._places = self._values[order], np.argsort(order)
        self.ids = dict(zip(self.ascending.tolist(), self._ids[order].tolist(), strict=True))
        if declared is not None:  # some of which the library may not have seen
            self.ascending = _labels.union(declared, self._values)
            places = {value: place for place, value in enumerate(self.ascending.tolist())}
            self._places = np.array([places[value] for value in self._values.tolist()], np.intp)
            self._values = self.ascending[self._places]

    def of(self, ids: Integers) -> Array:
        return self._values.take(np.searchsorted(self._ids, ids))

    def ids_for(self, y: ArrayLike, refusal: str = "there is no class {0[0]!r}") -> Integers:
        """The id of each of y. If some are no class, `refusal` is formatted with a list of them."""
        classes, index = _labels.distinct(y, "y")  # other hosts allow labels such as 0.25
        if strays := [value for value in classes.tolist() if value not in self.ids]:
            raise ValueError(refusal.format(strays[:10]))
        return np.array([self.ids[value] for value in classes.tolist()], np.int64)[index]

    def arrange(self, results: Array, axis: int = 0, unseen: float = 0) -> Array:
        """Results that the library gave by id, in the order of `ascending`."""
        count = len(self.ascending)
        if np.array_equal(self._places, np.arange(count)):
            return results
        arranged = np.full(
            (*results.shape[:axis], count, *results.shape[axis + 1 :]), unseen, float
        )
        arranged.swapaxes(0, axis)[self._places] = results.swapaxes(0, axis)
        return arranged
