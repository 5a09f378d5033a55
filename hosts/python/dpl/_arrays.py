"""Samples and weights in whatever container a user has, checked and passed to C uncopied."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils import check_array

from ._library import CData, ffi, lib

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Samples: TypeAlias = Array | sparse.csr_array

# The element types that the library reads in place. Any other is converted to float64.
_DTYPES = {
    np.dtype(name): code
    for name, code in {
        "float64": lib.DPL_F64,
        "float32": lib.DPL_F32,
        "uint8": lib.DPL_U8,
        "int8": lib.DPL_I8,
        "uint16": lib.DPL_U16,
        "int16": lib.DPL_I16,
        "int32": lib.DPL_I32,
    }.items()
}


def plain(values: Any, name: str) -> Any:
    """Turn a PyTorch tensor into a NumPy array, refuse masked values, and pass the rest on."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values: fill them in, or leave their samples out")
    torch = sys.modules.get("torch")  # whoever holds a tensor has imported it
    if not (torch and isinstance(values, torch.Tensor)):
        return values
    tensor = values.detach().cpu().to_dense()
    if tensor.is_quantized:
        tensor = tensor.dequantize()
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()  # NumPy has no bfloat16 or float8
    return tensor.numpy()


def samples(X: Any, name: str = "X", *, at_least: int = 0) -> Samples:
    """X as a checked matrix, in X's own memory wherever possible. Sparse X stays sparse."""
    # scikit-learn's checks are slow beside a small model, and a plain array would pass them all.
    if (
        type(X) is np.ndarray
        and X.ndim == 2
        and X.size
        and len(X) >= at_least
        and X.dtype in _DTYPES
    ):
        return _readable(X)
    X = [plain(row, name) for row in X] if isinstance(X, list | tuple) else plain(X, name)
    _refuse_times(X, name)
    if not (hasattr(X, "iloc") or hasattr(X, "toarray")):
        X = np.asarray(X)
        _refuse_times(X, name)
    elif hasattr(getattr(X, "sparse", None), "to_dense"):
        # scikit-learn reads the gaps of a sparse frame as 0, even if they stand for another value.
        X = X.sparse.to_coo() if all(t.fill_value == 0 for t in X.dtypes) else X.sparse.to_dense()
    # The library finds NaN and infinity as it reads, so a pass of our own would only cost time.
    checked = check_array(
        X,
        dtype=list(_DTYPES),
        accept_sparse=True,
        ensure_all_finite=False,
        ensure_min_samples=at_least,
        input_name=name,
    )
    if not isinstance(checked, np.ndarray):
        return sparse.csr_array(checked)
    return _readable(checked)


def _readable(x: Array) -> Array:
    """x itself if C can read it where it is, and otherwise a copy."""
    # C takes strides in whole elements. Those of a field in a packed record may be fractional.
    whole_strides = all(stride % x.itemsize == 0 for stride in x.strides)
    readable = x.dtype.isnative and x.flags.aligned and whole_strides
    return x if readable else x.astype(x.dtype.newbyteorder("="))


def dense(X: Any, name: str) -> Array:
    """`samples` for a matrix that the library keeps whole, such as landmarks."""
    x = samples(X, name)
    return x if isinstance(x, np.ndarray) else np.asarray(x.toarray())


def _refuse_times(values: Any, name: str) -> None:
    """Refuse dates and durations: NumPy would cast them in an arbitrary unit, and NaT to -2^63."""
    types = set(values.dtypes) if hasattr(values, "columns") and hasattr(values, "dtypes") else ()
    for dtype in types or [getattr(values, "dtype", None)]:
        # The first test is for NumPy and pandas, and the second for polars.
        if getattr(dtype, "kind", None) in ("M", "m") or getattr(dtype, "is_temporal", bool)():
            raise ValueError(f"{name} holds dates or durations ({dtype}): convert them to numbers")


def feature_names(X: Any) -> list[str] | None:
    """The names of a frame's columns. As in scikit-learn, they count only if all are text."""
    # The `columns` of an Arrow table are its data.
    names = list(X.column_names if hasattr(type(X), "column_names") else getattr(X, "columns", ()))
    return names if names and all(isinstance(n, str) and "\0" not in n for n in names) else None


@contextmanager
def borrowed(x: Array) -> Iterator[CData]:
    """A dpl_matrix that points into x, and keeps x alive until the `with` block ends."""
    data = ffi.cast("void *", x.ctypes.data)
    strides = [stride // x.itemsize for stride in x.strides]
    yield ffi.new("dpl_matrix *", [data, *x.shape, *strides, _DTYPES[x.dtype]])


def weights(sample_weight: ArrayLike | None) -> Floats | None:
    """The weights as a contiguous vector of float64. The library checks their range and number."""
    if sample_weight is None:
        return None
    values = np.asarray(plain(sample_weight, "sample_weight"))
    if values.ndim != 1:
        raise ValueError(f"sample_weight must be a vector, but its shape is {values.shape}")
    try:
        if values.dtype.kind not in "cmM":  # NumPy would cast complex numbers and dates silently
            return np.require(values, np.float64, ["C", "A"])
    except TypeError:
        pass
    raise ValueError(f"sample_weight must be real numbers, with none missing, not {values.dtype}")
