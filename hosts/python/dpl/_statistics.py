"""Statistics: a gallery of enrolled samples, and the ways to start and change one."""

import warnings
from collections.abc import Callable, Collection
from functools import partial
from numbers import Integral, Real
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Samples, samples, weights
from ._batch import on_batch
from ._classes import spelled
from ._gathered import Gathered
from ._library import c_text, check, create, ffi, lib, span, text_of
from ._model import Model
from ._options import Settings, named, options
from ._report import DPLWarning
from ._sparse import on_whole

_MAPPING = ("standardize", "normalize", "bias", "kernel", "width", "degree", "landmarks")


def mapping(settings: Settings) -> Settings:
    """The settings of the scaling and the kernel, which are fixed when a gallery is started."""
    return {name: settings.get(name) for name in _MAPPING}


class Estimator(Protocol):
    """Either estimator. Their classes import this module, so it cannot import them."""

    @property
    def _model(self) -> Model: ...


class Statistics(Gathered):
    """A gallery: the samples of each class, which can be added and taken out at any time.

    An estimator's `fit_statistics` trains from it the model that `fit` would give on all those
    samples. A class keeps at least 1,000 samples as they were given. A larger one is held as its
    scatter matrix, which trains in fixed memory. But no samples can then be held out, so unset
    parameters are the paper's, and the gallery cannot be calibrated or tuned on.
    Threads may share a gallery, and it can be pickled.

    Parameters
    ----------
    standardize, normalize, bias, kernel, width, degree, landmarks
        As for `DPLClassifier`. A kernel, ``bias=True`` or ``standardize=True`` needs `landmarks`
        as a matrix of samples, so that the result does not depend on the order of the batches.
        `Statistics.like` takes them from a model instead.
    boost_rare : bool
        As for `DPLClassifier`. The gallery remembers it for its models.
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
        boost_rare: bool | None = None,
    ) -> None:
        values = (standardize, normalize, bias, kernel, width, degree, landmarks)
        settings = dict(zip(_MAPPING, values, strict=True), boost_rare=boost_rare)
        with options(named(settings, landmarks)) as chosen:
            self._own(create("stats", lib.dpl_stats_new, chosen))

    @classmethod
    def like(cls, estimator: Estimator) -> Self:
        """An empty gallery that carries on from a fitted, tuned or loaded estimator.

        It has the model's scaling, kernel, labels and feature names. It also remembers the other
        parameters and whether the model was calibrated, and `fit_statistics` uses those.
        """
        if not hasattr(type(estimator), "_model"):
            raise TypeError(f"expected a DPL classifier, not {type(estimator).__name__}")
        chosen = create("options", lib.dpl_model_options, estimator._model._handle)
        return cls._owning(create("stats", lib.dpl_stats_new, chosen))

    @classmethod
    def _start(
        cls, x: Samples, y: ArrayLike, sample_weight: ArrayLike | None, settings: Settings
    ) -> Self:
        """A gallery of this first batch, with the scaling and landmarks that `fit` would use."""
        start = partial(create, "stats", lib.dpl_stats_start)
        return cls._owning(on_batch(start, x, y, sample_weight, settings))

    def add(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Add a batch of any size and any classes. A rejected batch changes nothing."""
        self._add(samples(X), y, sample_weight, named({}, X))
        return self

    def remove(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Take out samples that were added with these labels, and the landmarks made from them.

        A class that loses all its samples goes too. If a sample was never added, the call is
        refused and nothing changes. A class that is held as a scatter matrix cannot always tell.
        """
        with self._lock, options(named({}, X)) as chosen:
            before = self._classes()
            vectors = *span(before.ids_for(y)), *span(weights(sample_weight))
            self._revision += 1
            remove = partial(lib.dpl_stats_remove, self._handle)
            on_whole(lambda matrix: check(remove(matrix, *vectors, chosen)), samples(X), None)
            self._after_forgetting(before.ids.keys() - self.ids.keys())
        return self

    def merge(self, other: "Statistics") -> Self:
        """Add everything in `other`, which is left as it was. Classes are matched by label."""
        self._merge(other, {})
        self._warn(stacklevel=3)
        return self

    def drop(self, label: Any, *more: Any) -> Self:
        """Forget one class or several, with their labels and the landmarks that were their samples.

        If their landmarks cannot be forgotten, a `DPLWarning` says so.
        """
        labels = label, *more
        with self._lock, options({}) as chosen:
            self._revision += 1
            unseen = set() if self._declared is None else {*self._declared.tolist()} - {*self.ids}
            ids = [self._id(each) for each in labels if each not in unseen]
            check(lib.dpl_stats_drop_with(self._handle, ids, len(ids), chosen))
            self._after_forgetting(set(labels))
        return self

    def rename(self, label: Any, name: str) -> Self:
        """Give a class a new label, which must be text. Labels that were numbers become text."""
        if not isinstance(name, str):
            raise TypeError(f"a name is text, not {name!r}: the number of a class never changes")
        if not name:
            raise ValueError("a name cannot be empty")
        with self._lock:
            self._revision += 1
            check(lib.dpl_stats_set_name(self._handle, self._id(label), c_text(name)))
            self._redeclare({label}, lambda kept: kept if isinstance(kept, str) else str(int(kept)))
        return self

    def merge_classes(self, into: Any, other: Any) -> Self:
        """Move the samples of the class `other` to the class `into`, and forget `other`."""
        with self._lock, options({}) as chosen:
            self._revision += 1
            ids = self._id(into), self._id(other)
            check(lib.dpl_stats_merge_classes_with(self._handle, *ids, chosen))
            self._redeclare({other})
        return self

    def _id(self, label: Any) -> int:
        """The int64 of a class, which may be one that is known only from the model of `like`."""
        own = ffi.new("int64_t *")
        is_label = isinstance(label, str | Real | np.bool_)
        if is_label and lib.dpl_stats_label(self._handle, spelled(label), own) == lib.DPL_OK:
            return int(own[0])
        # A class without samples or a name can still own landmarks. It goes by its own number.
        is_number = isinstance(label, Integral) and abs(int(label)) < 2**63
        if is_number and not text_of(lib.dpl_stats_name, self._handle, int(label)):
            return int(label)
        return int(self._classes().ids_for([label])[0])

    def _after_forgetting(self, gone: Collection[Any]) -> None:
        self._forgot = True
        self._redeclare(gone)
        self._warn(stacklevel=4)

    def _warn(self, stacklevel: int) -> None:
        if warning := text_of(lib.dpl_stats_warning, self._handle):
            warnings.warn(warning, DPLWarning, stacklevel=stacklevel)

    def _redeclare(
        self, gone: Collection[Any], change: Callable[[Any], Any] = lambda label: label
    ) -> None:
        """Take labels out of those that `partial_fit` was told to expect, and change the rest."""
        if self._declared is not None:
            rest = [change(label) for label in self._declared if label not in gone]
            self._declared = _labels.split(np.array(rest, object))[0] if rest else self.classes

    def _add(
        self, x: Samples, y: ArrayLike, sample_weight: ArrayLike | None, settings: Settings
    ) -> None:
        def add(*batch: object) -> None:
            check(lib.dpl_stats_add_named(self._handle, *batch))

        with self._lock:
            self._revision += 1
            on_batch(add, x, y, sample_weight, settings)

    def _merge(self, other: "Statistics", settings: Settings) -> None:
        # Locking in a fixed order keeps a.merge(b) and b.merge(a) from waiting on each other.
        first, second = sorted([self, gallery(other)], key=id)
        with first._lock, second._lock, options(settings) as chosen:
            self._revision += 1
            check(lib.dpl_stats_merge_named(self._handle, other._handle, chosen))
            self._forgot |= other._forgot  # the landmarks that it dropped have gone here too


def gallery(given: object) -> Statistics:
    """An argument that must be a gallery."""
    if not isinstance(given, Statistics):
        raise TypeError(f"expected Statistics, not {type(given).__name__}")
    return given
