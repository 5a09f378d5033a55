"""Passing samples, labels and weights to the C functions that train or enrol."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Integers, Samples, weights
from ._classes import encode
from ._library import CData, check, lib, span
from ._options import Settings, options, set_recall
from ._sparse import on_whole

_Result = TypeVar("_Result")


def on_batch(
    call: Callable[..., _Result],
    x: Samples,
    y: ArrayLike | None,
    sample_weight: ArrayLike | None,
    settings: Settings,
    *more: object,
) -> _Result:
    """Make the call `call(x, labels, n_labels, weights, n_weights, *more, options)`."""
    classes, index = _labels.split(y)
    with options(settings) as chosen:
        ids = encode(chosen, classes)
        set_recall(chosen, settings, dict(zip(classes.tolist(), ids.tolist(), strict=True)))
        labels = ids[index]
        _admit(x, labels, chosen)
        rest = *span(labels), *span(weights(sample_weight)), *more, chosen
        return on_whole(lambda matrix: call(matrix, *rest), x, settings.get("memory_limit"))


def on_unlabelled(
    call: Callable[..., _Result], x: Samples, sample_weight: ArrayLike | None, settings: Settings
) -> _Result:
    """`on_batch` for the samples of one class, which have no labels."""
    with options(settings) as chosen:
        _admit(x, np.zeros(x.shape[0], np.int64), chosen)
        rest = *span(None), *span(weights(sample_weight)), chosen
        return on_whole(lambda matrix: call(matrix, *rest), x, settings.get("memory_limit"))


def _admit(x: Samples, labels: Integers, chosen: CData) -> None:
    """Refuse sparse samples that are too many to train on, before they are made dense."""
    if isinstance(x, np.ndarray) or len(labels) < 2:
        return
    if np.all(labels == labels[0]):  # the check wants two classes, and one takes no more memory
        labels = np.append(labels[1:], ~labels[0])
    check(lib.dpl_train_check(x.shape[1], *span(labels), chosen))
