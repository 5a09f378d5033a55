"""Training and classifying on Dask arrays and frames. Needs ``pip install 'dpl-classifier[dask]'``.

Each block of rows becomes a gallery (`Statistics`) on the worker that holds it, and the galleries
are merged in pairs. With `tau`, `lam` or `gamma` set, the model is that of a single `fit`. Without
them, settings are chosen only if no class is too large to keep its samples. Tasks change none of
their inputs, so Dask can run any of them again when a worker is lost.
"""

import warnings
from collections.abc import Callable
from copy import deepcopy
from typing import Any, TypeAlias

import numpy as np

from . import _statistics
from ._arrays import Array, Samples, samples
from ._base import BaseDPL
from ._classifier import DPLClassifier
from ._model import Model
from ._options import Settings, named, options
from ._statistics import Statistics

try:
    from dask.base import is_dask_collection
    from dask.delayed import Delayed, delayed

    from . import _blocks
except ImportError as error:
    raise ImportError("dpl.dask needs Dask: pip install 'dpl-classifier[dask]'") from error

__all__ = ["fit", "predict", "residuals", "statistics"]

_Method: TypeAlias = Callable[[Model, Samples, Settings], Array]


def fit(estimator: DPLClassifier, X: Any, y: Any, sample_weight: Any = None) -> DPLClassifier:
    """Fit `estimator` on the current Dask scheduler, and return it.

    With frames, pass y and the weights as columns of the frame that X was selected from.
    """
    total = statistics(estimator, X, y, sample_weight).compute()
    return estimator._adopt(total._train(estimator.get_params(deep=False)), _header(X))


def statistics(estimator: DPLClassifier, X: Any, y: Any, sample_weight: Any = None) -> Delayed:
    """The lazy gallery of all the samples, with the scaling and kernel of `estimator`."""
    if not isinstance(estimator, DPLClassifier):
        raise TypeError(f"only a DPLClassifier can be trained with Dask, not {estimator!r}")
    settings, resources = estimator.get_params(deep=False), estimator._resources
    with options(settings):  # a bad parameter is better found before the cluster has worked
        empty = delayed(Statistics(**_statistics.mapping(settings)))
    shared = delayed(named(resources, X), traverse=False)
    level: list[Delayed] = [
        delayed(_reduce)(empty, batch, shared) for batch in _blocks.batches(X, y, sample_weight)
    ]
    while len(level) > 1:
        pairs = zip(level[::2], level[1::2], strict=False)
        odd_one = level[-1:] if len(level) % 2 else []
        level = [delayed(_merged)(left, right, resources) for left, right in pairs] + odd_one
    return level[0]


def predict(estimator: BaseDPL, X: Any, *, as_frame: bool = False) -> Any:
    """The lazy label of each row of X, as a Dask array.

    If X is a Dask frame, ``as_frame=True`` gives a series with its index and partitions instead.
    Use that to match labels with rows, as in ``t.assign(guess=predict(model, t[columns],
    as_frame=True))``: an array has only positions, which a shuffled frame does not keep.
    """
    return _map(Model.predict, estimator, X, as_frame)


def residuals(estimator: BaseDPL, X: Any, *, as_frame: bool = False) -> Any:
    """The lazy residuals, as a Dask array of shape (n_samples, n_classes).

    If X is a Dask frame, ``as_frame=True`` gives a frame with its index and a column for each
    class instead. See `predict`.
    """
    return _map(Model.residuals, estimator, X, as_frame)


def _header(X: Any) -> Any:
    """An empty copy of X, which still has a frame's column names or an array's width."""
    if not hasattr(X, "columns"):
        return np.empty((0, np.shape(X)[1]))
    if not is_dask_collection(X):
        return X[:0]
    import pandas  # only those who have a Dask frame need it

    return pandas.DataFrame(columns=X.columns, dtype=float)


def _reduce(empty: Statistics, batch: tuple[Any, ...], settings: Settings) -> Statistics:
    x, y, *weights = batch
    block = deepcopy(empty)
    # Samples that come from another worker may be unaligned in memory, so they are checked again.
    block._add(samples(x), y, weights[0] if weights else None, settings)
    return block


def _merged(left: Statistics, right: Statistics, resources: Settings) -> Statistics:
    total = deepcopy(left)
    total._merge(right, resources)
    return total


def _map(method: _Method, estimator: BaseDPL, X: Any, as_frame: bool) -> Any:
    model, resources = estimator._model, estimator._resources
    shared = delayed(model)  # one key in the graph, so that each worker receives it once
    if as_frame:
        if not (_blocks.is_frame(X) and hasattr(X, "columns")):
            raise TypeError(f"as_frame=True needs X to be a Dask frame, not {type(X).__name__}")
        estimator._like_training(_header(X))
        how: dict[str, Any] = {"method": method, "columns": list(X.columns), "resources": resources}
        return X.map_partitions(_indexed, model=shared, **how, meta=_indexed(X._meta, model, **how))
    x = _blocks.rows(X)
    if _blocks.is_frame(X) and _blocks.unordered_shuffles(X):
        warnings.warn(
            "X is shuffled, so the order of its rows can change each time that it is computed: "
            "pass as_frame=True to match the results with the rows",
            stacklevel=3,
        )
    like = method(model, *estimator._like_training(_header(X)))
    # Labels are computed as one column, because early versions of Dask cannot drop an axis of
    # sparse blocks.
    width = like.shape[1] if like.ndim == 2 else 1
    results = x.map_blocks(
        lambda block, model: method(model, samples(block), resources).reshape(-1, width),
        shared,
        chunks=(x.chunks[0], width),
        meta=like.reshape(0, width),
    )
    return results if like.ndim == 2 else results[:, 0]


def _indexed(
    frame: Any, model: Any, *, method: _Method, columns: list[Any], resources: Settings
) -> Any:
    """The results for one partition, as a series or a frame with the partition's index."""
    import pandas

    if not isinstance(model, Model):  # early versions of Dask pass a delayed argument on as it is
        model = model.compute(scheduler="sync")
    results = method(model, _blocks.partition(frame, columns), resources)
    if results.ndim == 1:
        return pandas.Series(results, frame.index, name="label")
    return pandas.DataFrame(results, frame.index, model.classes.ascending)
