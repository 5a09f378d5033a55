"""The state of `partial_fit`: a gallery, and a model that is trained only when it is needed."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError

from . import _labels
from ._arrays import Array, Samples
from ._classes import Classes
from ._limits import depends_on_samples, limited
from ._model import Model
from ._options import Settings, are_samples
from ._report import DPLWarning
from ._statistics import Statistics

# The settings of the feature map, which is fixed when the gallery becomes a stream.
_FIXED = (
    *("fill_missing", "standardize", "normalize", "bias", "kernel", "width", "degree"),
    *("landmarks", "samples_per_landmark"),
)
_NOT_REMEMBERED = "probability", "recall", "keep_bytes", "threads", "memory_limit", "feature_names"


def counted(settings: Settings) -> dict[str, Any]:
    """The settings, with landmarks that were given as samples replaced by their number."""
    given = settings["landmarks"]
    return {**settings, "landmarks": np.shape(given)[0] if are_samples(given) else given}


def without_landmarks(settings: Settings) -> Settings:
    """The settings for a gallery that has their landmarks already, less any that it forgot."""
    return {**settings, "landmarks": None} if are_samples(settings["landmarks"]) else settings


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
        groups: ArrayLike | None,
        settings: Settings,
        classes: ArrayLike | None,
    ) -> None:
        self._settings = settings
        self._solved: tuple[int, Model] | None = None  # a revision of the gallery, and its model
        self.statistics = Statistics._asking(limited(settings))
        self.add(x, y, sample_weight, groups, settings, classes)

    def add(
        self,
        x: Samples,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        groups: ArrayLike | None,
        settings: Settings,
        classes: ArrayLike | None,
    ) -> None:
        self._check_unchanged(settings)
        with self.statistics._lock:
            declared = self._declare(y, classes)
            reduced = self.statistics._add(x, y, sample_weight, groups, limited(settings))
            self.statistics._declared, self._settings = declared, settings
            seen = len(self.statistics.classes) if reduced else 0
        # Becoming a stream is what `partial_fit` is for. It is news only if it came too soon.
        if 0 < seen < max(2, 0 if declared is None else len(declared)) and depends_on_samples(
            settings
        ):
            warnings.warn(
                f"the samples passed keep_bytes when only {seen} of the classes had come, so the "
                "settings and the scaling are fixed from those alone: shuffle the samples, or "
                "raise keep_bytes",
                DPLWarning,
                stacklevel=3,
            )

    def _check_unchanged(self, settings: Settings) -> None:
        """Refuse a change that the gallery, which has the first batch's settings, cannot follow."""
        before = self._settings
        if self.forgot:  # a copy of the estimator then has only the number of its landmarks
            before, settings = counted(before), counted(settings)
        for name, now in settings.items():
            value: Any = before.get(name)
            if name in _FIXED and value is not now and not np.array_equal(value, now):
                raise ValueError(f"{name} cannot change between calls to partial_fit")
            if now is None and value is not None and name not in _NOT_REMEMBERED:
                raise ValueError(f"{name} cannot go back to None between calls to partial_fit")

    def _declare(self, y: ArrayLike, classes: ArrayLike | None) -> Array | None:
        """The classes to expect after this batch, or None if none have ever been declared."""
        before, coming = self.classes.ascending, _allowed(y, classes)
        if len(before) and len(coming) and (before.dtype.kind == "U") != (coming.dtype.kind == "U"):
            raise ValueError("text labels and numbers cannot join in partial_fit")
        if self.statistics._declared is None:
            return None if classes is None else _labels.union(coming, before)
        if new := sorted(set(coming.tolist()) - set(before.tolist())):
            raise ValueError(
                f"{new[:10]} are not among the classes that partial_fit was given: list them all "
                "in its first call, or leave classes out, so that new ones may come at any time"
            )
        return before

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
        gallery, settings = self.statistics, without_landmarks(self._settings)
        if len(classes := gallery.classes) < 2:
            raise NotFittedError(f"a model needs two classes, and so far has {classes}")
        try:
            return gallery._train(settings, gallery._declared)
        except ValueError as error:
            if not settings.get("probability"):
                raise
            refusal = str(error)
        # It must go on classifying when it has too few samples to hold any out, and when it has
        # too many to keep. Any other error comes up again here.
        model = gallery._train({**settings, "probability": False}, gallery._declared)
        advice = "partial_fit could not calibrate this model, so call calibrate(X, y)"
        warnings.warn(f"{advice}: {refusal}", DPLWarning, stacklevel=2)
        return model
