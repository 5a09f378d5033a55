"""Statistics: a gallery of enrolled samples, and the ways to start and change one."""

import warnings
from collections.abc import Callable, Collection
from functools import partial
from numbers import Integral, Real
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Samples, feature_names, weights
from ._batch import on_batch
from ._classes import spelled
from ._gathered import Gathered
from ._library import CData, c_text, check, create, ffi, lib, span, text_of
from ._model import Model
from ._options import Settings, options, set_option
from ._report import DPLWarning
from ._sparse import on_whole


class Estimator(Protocol):
    """Either estimator. Their classes import this module, so it cannot import them."""

    @property
    def _model(self) -> Model: ...


class Statistics(Gathered):
    """A gallery: samples with their labels, weights and groups, which can be added and taken out.

    An estimator's `fit_statistics` trains from it the model that `fit` would give on those samples.
    Threads may share a gallery, and it can be pickled.

    Parameters
    ----------
    standardize, normalize, bias, kernel, width, degree, landmarks, boost_rare, fill_missing
        As for `DPLClassifier`. The gallery remembers them for its models.
    keep_bytes : int
        When its samples pass this many bytes, 256 MiB by default, it becomes a stream and gives a
        `DPLWarning`. A stream makes the choices of `fit` at that moment, and then holds only a
        summary of each class. It cannot remove or show samples, be tuned on, or calibrate.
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
        landmarks: int | ArrayLike | None = None,
        boost_rare: bool | None = None,
        fill_missing: bool | None = None,
        keep_bytes: int | None = None,
    ) -> None:
        settings = {name: value for name, value in locals().items() if name != "self"}
        self._own(_new(settings))

    @classmethod
    def like(cls, estimator: Estimator, *, keep_bytes: int | None = None) -> Self:
        """An empty gallery with the settings of a fitted, tuned or loaded estimator.

        It has none of the model's landmarks, and names only the classes that are added to it. Its
        models are calibrated if this one was. What the library chose for this model is chosen
        again once the samples have changed much.
        """
        if not hasattr(type(estimator), "_model"):
            raise TypeError(f"expected a DPL classifier, not {type(estimator).__name__}")
        chosen = create("options", lib.dpl_model_options, estimator._model._handle)
        if keep_bytes is not None:
            set_option(chosen, "keep_bytes", keep_bytes)
        return cls._owning(create("stats", lib.dpl_stats_new, chosen))

    @classmethod
    def _asking(cls, settings: Settings) -> Self:
        """An empty gallery with all of an estimator's parameters."""
        # Whether to calibrate is said to each training, which can then do without.
        return cls._owning(_new({**settings, "probability": None}))

    def _empty_copy(self) -> Self:
        with self._lock:
            return self._owning(create("stats", lib.dpl_stats_empty_copy, self._handle))

    def add(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Add a batch of any size and any classes. A rejected batch changes nothing.

        Samples with the same value in `groups`, in this batch or any other, are held out together.
        """
        x, settings = self._read(X)
        _warn(self._add(x, y, sample_weight, groups, settings))
        return self

    def remove(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Take out samples that were added with these labels: whole, or this much of their weight.

        A class that loses all its samples goes too. If a sample was never added, or this is a
        stream, the call is refused and nothing changes.
        """
        x, settings = self._read(X)
        with self._lock, options(settings) as chosen:
            before = self._classes()
            vectors = *span(before.ids_for(y)), *span(weights(sample_weight))
            self._revision += 1
            remove = partial(lib.dpl_stats_remove, self._handle)
            on_whole(lambda matrix: check(remove(matrix, *vectors, chosen)), x, None)
            self._after_forgetting(before.ids.keys() - self.ids.keys())
        return self

    def merge(self, other: "Statistics") -> Self:
        """Add everything in `other`, which is left as it was. Classes are matched by label."""
        _warn(self._merge(other, {}))
        return self

    def drop(self, label: Any, *more: Any) -> Self:
        """Forget one class or several: their samples, labels, and in a stream their landmarks."""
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
        # A class without a name goes by its own number.
        is_number = isinstance(label, Integral) and abs(int(label)) < 2**63
        if is_number and not text_of(lib.dpl_stats_name, self._handle, int(label)):
            return int(label)
        return int(self._classes().ids_for([label])[0])

    def _after_forgetting(self, gone: Collection[Any]) -> None:
        self._forgot = True
        self._redeclare(gone)

    def _redeclare(
        self, gone: Collection[Any], change: Callable[[Any], Any] = lambda label: label
    ) -> None:
        """Take labels out of those that `partial_fit` was told to expect, and change the rest."""
        if self._declared is not None:
            rest = [change(label) for label in self._declared if label not in gone]
            self._declared = _labels.split(np.array(rest, object))[0] if rest else self.classes

    def _add(
        self,
        x: Samples,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        groups: ArrayLike | None,
        settings: Settings,
    ) -> str:
        """Add a batch, and return the library's warning if that made this a stream."""

        def add(*batch: object) -> None:
            check(lib.dpl_stats_add_named(self._handle, *batch))

        # The gallery has any landmarks already, and each batch would copy them.
        own = {"landmarks": None, "recall": None, "groups": _labels.lasting_groups(groups)}
        with self._lock:
            self._revision += 1
            on_batch(add, x, y, sample_weight, {**settings, **own})
            return text_of(lib.dpl_stats_warning, self._handle)

    def _merge(self, other: "Statistics", settings: Settings) -> str:
        """Merge, and return the library's warning if that made this a stream."""
        # Locking in a fixed order keeps a.merge(b) and b.merge(a) from waiting on each other.
        first, second = sorted([self, gallery(other)], key=id)
        with first._lock, second._lock, options(settings) as chosen:
            self._revision += 1
            check(lib.dpl_stats_merge_named(self._handle, other._handle, chosen))
            self._forgot |= other._forgot
            return text_of(lib.dpl_stats_warning, self._handle)


def _new(settings: Settings) -> CData:
    names = settings.get("feature_names") or feature_names(settings["landmarks"])
    with options({**settings, "feature_names": names}) as chosen:
        return create("stats", lib.dpl_stats_new, chosen)


def _warn(warning: str) -> None:
    if warning:
        warnings.warn(warning, DPLWarning, stacklevel=3)


def gallery(given: object) -> Statistics:
    """An argument that must be a gallery."""
    if not isinstance(given, Statistics):
        raise TypeError(f"expected Statistics, not {type(given).__name__}")
    return given
