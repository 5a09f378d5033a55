"""Sparse samples, for a library that reads only dense ones."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from ._arrays import Array, Samples, borrowed
from ._library import CData

_Result = TypeVar("_Result")

# Large enough to keep every core busy, and small beside a model with that many features.
_BLOCK_BYTES = 32 << 20


def dense_blocks(x: Samples, memory_limit: int | None) -> Iterator[tuple[slice, Array]]:
    """The rows of x as dense blocks, each with its position. Dense x is one block, uncopied."""
    if isinstance(x, np.ndarray):
        yield slice(None), x
        return
    count, features = x.shape
    room = min(_BLOCK_BYTES, memory_limit // 4) if memory_limit else _BLOCK_BYTES
    step = max(room // (features * x.dtype.itemsize), 1)
    for start in range(0, max(count, 1), step):
        yield slice(start, start + step), x[start : start + step].toarray()


@contextmanager
def counted_from(rows: slice) -> Iterator[None]:
    """Say where a block starts, because the library counts a bad sample from there."""
    try:
        yield
    except ValueError as error:
        if not rows.start:
            raise
        raise ValueError(f"in the samples from row {rows.start} on: {error}") from None


def on_whole(call: Callable[[CData], _Result], x: Samples, memory_limit: int | None) -> _Result:
    """`call` on all of x as one matrix. Sparse x is made dense, unless that is beyond the limit."""
    if not isinstance(x, np.ndarray):
        size = math.prod(x.shape) * x.dtype.itemsize
        if memory_limit and size > memory_limit:
            raise MemoryError(
                f"this call needs sparse X as a dense matrix of {size} bytes, but the "
                f"limit is {memory_limit} bytes: use fewer features, or partial_fit in batches"
            )
        x = x.toarray()
    with borrowed(x) as matrix:
        return call(matrix)
