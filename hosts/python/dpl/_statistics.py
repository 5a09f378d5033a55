"""What training needs to know of the samples seen so far, and the ways to change that."""

from collections.abc import Callable
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Array, borrowed, samples, weights
from ._batch import on_batch
from ._gathered import Gathered
from ._library import c_text, check, create, ffi, lib, span
from ._model import Model
from ._options import Settings, named, options

if TYPE_CHECKING:
    from ._base import BaseDPL

_MAPPING = ("standardize", "normalize", "bias", "kernel", "width", "degree", "landmarks")


def mapping(settings: Settings) -> Settings:
    """The settings that are applied to samples as they are added, and cannot change after."""
    return {name: settings.get(name) for name in _MAPPING}


class Statistics(Gathered):
    """Class statistics that add up over batches and machines, with no approximation.

    `DPLClassifier.fit_statistics` trains from them the model that `fit` would give on all the
    samples. Threads may share them, and they can be pickled.

    Parameters
    ----------
    standardize, normalize, bias, kernel, width, degree, landmarks
        As for `DPLClassifier`. A kernel, ``bias=True`` or ``standardize=True`` needs `landmarks`
        as a matrix of samples, so that the result does not depend on the order of the batches.
        `Statistics.like` takes them from a model instead.
    """

    def __init__(
        self,
        *,
        standardize: bool | None = None,
        normalize: bool | None = None,
        bias: bool | float | None = None,
        kernel: str | None = None,
        width: float | None = None,
        degree: int | None = None,
        landmarks: ArrayLike | None = None,
    ) -> None:
        values = (standardize, normalize, bias, kernel, width, degree, landmarks)
        with options(named(dict(zip(_MAPPING, values, strict=True)), landmarks)) as chosen:
            self._own(create("stats", lib.dpl_stats_new, chosen))

    @classmethod
    def like(cls, estimator: "BaseDPL") -> Self:
        """Empty statistics that carry on from a fitted, tuned or loaded estimator.

        They have its scaling, kernel, ids and feature names. They also remember its other
        parameters, in their file too, for `DPLClassifier.fit_statistics`.
        """
        if not hasattr(type(estimator), "_model"):
            raise TypeError(f"expected a DPL classifier, not {type(estimator).__name__}")
        return cls._like(estimator._model)

    @classmethod
    def _like(cls, model: Model) -> Self:
        chosen, made = create("options", lib.dpl_model_options, model._handle), cls.__new__(cls)
        made._own(create("stats", lib.dpl_stats_new, chosen))
        return made

    def add(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Add a batch of any size and any classes. A rejected batch changes nothing."""
        self._add(samples(X), y, sample_weight, named({}, X))
        return self

    def remove(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Take out samples that were added with these labels. A class left empty is dropped.

        What plainly was never added is refused, and nothing changes.
        """
        with self._lock, options(named({}, X)) as chosen, borrowed(samples(X)) as matrix:
            vectors = *span(self._classes().ids_for(y)), *span(weights(sample_weight))
            self._revision, before = self._revision + 1, self.ids
            check(lib.dpl_stats_remove(self._handle, matrix, *vectors, chosen))
            self._forgot = True
            for label in before.keys() - self.ids.keys():
                self._redeclare(without=label)
        return self

    def merge(self, other: "Statistics") -> Self:
        """Add everything in `other`, which is left as it was."""
        self._merge(other, {})
        return self

    def drop(self, label: Any) -> Self:
        """Forget a class, with its name and the landmarks that were its samples."""
        with self._lock:
            self._revision += 1
            try:
                check(lib.dpl_stats_drop(self._handle, self._id(label)))
            except ValueError:
                if label in self.ids or self._declared is None or label not in list(self._declared):
                    raise
            self._forgot = True
            self._redeclare(without=label)
        return self

    def rename(self, label: Any, name: str) -> Self:
        """Give a class a new name. It keeps its id. Labels that were numbers become text."""
        if not isinstance(name, str):
            raise TypeError(f"a name is text, not {name!r}: a number is an id, which never changes")
        if not name:
            raise ValueError("a name cannot be empty")
        with self._lock:
            self._revision += 1
            check(lib.dpl_stats_set_name(self._handle, self._id(label), c_text(name)))
            self._redeclare(
                label, lambda other: other if isinstance(other, str) else str(int(other))
            )
        return self

    def merge_classes(self, into: Any, other: Any) -> Self:
        """Make two classes one, with the name and id of `into`. Those of `other` are retired."""
        with self._lock:
            self._revision += 1
            check(lib.dpl_stats_merge_classes(self._handle, self._id(into), self._id(other)))
            self._redeclare(without=other)
        return self

    def _id(self, label: Any) -> int:
        classes, own = self._classes(), ffi.new("int64_t *")
        # `like` brings the names and landmarks of classes that may never get samples here.
        if isinstance(label, str):
            found = lib.dpl_stats_label(self._handle, label.encode(), own) == lib.DPL_OK
        elif found := isinstance(label, Integral) and abs(int(label)) < 2**63:
            own[0] = int(label)
        sampleless = found and label not in classes.ids and own[0] not in classes.ids.values()
        return int(own[0] if sampleless else classes.ids_for([label])[0])

    def _redeclare(self, without: Any, change: Callable[[Any], Any] = lambda label: label) -> None:
        if self._declared is not None:
            rest = [change(label) for label in self._declared if label != without]
            self._declared = _labels.split(np.array(rest, object))[0] if rest else self.classes

    def _add(
        self, x: Array, y: ArrayLike, sample_weight: ArrayLike | None, settings: Settings
    ) -> None:
        def add(*batch: object) -> None:
            check(lib.dpl_stats_add_named(self._handle, *batch))

        with self._lock:
            self._revision += 1
            on_batch(add, x, y, sample_weight, settings)

    def _merge(self, other: "Statistics", settings: Settings) -> None:
        if not isinstance(other, Statistics):
            raise TypeError(f"only Statistics can be merged, not {type(other).__name__}")
        # Locking in a fixed order keeps a.merge(b) and b.merge(a) from waiting on each other.
        first, second = sorted([self, other], key=id)
        with first._lock, second._lock, options(settings) as chosen:
            self._revision += 1
            check(lib.dpl_stats_merge_named(self._handle, other._handle, chosen))
            self._forgot |= other._forgot  # the landmarks that it dropped have gone here too
