"""The state of `partial_fit`: a gallery, and a model that is trained only when it is needed."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from . import _labels
from ._arrays import Array, Samples
from ._classes import Classes
from ._model import Model
from ._options import Settings, are_samples
from ._report import DPLWarning
from ._statistics import Statistics, mapping


def counted(settings: Settings) -> dict[str, Any]:
    """The settings, with landmarks that were given as samples replaced by their number."""
    given = settings["landmarks"]
    return {**settings, "landmarks": np.shape(given)[0] if are_samples(given) else given}


def _measures_first_batch(settings: Settings) -> bool:
    """Whether the scaling or the landmarks are taken from the first batch."""
    is_automatic = isinstance(settings["bias"], bool | np.bool_) and settings["bias"]
    measures = settings["standardize"] or is_automatic or settings["kernel"] not in (None, "linear")
    return bool(measures) and not are_samples(settings["landmarks"])


def _allowed(y: ArrayLike, classes: ArrayLike | None) -> Array:
    """The sorted `classes`, which must include every label of y. Without them, the labels of y."""
    present = _labels.split(y)[0]
    allowed = present if classes is None else _labels.split(classes, "classes")[0]
    if strays := set(present.tolist()) - set(allowed.tolist()):
        raise ValueError(f"y has labels that are not in classes: {sorted(strays)[:10]}")
    return allowed


class Stream:
    """The batches so far, and the settings of the latest. It is made from the first batch."""

    def __init__(
        self,
        x: Samples,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        settings: Settings,
        classes: ArrayLike | None,
    ) -> None:
        declared = None if classes is None else _allowed(y, classes)
        if _measures_first_batch(settings) and len(_labels.split(y)[0]) < 2:
            raise ValueError(
                "the first batch fixes the kernel, standardize and bias, so it must have two "
                "classes or more: give a larger one, or samples as landmarks"
            )
        self._settings = settings
        self._solved: tuple[int, Model] | None = None  # a revision of the gallery, and its model
        self.statistics = Statistics._start(x, y, sample_weight, settings)
        self.statistics._declared = declared

    def add(
        self,
        x: Samples,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        settings: Settings,
        classes: ArrayLike | None,
    ) -> None:
        before = self._settings
        if self.forgot:  # a copy of the estimator then has only the number of its landmarks
            before, settings = counted(before), counted(settings)
        for name in (*mapping(before), "samples_per_landmark"):
            value: Any = before.get(name)  # pickles of earlier releases lack the newer settings
            if value is not settings[name] and not np.array_equal(value, settings[name]):
                raise ValueError(f"{name} cannot change between calls to partial_fit")
        with self.statistics._lock:
            declared = self._declare(y, classes)
            # Landmarks are left out: the gallery has them, and each batch would copy them.
            self.statistics._add(x, y, sample_weight, {**settings, "landmarks": None})
            self.statistics._declared, self._settings = declared, settings

    def _declare(self, y: ArrayLike, classes: ArrayLike | None) -> Array | None:
        """The classes to expect after this batch, or None if none have ever been declared."""
        fixed = self.statistics._declared is not None
        if classes is None and not fixed:
            return None
        before = self.classes.ascending
        after = _labels.union(_allowed(y, classes), before)
        if fixed and len(after) > len(before):
            new = sorted(set(after.tolist()) - set(before.tolist()))[:10]
            warnings.warn(f"classes_ has grown by {new}, and so has every result", stacklevel=4)
        return after

    @property
    def classes(self) -> Classes:
        return self.statistics._classes(self.statistics._declared)

    @property
    def sole_class(self) -> Array | None:
        """The only class seen so far, if others were declared. It is the answer to any sample."""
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
    def has_probabilities(self) -> bool:
        """Whether the model is calibrated, or is going to be. Asking does not train it."""
        if self.is_solved:
            return self.model.has_probabilities
        return bool(self._settings.get("probability"))

    @property
    def model(self) -> Model:
        with self.statistics._lock:
            if self._solved is None or not self.is_solved:
                self._solved = self.statistics._revision, self._train()
            return self._solved[1]

    def _train(self) -> Model:
        gallery, settings = self.statistics, self._settings
        if len(classes := gallery.classes) < 2:
            raise NotFittedError(f"a model needs two classes, and so far has {classes}")
        try:
            return gallery._train(settings, gallery._declared)
        except ValueError as error:
            if not settings.get("probability"):
                raise
            refusal = str(error)
        # A stream must go on classifying when it has too few samples to hold any out, and when a
        # class has grown too large to keep its samples. Any other error comes up again here.
        model = gallery._train({**settings, "probability": False}, gallery._declared)
        advice = "partial_fit could not calibrate this model, so call calibrate(X, y)"
        warnings.warn(f"{advice}: {refusal}", DPLWarning, stacklevel=2)
        return model
