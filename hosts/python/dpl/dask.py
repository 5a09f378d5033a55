"""Training and classifying on Dask arrays. Needs ``pip install 'dpl-classifier[dask]'``.

Each block of rows is reduced to `Statistics` where it lies, and those are merged up a tree. The
model is that of a single `fit`. Tasks change none of their inputs, so Dask can run any of them
again when a worker is lost.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from . import _arrays, _labels, _statistics
from ._arrays import Array, samples
from ._base import BaseDPL
from ._classifier import DPLClassifier
from ._model import Model
from ._options import Settings, named, options
from ._statistics import Statistics

try:
    import dask.array as da
    from dask.base import is_dask_collection
    from dask.delayed import Delayed, delayed
except ImportError as error:
    raise ImportError("dpl.dask needs Dask: pip install 'dpl-classifier[dask]'") from error

__all__ = ["fit", "predict", "residuals", "statistics"]


def fit(estimator: DPLClassifier, X: Any, y: Any, sample_weight: Any = None) -> DPLClassifier:
    """Fit `estimator` on the current Dask scheduler, and return it."""
    total = statistics(estimator, X, y, sample_weight).compute()
    return estimator._adopt(total._train(estimator.get_params(deep=False)), _header(X))


def statistics(estimator: DPLClassifier, X: Any, y: Any, sample_weight: Any = None) -> Delayed:
    """The lazy `Statistics` of all the samples, under `estimator`'s normalising and kernel."""
    if not isinstance(estimator, DPLClassifier):
        raise TypeError(f"only a DPLClassifier trains from statistics, not {estimator!r}")
    estimator._refuse_probability("Dask")
    settings = estimator.get_params(deep=False)
    with options(settings):  # a bad parameter is better found before the cluster has worked
        empty = delayed(Statistics(**_statistics.mapping(settings)))
    x, resources = _rows(X), estimator._resources
    blocks, settings = x.to_delayed().ravel(), delayed(named(resources, X), traverse=False)
    weights = [None] * len(blocks)
    if sample_weight is not None:
        weights = _beside(x, sample_weight, "sample_weight", _arrays.weights)
    level: list[Delayed] = [
        delayed(_reduce)(empty, *block, settings)
        for block in zip(blocks, _beside(x, y, "y", _labels.clean), weights, strict=True)
    ]
    while len(level) > 1:
        pairs = zip(level[::2], level[1::2], strict=False)
        odd_one = level[-1:] if len(level) % 2 else []
        level = [delayed(_merged)(left, right, resources) for left, right in pairs] + odd_one
    return level[0]


def predict(estimator: BaseDPL, X: Any) -> da.Array:
    """The lazy classes of the rows of X."""
    return _map(Model.predict, estimator, X)


def residuals(estimator: BaseDPL, X: Any) -> da.Array:
    """The lazy squared residuals, of shape (n_samples, n_classes)."""
    return _map(Model.residuals, estimator, X)


def _rows(X: Any) -> da.Array:
    """X in blocks of whole rows."""
    x: da.Array
    if not is_dask_collection(X):
        x = da.asarray(samples(X))
    elif hasattr(X, "columns"):
        x = X.map_partitions(_partition, list(X.columns), meta=np.empty((0, len(X.columns))))
    else:
        x = da.asarray(X)
    if x.ndim != 2:
        raise ValueError(f"X must have a row for each sample, but its shape is {x.shape}")
    return x if x.numblocks[1] == 1 else x.rechunk({1: -1})


def _partition(frame: Any, columns: list[Any]) -> Array:
    # Dask takes it on trust that a partition has the columns of the whole.
    if list(frame.columns) != columns:
        raise ValueError(f"a partition of X has the columns {list(frame.columns)}, not {columns}")
    return samples(frame)


def _header(X: Any) -> Any:
    """A frame's column names, or an array's width, as no rows of data."""
    if not hasattr(X, "columns"):
        return np.empty((0, np.shape(X)[1]))
    if not is_dask_collection(X):
        return X[:0]
    import pandas  # only those who have a Dask frame need it

    return pandas.DataFrame(columns=X.columns, dtype=float)


def _beside(x: da.Array, values: Any, name: str, read: Callable[[Any], Any]) -> list[Any]:
    """One value for each sample, in the same blocks as x."""
    vector = da.asarray(values if is_dask_collection(values) else read(values), chunks=-1)
    if np.isnan(x.shape[0]) or np.isnan(vector.shape[0]):
        # The partitions of a frame have unknown lengths. The library compares each pair.
        if vector.npartitions != x.npartitions:
            raise ValueError(
                f"X has {x.npartitions} blocks and {name} has {vector.npartitions}, and their "
                "lengths are unknown: call compute_chunk_sizes() on them"
            )
    elif len(vector) != len(x):
        raise ValueError(f"{name} has {len(vector)} values for {len(x)} samples")
    else:
        vector = vector.rechunk({0: x.chunks[0]})
    return list(vector.to_delayed().ravel())


def _reduce(
    empty: Statistics, X: Array, y: Array, weights: Array | None, settings: Settings
) -> Statistics:
    block = deepcopy(empty)
    block._add(samples(X), y, weights, settings)
    return block


def _merged(left: Statistics, right: Statistics, resources: Settings) -> Statistics:
    total = deepcopy(left)
    total._merge(right, resources)
    return total


def _map(method: Callable[[Model, Array, Settings], Array], estimator: BaseDPL, X: Any) -> da.Array:
    model, resources, x = estimator._model, estimator._resources, _rows(X)
    like = method(model, *estimator._like_training(_header(X)))
    result: da.Array = x.map_blocks(
        lambda block, shared: method(shared, samples(block), resources),
        delayed(model),  # one key in the graph, so that each worker receives it once
        chunks=(x.chunks[0], *like.shape[1:]),
        drop_axis=[1] if like.ndim == 1 else [],
        meta=like,
    )
    return result
