"""Samples drawn from all the blocks of some data, for a stream to make its choices from.

Tables are often sorted by class, so no one block will do. Every row gets a random key, and a draw
is the rows with the least keys. Draws can therefore be merged in any order.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from . import _labels
from ._arrays import Array, Floats, Samples, samples, weights

_BESIDE_VALUES = 32  # the bytes that `keep_bytes` counts for a sample's label, weight and group
_EACH = 12  # a rare class gets this many rows beyond its share, if there is room for as many of all
_FEWEST = 200  # rows are drawn even if `keep_bytes` is 0


@dataclass(frozen=True)
class Draw:
    """Some rows, in the order of the data. `totals` is each class's weight in all the rows."""

    x: Samples
    y: Array
    weights: Floats
    keys: Floats
    totals: dict[Any, float]
    seen: int  # the number of rows that it was drawn from
    limit: int  # in bytes

    @classmethod
    def of(cls, batch: tuple[Any, ...], block: int, seed: int, limit: int) -> Self | None:
        """The draw from one block, or None if it has no rows."""
        x, y, *given = batch
        if not (count := x.shape[0]):
            return None
        (classes, index), own = _labels.split(y), weights(given[0]) if given else None
        own = np.ones(count) if own is None else own
        totals = dict(zip(classes.tolist(), np.bincount(index, own).tolist(), strict=True))
        keys = np.random.default_rng([seed, block]).random(count)
        keys[own == 0] = np.inf
        return cls(samples(x), classes[index], own, keys, totals, count, limit)._thinned()

    @staticmethod
    def merged(left: "Draw | None", right: "Draw | None") -> "Draw | None":
        if left is None or right is None:
            return left or right
        parts = ((getattr(left, name), getattr(right, name)) for name in ("x", "weights", "keys"))
        x, own, keys = map(np.concatenate, parts)
        y = _labels.joined(left.y, right.y)
        totals = left.totals | {k: w + left.totals.get(k, 0) for k, w in right.totals.items()}
        return Draw(x, y, own, keys, totals, left.seen + right.seen, left.limit)._thinned()

    @property
    def is_whole(self) -> bool:
        return len(self.y) == self.seen

    def whole_weights(self) -> Floats:
        """The weights, scaled so that each class weighs what it does in all the data."""
        classes, index = _labels.split(self.y)
        totals = np.array([self.totals[label] for label in classes.tolist()])
        drawn = np.bincount(index, self.weights)
        return np.asarray(self.weights * (totals / np.where(drawn, drawn, 1))[index])

    def _thinned(self) -> Self:
        """The rows with the least keys that fit the limit, and the first few of each class."""
        row = self.x.shape[1] * max(self.x.dtype.itemsize, 4) + _BESIDE_VALUES
        room, order = max(self.limit // row, _FEWEST), np.argsort(self.keys)
        index = _labels.split(self.y)[1]
        by_class = order[np.argsort(index[order], kind="stable")]
        ranks = np.arange(len(order)) - np.searchsorted(index[by_class], index[by_class])
        each = max(min(_EACH, room // len(self.totals)), 1)
        kept = np.union1d(order[:room], by_class[ranks < each])
        x = self.x[kept] if isinstance(self.x, np.ndarray) else self.x[kept].toarray()
        rest = self.totals, self.seen, self.limit
        return type(self)(x, self.y[kept], self.weights[kept], self.keys[kept], *rest)
