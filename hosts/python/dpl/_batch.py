"""Labelled samples, as the calls that learn from them take them."""

from collections.abc import Callable
from typing import TypeVar

from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Array, borrowed, weights
from ._library import span
from ._options import Settings, options

_Result = TypeVar("_Result")


def on_batch(
    call: Callable[..., _Result],
    x: Array,
    y: ArrayLike,
    sample_weight: ArrayLike | None,
    settings: Settings,
    *more: object,
) -> _Result:
    """`call(x, labels, n_labels, weights, n_weights, *more, options)`, whose legend explains y."""
    classes, index = _labels.split(y)
    ids, legend = _labels.encode(classes)
    vectors = *span(ids[index]), *span(weights(sample_weight))
    with options(settings, legend) as chosen, borrowed(x) as matrix:
        return call(matrix, *vectors, *more, chosen)
