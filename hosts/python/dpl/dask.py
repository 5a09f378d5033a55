"""Training and classifying on Dask arrays and frames. Needs ``pip install 'dpl-classifier[dask]'``.

Data within `keep_bytes` is gathered, and gives the model of a single `fit`. Larger data is read
twice. The settings and the scaling are chosen from rows that are drawn across all of it. Then each
block of rows is summarised on the worker that holds it, and the summaries are merged in pairs. If
there is nothing to choose, only the second reading is needed. Tasks change none of their inputs,
so Dask can run any of them again when a worker is lost.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Array, Samples, samples
from ._classifier import DPLClassifier
from ._detector import DPLDetector, verdicts
from ._draw import Draw
from ._limits import depends_on_samples, limited
from ._model import Model
from ._options import Settings, named
from ._schema import read
from ._statistics import Statistics
from ._trained import Trained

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

    Pass one frame as X, with the name of its column of labels as y, and that of any weights as
    `sample_weight`. Every other column is a feature. Labels and weights may also be collections of
    their own, unless their rows could be in another order than those of X.
    """
    total = statistics(estimator, X, y, sample_weight).compute()
    model = total._train(estimator.get_params(deep=False))
    return estimator._adopt(model, _header(_features(X, _names(X, y, sample_weight))))


def statistics(estimator: DPLClassifier, X: Any, y: Any, sample_weight: Any = None) -> Delayed:
    """The delayed gallery of all the samples, with the parameters of `estimator`.

    It is a stream if they pass its `keep_bytes`. Any rows to choose from are drawn at once.
    """
    if not isinstance(estimator, DPLClassifier):
        raise TypeError(f"only a DPLClassifier can be trained with Dask, not {estimator!r}")
    names = _names(X, y, sample_weight)
    features, given = _features(X, names), {"y": y, "sample_weight": sample_weight}
    settings, resources = (
        named(limited(estimator.get_params(deep=False)), features),
        estimator._resources,
    )
    start = Statistics._asking(settings)  # a bad parameter is found before the cluster has worked
    if _blocks.is_frame(X) and all(value is None or key in names for key, value in given.items()):
        batches = _blocks.named_batches(X, names)
    else:
        batches = _blocks.batches(features, **given | {key: X[own] for key, own in names.items()})

    if depends_on_samples(settings):
        how = estimator.seed or 0, settings["keep_bytes"]
        draws = [delayed(Draw.of)(batch, block, *how) for block, batch in enumerate(batches)]
        drawn: Draw | None = _in_pairs(Draw.merged, draws).compute()
        if drawn is None or drawn.is_whole:
            if drawn:
                start._add(drawn.x, drawn.y, drawn.weights, None, settings)
            gathered: Delayed = delayed(start)
            return gathered
        start._add(drawn.x, drawn.y, drawn.whole_weights(), None, {**settings, "keep_bytes": 0})
        start = start._empty_copy()
    empty, shared = delayed(start), delayed(named(resources, features), traverse=False)
    parts = [delayed(_reduce)(empty, batch, shared) for batch in batches]
    return _in_pairs(_merged, parts, resources)


def predict(estimator: Trained, X: Any, *, as_frame: bool = False) -> Any:
    """The lazy label of each row of X, as a Dask array.

    If X is a Dask frame, ``as_frame=True`` gives a series with its index and partitions instead.
    Use that to match labels with rows, as in ``t.assign(guess=predict(model, t[columns],
    as_frame=True))``: an array has only positions, which a shuffled frame does not keep.
    """
    if isinstance(estimator, DPLDetector):
        return _map(partial(verdicts, estimator.offset_), estimator, X, as_frame)
    return _map(Model.predict, estimator, X, as_frame)


def residuals(estimator: Trained, X: Any, *, as_frame: bool = False) -> Any:
    """The lazy residuals, as a Dask array of shape (n_samples, n_classes).

    If X is a Dask frame, ``as_frame=True`` gives a frame with its index and a column for each
    class instead. See `predict`.
    """
    return _map(Model.residuals, estimator, X, as_frame)


def _names(X: Any, y: Any, sample_weight: Any) -> dict[str, Any]:
    """Those of the labels and weights that were given as the name of a column of X."""
    if y is None:
        raise ValueError("training requires y: the labels, or the name of their column in X")
    given = {"y": y, "sample_weight": sample_weight}
    names = {key: value for key, value in given.items() if np.isscalar(value)}
    for key, name in names.items():
        if name not in list(getattr(X, "columns", ())):
            raise ValueError(f"{key} is {name!r}, but X has no column of that name")
    return names


def _features(X: Any, names: dict[str, Any]) -> Any:
    return X[[column for column in X.columns if column not in names.values()]] if names else X


def _header(X: Any) -> Any:
    """An empty copy of X, which still has a frame's column names or an array's width."""
    if not hasattr(X, "columns"):
        return np.empty((0, np.shape(X)[1]))
    if not is_dask_collection(X):
        return X[:0]
    import pandas  # only those who have a Dask frame need it

    return pandas.DataFrame(columns=X.columns, dtype=float)


def _in_pairs(merge: Callable[..., Any], level: list[Delayed], *more: Any) -> Delayed:
    """Everything merged, in order, by a tree of tasks."""
    while len(level) > 1:
        pairs = zip(level[::2], level[1::2], strict=False)
        odd_one = level[-1:] if len(level) % 2 else []
        level = [delayed(merge)(left, right, *more) for left, right in pairs] + odd_one
    return level[0]


def _reduce(empty: Statistics, batch: tuple[Any, ...], settings: Settings) -> Statistics:
    x, y, *weights = batch
    block = deepcopy(empty)
    # Samples that come from another worker may be unaligned in memory, so they are checked again.
    block._add(samples(x), y, weights[0] if weights else None, None, settings)
    return block


def _merged(left: Statistics, right: Statistics, resources: Settings) -> Statistics:
    total = deepcopy(left)
    total._merge(right, resources)
    return total


def _map(method: _Method, estimator: Trained, X: Any, as_frame: bool) -> Any:
    model, resources = estimator._model, estimator._resources
    shared = delayed(model)  # one key in the graph, so that each worker receives it once
    if as_frame:
        if not (_blocks.is_frame(X) and hasattr(X, "columns")):
            raise TypeError(f"as_frame=True needs X to be a Dask frame, not {type(X).__name__}")
        estimator._like_training(_header(X))
        how: dict[str, Any] = {"method": method, "columns": list(X.columns), "resources": resources}
        return X.map_partitions(_indexed, model=shared, **how, meta=_indexed(X._meta, model, **how))
    x = _blocks.rows(X, model.schema)
    if _blocks.unordered_shuffles(x):
        raise ValueError(
            "X is shuffled or merged, so the order of its rows can change each time that it is "
            "computed: pass its frame with as_frame=True, which matches the results with the rows"
        )
    like = method(model, *estimator._like_training(_header(X)))
    # Labels are computed as one column, because early versions of Dask cannot drop an axis of
    # sparse blocks.
    width = like.shape[1] if like.ndim == 2 else 1
    results = x.map_blocks(
        lambda block, model: method(model, read(block, model.schema)[0], resources).reshape(
            -1, width
        ),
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
    results = method(model, _blocks.partition(frame, columns, model.schema), resources)
    if results.ndim == 1:
        return pandas.Series(results, frame.index, name="label")
    return pandas.DataFrame(results, frame.index, model.classes.ascending)
