"""The state of `partial_fit`."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from . import _labels
from ._arrays import Array
from ._classes import Classes
from ._model import Model
from ._options import Settings
from ._statistics import Statistics, mapping


def counted(settings: Settings) -> dict[str, Any]:
    """Settings whose landmarks, if they are samples, are only a number of rows."""
    given = settings["landmarks"]
    rows = given if given is None or np.isscalar(given) else np.shape(given)[0]
    return {**settings, "landmarks": rows}


class Stream:
    """Statistics and their model, which is solved only when it is asked for."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._solved: tuple[int, Model] | None = None
        self.statistics = Statistics(**mapping(settings))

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
        """The fixed classes after this batch, if it is within them."""
        fixed = self.statistics._declared is not None
        if classes is None and not fixed:
            return None
        before = self.classes.ascending
        allowed = before if classes is None else _labels.split(classes, "classes")[0]
        if strays := set(_labels.split(y)[0].tolist()) - set(allowed.tolist()):
            raise ValueError(
                f"y has labels that are not in classes: {sorted(strays)[:10]}. "
                "To add a class, give partial_fit a `classes` that has it"
            )
        after = _labels.union(allowed, before)
        if fixed and len(after) > len(before):
            warnings.warn("classes has grown, and so will classes_ and every result", stacklevel=4)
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
