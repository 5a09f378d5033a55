"""The owner of a dpl_stats: reading the gallery, storing it, and training from it."""

import operator
import threading
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _old
from ._arrays import Array, Floats, Integers, Samples, borrowed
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
from ._options import Settings, options, set_recall
from ._schema import Schema, read
from ._sparse import dense_blocks


class Gathered:
    """The methods of `Statistics` that do not change the gallery."""

    def _own(self, handle: CData) -> None:
        self._handle = handle
        self._lock = threading.RLock()  # calls release the GIL, and C allows a single writer
        self._revision = 0  # counts the changes, so that a stream knows when to train again
        # These two belong to `partial_fit`. They are kept here because `drop` must update them.
        self._declared: Array | None = None  # the classes that it was told to expect
        self._forgot = False  # whether any sample has been dropped or removed

    @classmethod
    def _owning(cls, handle: CData) -> Self:
        made = cls.__new__(cls)
        made._own(handle)
        return made

    @property
    def n_features(self) -> int:
        """The number of features, or 0 until it is known."""
        return self._shape()[0]

    @property
    def feature_names(self) -> list[str] | None:
        """The column names, if samples came in a frame. A frame with other names is refused."""
        with self._lock:
            return texts(lib.dpl_stats_feature_name, self._handle, self.n_features)

    @property
    def classes(self) -> Array:
        """The labels of the classes, sorted."""
        return self._classes().ascending

    @property
    def ids(self) -> dict[Any, int]:
        """For each label, the int64 that its class has in C and in files. It never changes."""
        return self._classes().ids

    @property
    def weights(self) -> Floats:
        """Each class's total weight: its number of samples, if no weights were given."""
        with self._lock:
            out = np.empty(self._shape()[1])
            check(lib.dpl_stats_weights(self._handle, *span(out)))
            return self._classes().arrange(out)

    @property
    def is_stream(self) -> bool:
        """Whether its samples have passed `keep_bytes`, so that it has only their summaries."""
        with self._lock:
            if not (ids := list(self.ids.values())):
                return False
            count = ffi.new("size_t *")
            check(lib.dpl_stats_samples(self._handle, ids[0], ffi.NULL, 0, count))
            return not count[0]

    def samples(self, label: Any) -> Floats:
        """The samples of a class as they were added: (n_samples, n_features).

        A stream has none.
        """
        with self._lock:
            (own,), count = self._classes().ids_for([label]), ffi.new("size_t *")
            check(lib.dpl_stats_samples(self._handle, own, ffi.NULL, 0, count))
            out = np.empty((count[0], self.n_features))
            check(lib.dpl_stats_samples(self._handle, own, *span(out), count))
            return out

    def nearest(self, X: ArrayLike, label: Any, k: int = 1) -> tuple[Integers, Floats]:
        """Explain a label by the k samples of its class that are nearest to each row of X.

        `label` is one label for all the rows, or one for each, such as ``model.predict(X)``.
        Returns the positions in ``samples(label)``, and the Euclidean distances after the
        gallery's scaling. Both have the shape (n_samples, k), with the nearest first.
        """
        (x, named), k = self._read(X), operator.index(k)
        if k < 1:
            raise ValueError(f"k is {k}, but must be at least 1")
        with self._lock, options(named) as chosen:
            ids = self._classes().ids_for(label if np.ndim(label) else [label])
            if np.ndim(label) and len(ids) != x.shape[0]:
                raise ValueError(f"there are {len(ids)} labels for {x.shape[0]} samples")
            ids = np.broadcast_to(ids, x.shape[0])
            positions, distances = np.empty((len(ids), k), np.int64), np.empty((len(ids), k))
            for own in np.unique(ids):
                rows = np.flatnonzero(ids == own)
                for some, block in dense_blocks(x[rows], None):
                    found = self._nearest(block, own, k, chosen)
                    positions[rows[some]], distances[rows[some]] = found
        return positions, distances

    def _nearest(self, x: Array, own: int, k: int, chosen: CData) -> tuple[Array, Floats]:
        positions, distances = np.empty((len(x), k), np.uintp), np.empty((len(x), k))
        outputs = ffi.from_buffer("size_t[]", positions), *span(distances)
        with borrowed(x) as matrix:
            check(lib.dpl_stats_nearest(self._handle, matrix, own, chosen, k, *outputs))
        return positions, distances

    def save(self, path: FilePath) -> None:
        """Write the gallery's file, atomically. The file contains the samples themselves."""
        with self._lock, options({}) as chosen:
            check(lib.dpl_stats_save_with(self._handle, c_path(path), chosen))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a gallery that any host of libdpl saved."""
        with options({}) as chosen:
            return cls._owning(create("stats", lib.dpl_stats_load_with, c_path(path), chosen))

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            data = to_bytes(lib.dpl_stats_save_buffer, self._handle)
            return data, self._revision, self._declared, self._forgot

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        data, revision, declared, forgot = _old.gallery(state)
        self._own(from_bytes("stats", lib.dpl_stats_load_buffer, data))
        self._revision, self._declared, self._forgot = revision, declared, forgot

    def __sizeof__(self) -> int:
        # Dask uses this to decide what to move between workers, and what to spill to disk.
        with self._lock:
            return file_size(lib.dpl_stats_save_buffer, self._handle)

    def __repr__(self) -> str:
        return "<Statistics of {} features and {} classes>".format(*self._shape())

    def _train(
        self,
        settings: Settings,
        declared: Array | None = None,
        call: Callable[..., int] = lib.dpl_stats_train,
    ) -> Model:
        with self._lock, options(settings) as chosen:
            set_recall(chosen, settings, self.ids)
            model = Model.trained(create("model", call, self._handle, chosen), declared)
            model.forgot = self._forgot
            return model

    def _read(self, X: ArrayLike) -> tuple[Samples, Settings]:
        """The checked samples, and the settings that hold their columns' names."""
        with self._lock:
            described = self.n_features, self.feature_names
            schema = Schema.of(lib.dpl_stats_metadata, self._handle, *described)
        x, names = read(X, schema)
        return x, {"feature_names": names}

    def _classes(self, declared: Array | None = None) -> Classes:
        with self._lock:
            getters = lib.dpl_stats_labels, lib.dpl_stats_label_values
            return Classes(self._handle, self._shape()[1], *getters, declared)

    def _shape(self) -> tuple[int, int]:
        shape = ffi.new("size_t[2]")
        with self._lock:
            check(lib.dpl_stats_shape(self._handle, shape, shape + 1))
        return shape[0], shape[1]
