"""Users' arrays, as the C API borrows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array

from ._library import CData, ffi, lib

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

# Any other type is converted to the first.
_DTYPES = {np.float64: lib.DPL_F64, np.float32: lib.DPL_F32, np.uint8: lib.DPL_U8}


def samples(X: ArrayLike, name: str = "X", *, at_least: int = 0) -> Array:
    """X as a matrix that the library reads in place: X's own memory wherever that is possible."""
    # The library finds NaN and infinity as it reads, so a pass of our own would only cost time.
    checked = check_array(
        X,
        dtype=list(_DTYPES),
        accept_sparse=True,
        ensure_all_finite=False,
        ensure_min_samples=at_least,
        input_name=name,
    )
    x: Array = checked if isinstance(checked, np.ndarray) else checked.toarray()
    # Strides go to C in elements, which a field of a packed record does not allow.
    whole_strides = all(stride % x.itemsize == 0 for stride in x.strides)
    return x if x.flags.aligned and whole_strides else x.copy()


@contextmanager
def borrowed(x: Array) -> Iterator[CData]:
    """A dpl_matrix for the result of `samples`, which stays alive until the block ends."""
    data = ffi.cast("void *", x.ctypes.data)
    strides = [stride // x.itemsize for stride in x.strides]
    yield ffi.new("dpl_matrix *", [data, *x.shape, *strides, _DTYPES[x.dtype.type]])


def weights(sample_weight: ArrayLike | None) -> Floats | None:
    if sample_weight is None:
        return None
    values = np.asarray(sample_weight).astype(np.float64, copy=False)
    if values.ndim != 1:
        raise ValueError(f"sample_weight must be a vector, but its shape is {values.shape}")
    return np.require(values, requirements=["C", "A"])
