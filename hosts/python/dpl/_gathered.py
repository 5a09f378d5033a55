"""The handle of statistics: reading it, storing it, and training from it."""

import threading
from typing import Any, Self

import numpy as np

from ._arrays import Array, Floats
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
    texts,
    to_bytes,
)
from ._model import Model
from ._options import Settings, options


class Gathered:
    """All of `Statistics` that leaves them as they are."""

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
    def feature_names(self) -> list[str] | None:
        """The names of the features, if samples came in a frame. Other names are refused."""
        with self._lock:
            return texts(lib.dpl_stats_feature_name, self._handle, self.n_features)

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
