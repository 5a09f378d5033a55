"""Dask collections as blocks of rows, in which each sample stays with its own label and weight.

Dask plans every collection on its own. Two selections from one frame can therefore end up with
different partitions, or be shuffled twice into two different orders. This module pairs the blocks
of X, y and the weights so that neither can mix up their rows.
"""

import re
from collections import Counter
from typing import Any

import dask.array as da
import numpy as np
from dask.base import is_dask_collection
from dask.delayed import Delayed, delayed
from dask.utils import key_split

from . import _arrays, _labels
from ._arrays import Samples, samples
from ._schema import Schema, read

_READERS = {"y": _labels.clean, "sample_weight": _arrays.weights}
_CURE = "put them in one Dask frame, and pass it with the name of the labels' column"
_APART = f"X and {{}} are shuffled or merged apart, so their rows may not match: {_CURE}"
# The tasks with which Dask shuffles, sorts and merges frames.
_REORDERING = re.compile(
    "diskshuffle|taskshuffle|shuffle-transfer|hash-join-transfer|broadcastjoin"
)


def is_frame(collection: Any) -> bool:
    """Whether this is a Dask data frame, series or index."""
    return is_dask_collection(collection) and hasattr(collection, "map_partitions")


def unordered_shuffles(collection: Any) -> set[str]:
    """The names of the shuffles in a collection's graph whose row order differs from run to run.

    Only the shuffle through disk, which the local schedulers use, is of that kind.
    """
    names = {key[0] for key in collection.__dask_graph__() if isinstance(key, tuple)}
    return {name for name in names if key_split(name) == "diskshuffle"}


def _reorderings(collection: Any) -> Counter[str]:
    """How many tasks of each kind change the order of the rows in a collection's graph."""
    names = (key[0] for key in collection.__dask_graph__() if isinstance(key, tuple))
    kinds = ((_REORDERING.search(key_split(name)), count) for name, count in Counter(names).items())
    return sum((Counter({kind[0]: count}) for kind, count in kinds if kind), Counter())


def _in_step(x: Any, values: Any) -> bool:
    """Whether the two have their rows in one order, as far as their graphs can show.

    Dask plans an array when it is made from a frame, and a narrow selection may get other
    partitions than a wide one. Even a repeatable shuffle then leaves the two in different orders.
    Frames are planned later, and together.
    """
    if unordered_shuffles(x) != unordered_shuffles(values):
        return False
    return (is_frame(x) and is_frame(values)) or _reorderings(x) == _reorderings(values)


def rows(X: Any, schema: Schema | None = None) -> da.Array:
    """X as a Dask array whose blocks hold whole rows."""
    x: da.Array
    if not is_dask_collection(X):
        x = da.from_array(read(X, schema)[0], chunks=("auto", -1), asarray=False)
    elif hasattr(X, "columns"):
        x = X.map_partitions(partition, list(X.columns), schema, meta=np.empty((0, len(X.columns))))
    else:
        x = da.asarray(X)
    if x.ndim != 2:
        raise ValueError(f"X must have a row for each sample, but its shape is {x.shape}")
    return x if x.numblocks[1] == 1 else x.rechunk({1: -1})


def partition(frame: Any, columns: list[Any] | None, schema: Schema | None = None) -> Samples:
    """The samples of one block. Dask does not check that a partition has the frame's columns."""
    if columns is not None and list(frame.columns) != columns:
        raise ValueError(f"a partition of X has the columns {list(frame.columns)}, not {columns}")
    return read(frame, schema)[0]


def named_batches(table: Any, names: dict[str, Any]) -> list[Delayed]:
    """`batches` for a Dask frame that has the labels and weights too, in the columns `names`."""
    columns = [column for column in table.columns if column not in names.values()]
    return [delayed(_cut)(part, columns, list(names.values())) for part in table.to_delayed()]


def _cut(part: Any, columns: list[Any], names: list[Any]) -> tuple[Any, ...]:
    return samples(part[columns]), *(part[name] for name in names)


def batches(X: Any, y: Any, sample_weight: Any) -> list[Delayed]:
    """For each block of rows, the delayed tuple of its samples, labels and (if given) weights."""
    columns = list(X.columns) if is_frame(X) and hasattr(X, "columns") else None
    x = rows(X) if columns is None else X
    given = {"y": y} if sample_weight is None else {"y": y, "sample_weight": sample_weight}
    beside = {name: _beside(x, values, name) for name, values in given.items()}
    for name, values in beside.items():
        if not _in_step(x, values):
            raise ValueError(_APART.format(name))
    parts, how = [x, *beside.values()], {"columns": columns, "whole": x.npartitions == 1}
    if all(is_frame(part) and part.npartitions == x.npartitions for part in parts):
        return _joined(parts, how)
    # Optimising a frame can merge small partitions, as it has for any array made from that frame.
    for optimize in (False,) if unordered_shuffles(x) else (False, True):
        blocks = [_delayed(part, optimize=optimize) for part in parts]
        if len({len(each) for each in blocks}) == 1:
            return [delayed(_batch)(*block, **how) for block in zip(*blocks, strict=True)]
    counts = " and ".join(f"{name} has {part.npartitions}" for name, part in beside.items())
    raise ValueError(
        f"X has {x.npartitions} blocks and {counts}, and their lengths are unknown: {_CURE}"
    )


def _beside(x: Any, values: Any, name: str) -> Any:
    """Labels or weights, cut into the same blocks as x if the bounds of both are known."""
    if is_frame(values):
        known = is_frame(x) and x.known_divisions and values.known_divisions
        if known and x.divisions != values.divisions and _span(x) == _span(values):
            return values.repartition(divisions=x.divisions)
        return values
    if is_frame(x) and hasattr(values, "iloc"):
        from dask.dataframe import from_pandas  # which needs pandas, as x already does

        return from_pandas(values, npartitions=1, sort=False)  # to keep its index
    vector = da.asarray(values if is_dask_collection(values) else _READERS[name](values), chunks=-1)
    if is_frame(x) or np.isnan(x.shape[0]) or np.isnan(vector.shape[0]):
        return vector  # the library compares the lengths of each pair of blocks
    if _reorderings(x) and vector.chunks[0] != x.chunks[0]:
        raise ValueError(_APART.format(name))
    if len(vector) != len(x):
        raise ValueError(f"{name} has {len(vector)} values for {len(x)} samples")
    return vector.rechunk({0: x.chunks[0]})


def _span(frame: Any) -> tuple[Any, Any]:
    return frame.divisions[0], frame.divisions[-1]


def _joined(frames: list[Any], how: dict[str, Any]) -> list[Delayed]:
    """The batches of frames with equally many partitions, from one plan that they all share."""
    first, *rest = frames
    joined = first.map_partitions(
        _batch, *rest, **how, meta=(None, object), enforce_metadata=False, clear_divisions=True
    )
    # Simplifying leaves unused columns unread, but can split one shuffle into several. The rest
    # of Dask's optimiser is not run, because it would merge each source's partitions differently.
    simple = joined.simplify()
    is_split = len(unordered_shuffles(simple)) > len(unordered_shuffles(joined))
    return list((joined if is_split else simple).to_delayed(optimize_graph=False))


def _delayed(part: Any, *, optimize: bool) -> list[Delayed]:
    blocks = part.to_delayed(optimize_graph=optimize)
    return list(blocks if is_frame(part) else blocks.ravel())


def _batch(X: Any, *beside: Any, columns: list[Any] | None, whole: bool) -> tuple[Any, ...]:
    named = zip(_READERS, beside, strict=False)
    return partition(X, columns), *(_in_order_of(X, values, name, whole) for name, values in named)


def _in_order_of(X: Any, values: Any, name: str, whole: bool) -> Any:
    """A block's labels or weights, in the order of its samples. `whole` if it is the only block.

    Rows are matched by position, unless two pandas indexes show that this would be wrong.
    """
    if len(values) != X.shape[0]:
        raise ValueError(
            f"a block of X has {X.shape[0]} rows and that of {name} has {len(values)}: {_CURE}"
        )
    if not (hasattr(X, "iloc") and hasattr(values, "iloc")) or X.index.equals(values.index):
        return values
    # A RangeIndex, the only index with a step, often just numbers the rows of another table.
    numbered = [hasattr(index, "step") for index in (X.index, values.index)]
    if whole and numbered[1]:
        return values
    shared = X.index.isin(values.index)
    if shared.all() and X.index.is_unique and values.index.is_unique:
        return values.reindex(X.index)
    if shared.any() and not any(numbered):
        raise ValueError(f"the indexes of X and {name} show that their rows do not match: {_CURE}")
    return values
