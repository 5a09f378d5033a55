"""What training needs to know of the samples seen so far."""

import threading
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _labels
from ._arrays import Array, Floats, borrowed, samples
from ._classes import Classes
from ._library import (
    CData,
    FilePath,
    c_path,
    check,
    create,
    ffi,
    file_size,
    from_bytes,
    lib,
    span,
    to_bytes,
)
from ._model import Model
from ._options import Settings, options

_MAPPING = ("standardize", "normalize", "bias", "kernel", "width", "degree", "landmarks")


def mapping(settings: Settings) -> Settings:
    """The settings that are applied to samples as they are added, and cannot change after."""
    return {name: settings.get(name) for name in _MAPPING}


class Statistics:
    """Class statistics that add up over batches and machines, with no approximation.

    `DPLClassifier.fit_statistics` trains from them the model that `fit` would give on all the
    samples. Threads may share them, and they can be pickled.

    Parameters
    ----------
    standardize, normalize, bias, kernel, width, degree, landmarks
        As for `DPLClassifier`. A kernel, ``bias=True`` or ``standardize=True`` needs `landmarks`
        as a matrix of samples, so that the result does not depend on the order of the batches.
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
        with options(dict(zip(_MAPPING, values, strict=True))) as chosen:
            self._own(create("stats", lib.dpl_stats_new, chosen))

    def _own(self, handle: CData) -> None:
        self._handle = handle
        self._lock = threading.RLock()  # calls release the GIL, and C allows a single writer
        self._revision = 0
        # For the pickles of an estimator, which must follow what is dropped here.
        self._declared: Array | None = None  # the classes that partial_fit was told of
        self._forgot = False

    @property
    def n_features(self) -> int:
        """The number of features, or 0 until it is known."""
        return self._shape()[0]

    @property
    def classes(self) -> Array:
        """The labels seen so far."""
        return self._classes().ascending

    @property
    def ids(self) -> dict[Any, int]:
        """Each class's id: the label that it has in C, and keeps for life."""
        return self._classes().ids

    @property
    def weights(self) -> Floats:
        """Each class's total weight: its number of samples, if no weights were given."""
        with self._lock:
            out = np.empty(self._shape()[1])
            check(lib.dpl_stats_weights(self._handle, *span(out)))
            return self._classes().arrange(out)

    def add(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Add a batch of any size and any classes. A rejected batch changes nothing."""
        self._add(samples(X), y, sample_weight, {})
        return self

    def merge(self, other: "Statistics") -> Self:
        """Add everything in `other`, which is left as it was."""
        self._merge(other, {})
        return self

    def drop(self, label: Any) -> Self:
        """Forget a class."""
        with self._lock:
            declared = [] if self._declared is None else self._declared.tolist()
            if label in self.ids or label not in declared:
                (own,) = self._classes().ids_for([label])
                check(lib.dpl_stats_drop(self._handle, own))
            self._revision += 1
            self._forgot = True
            if self._declared is not None:
                self._declared = self._declared[self._declared != label]
        return self

    def save(self, path: FilePath) -> None:
        """Write, atomically, the file that every host of libdpl loads."""
        with self._lock:
            check(lib.dpl_stats_save(self._handle, c_path(path)))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read statistics that any host of libdpl saved."""
        loaded = cls.__new__(cls)
        loaded._own(create("stats", lib.dpl_stats_load, c_path(path)))
        return loaded

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            data = to_bytes(lib.dpl_stats_save_buffer, self._handle)
            return data, self._revision, self._declared, self._forgot

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, revision, *more = state
        self._own(from_bytes("stats", lib.dpl_stats_load_buffer, data))
        self._revision, (self._declared, self._forgot) = revision, more or (None, False)

    def __sizeof__(self) -> int:
        # Dask decides by this what to move between workers and what to spill.
        with self._lock:
            return file_size(lib.dpl_stats_save_buffer, self._handle)

    def __repr__(self) -> str:
        return "<Statistics of {} features and {} classes>".format(*self._shape())

    def _add(
        self, x: Array, y: ArrayLike, sample_weight: ArrayLike | None, settings: Settings
    ) -> None:
        classes, index = _labels.split(y)
        labels, legend = _labels.encode(classes)
        vectors = *span(labels[index]), *span(_arrays.weights(sample_weight))
        with self._lock, options(settings, legend) as chosen, borrowed(x) as matrix:
            self._revision += 1
            check(lib.dpl_stats_add_named(self._handle, matrix, *vectors, chosen))

    def _merge(self, other: "Statistics", settings: Settings) -> None:
        if not isinstance(other, Statistics):
            raise TypeError(f"only Statistics can be merged, not {type(other).__name__}")
        # Locking in a fixed order keeps a.merge(b) and b.merge(a) from waiting on each other.
        first, second = sorted([self, other], key=id)
        with first._lock, second._lock, options(settings) as chosen:
            self._revision += 1
            check(lib.dpl_stats_merge_named(self._handle, other._handle, chosen))

    def _train(self, settings: Settings, declared: Array | None = None) -> Model:
        with self._lock, options(settings) as chosen:
            handle = create("model", lib.dpl_stats_train, self._handle, chosen)
            model = Model.trained(handle, declared)
            model.forgot = self._forgot
            return model

    def _classes(self, declared: Array | None = None) -> Classes:
        with self._lock:
            count = self._shape()[1]
            return Classes(
                self._handle, count, lib.dpl_stats_labels, lib.dpl_stats_legend, declared
            )

    def _shape(self) -> tuple[int, int]:
        shape = ffi.new("size_t[2]")
        with self._lock:
            check(lib.dpl_stats_shape(self._handle, shape, shape + 1))
        return shape[0], shape[1]
