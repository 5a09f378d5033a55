"""The state of `partial_fit`."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from . import _labels
from ._arrays import Array
from ._batch import on_batch
from ._classes import Classes
from ._library import create, lib
from ._model import Model
from ._options import Settings, are_samples
from ._statistics import Statistics, mapping


def counted(settings: Settings) -> dict[str, Any]:
    """Settings whose landmarks, if they are samples, are only a number of rows."""
    given = settings["landmarks"]
    return {**settings, "landmarks": np.shape(given)[0] if are_samples(given) else given}


def _empty(x: Array, y: ArrayLike, weights: ArrayLike | None, settings: Settings) -> Statistics:
    """Statistics with the feature map that `fit` would give this first batch."""
    try:
        return Statistics(**mapping(settings))
    except ValueError as error:
        # The library asks for landmarks wherever the map has to be measured on samples.
        if are_samples(settings["landmarks"]) or "landmarks" not in str(error):
            raise
    if len(_labels.split(y)[0]) < 2:
        raise ValueError(
            "the first batch fixes the kernel, standardize and bias, so it must have two classes "
            "or more: give a larger one, or samples as landmarks"
        )
    train = partial(create, "model", lib.dpl_train_weighted)
    model = Model(on_batch(train, x, y, weights, settings))
    if settings["atoms"] is None and weights is None and model.value("landmarks") in (None, len(x)):
        # The same map, without the model's atoms: the default should grow with the classes.
        return Statistics(**{**mapping(settings), "landmarks": x})
    return Statistics._like(model)


class Stream:
    """Statistics and their model, which is solved only when it is asked for."""

    def __init__(
        self, x: Array, y: ArrayLike, sample_weight: ArrayLike | None, settings: Settings
    ) -> None:
        """Ready for this first batch, which is not yet added."""
        self._settings = settings
        self._solved: tuple[int, Model] | None = None
        self.statistics = _empty(x, y, sample_weight, settings)

    def add(
        self,
        x: Array,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        settings: Settings,
        classes: ArrayLike | None,
    ) -> None:
        before = self._settings
        if self.forgot:  # a copy of the estimator then has the count
            before, settings = counted(before), counted(settings)
        for name, value in mapping(before).items():
            if value is not settings[name] and not np.array_equal(value, settings[name]):
                raise ValueError(f"{name} cannot change between calls to partial_fit")
        with self.statistics._lock:
            declared = self._declare(y, classes)
            # Landmarks are left out: the statistics have them, and each batch would copy them.
            self.statistics._add(x, y, sample_weight, {**settings, "landmarks": None})
            self.statistics._declared, self._settings = declared, settings

    def _declare(self, y: ArrayLike, classes: ArrayLike | None) -> Array | None:
        """The fixed classes after this batch. A batch that comes with `classes` must be in them."""
        fixed = self.statistics._declared is not None
        if classes is None and not fixed:
            return None
        before, present = self.classes.ascending, _labels.split(y)[0]
        allowed = present if classes is None else _labels.split(classes, "classes")[0]
        if strays := set(present.tolist()) - set(allowed.tolist()):
            raise ValueError(f"y has labels that are not in classes: {sorted(strays)[:10]}")
        after = _labels.union(allowed, before)
        if fixed and len(after) > len(before):
            new = sorted(set(after.tolist()) - set(before.tolist()))[:10]
            warnings.warn(f"classes_ has grown by {new}, and so has every result", stacklevel=4)
        return after

    @property
    def classes(self) -> Classes:
        return self.statistics._classes(self.statistics._declared)

    @property
    def sole_class(self) -> Array | None:
        """The one class seen so far, if others were announced. There is no model yet."""
        if self.statistics._declared is None or self.statistics._shape()[1] != 1:
            return None
        classes = self.classes
        return classes.of(np.array(list(classes.ids.values())))

    @property
    def forgot(self) -> bool:
        return self.statistics._forgot

    def __getstate__(self) -> dict[str, Any]:
        # An outdated model may have a class that has since been dropped.
        solved = self._solved if self.is_solved else None
        settings = counted(self._settings) if self.forgot else self._settings
        return vars(self) | {"_solved": solved, "_settings": settings}

    @property
    def is_solved(self) -> bool:
        return self._solved is not None and self._solved[0] == self.statistics._revision

    @property
    def model(self) -> Model:
        with self.statistics._lock:
            revision = self.statistics._revision
            if self._solved is None or not self.is_solved:
                if len(classes := self.statistics.classes) < 2:
                    raise NotFittedError(f"a model needs two classes, and so far has {classes}")
                model = self.statistics._train(self._settings, self.statistics._declared)
                self._solved = revision, model
            return self._solved[1]
