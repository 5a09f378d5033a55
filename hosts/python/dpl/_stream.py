"""The state of `partial_fit`."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from ._arrays import Array
from ._model import Model
from ._options import Settings
from ._statistics import Statistics, mapping


class Stream:
    """Statistics and their model, which is solved only when it is asked for."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._solved: tuple[int, Model] | None = None
        self.statistics = Statistics(**mapping(settings))

    def add(
        self, x: Array, y: ArrayLike, sample_weight: ArrayLike | None, settings: Settings
    ) -> None:
        for name, value in mapping(self._settings).items():
            if value is not settings[name] and not np.array_equal(value, settings[name]):
                raise ValueError(f"{name} cannot change between calls to partial_fit")
        # Landmarks are left out: the statistics have them, and each batch would copy them again.
        self.statistics._add(x, y, sample_weight, {**settings, "landmarks": None})
        self._settings = settings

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
                self._solved = revision, self.statistics._train(self._settings)
            return self._solved[1]
