"""Helpers for calling the C library: errors, constants, handles, text and buffers."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import ffi, lib

__all__ = ["ffi", "lib"]

CData: TypeAlias = Any
FilePath: TypeAlias = str | os.PathLike[str]

# Settings and reports that C holds as numbers, and Python as names.
NAMES: dict[str, dict[str, int]] = {
    "solver": {"optimal": lib.DPL_SOLVER_OPTIMAL, "paper": lib.DPL_SOLVER_PAPER},
    "kernel": {
        "linear": lib.DPL_KERNEL_LINEAR,
        "polynomial": lib.DPL_KERNEL_POLYNOMIAL,
        "rbf": lib.DPL_KERNEL_RBF,
    },
    "stop": {
        "imported": lib.DPL_STOP_IMPORTED,
        "energy": lib.DPL_STOP_ENERGY,
        "change": lib.DPL_STOP_CHANGE,
        "round_limit": lib.DPL_STOP_ROUND_LIMIT,
    },
}

_ELEMENTS = {np.dtype(np.int64): "int64_t[]", np.dtype(np.float64): "double[]"}

_ERRORS: dict[int, type[BaseException]] = {
    lib.DPL_ERROR_ARGUMENT: ValueError,
    lib.DPL_ERROR_SETTING: ValueError,
    lib.DPL_ERROR_DATA: ValueError,
    lib.DPL_ERROR_LABELS: ValueError,
    lib.DPL_ERROR_NUMERIC: np.linalg.LinAlgError,
    lib.DPL_ERROR_MEMORY: MemoryError,
    lib.DPL_ERROR_CANCELLED: KeyboardInterrupt,
    lib.DPL_ERROR_IO: OSError,
    lib.DPL_ERROR_FORMAT: ValueError,
    lib.DPL_ERROR_UNSUPPORTED: NotImplementedError,
}


def text(pointer: CData) -> str:
    return str(ffi.string(pointer), "utf-8")


def text_of(get: Callable[..., int], *args: object) -> str:
    """Call a function whose last argument receives a string."""
    out = ffi.new("const char **")
    check(get(*args, out))
    return text(out[0])


VERSION = text(lib.dpl_version())


def c_name(name: str) -> str:
    """A setting's name in C. `lambda` is a keyword here, and scikit-learn says `probability`."""
    return {"lam": "lambda", "probability": "calibrate"}.get(name, name)


def has_key(name: str) -> bool:
    """Whether a model reports this setting, through a DPL_KEY_ constant."""
    return hasattr(lib, f"DPL_KEY_{c_name(name).upper()}")


def key(name: str) -> int:
    return int(getattr(lib, f"DPL_KEY_{c_name(name).upper()}"))


def check(status: int) -> None:
    """Raise the exception that a status stands for."""
    if status == lib.DPL_OK:
        return
    message = text(lib.dpl_last_error())
    if status == lib.DPL_ERROR_IO and (number := lib.dpl_last_errno()):
        # Given the number, OSError becomes FileNotFoundError, PermissionError and so on.
        cause = message.removesuffix(f" (os error {number})")
        # On Windows it is a Win32 code, which the fourth argument translates.
        raise OSError(0, cause, None, number) if os.name == "nt" else OSError(number, cause)
    raise _ERRORS.get(status, RuntimeError)(message)


def create(kind: str, function: Callable[..., int], *args: object) -> CData:
    """Call a function whose last argument receives a handle, which is freed when collected."""
    out = ffi.new(f"dpl_{kind} **")
    check(function(*args, out))
    free = "dpl_free" if kind == "model" else f"dpl_{kind}_free"
    # cffi unloads the library with `lib`, so a handle that lasts until exit must hold on to that.
    return ffi.gc(out[0], lambda handle, lib=lib: getattr(lib, free)(handle))


def texts(get: Callable[..., int], handle: CData, count: int) -> list[str] | None:
    """The `count` strings that `get` returns by index, or None if they are all empty."""
    found = []
    for index in range(count):
        found.append(text_of(get, handle, index))
        if index == 1 and not any(found):  # a single column may be named "", but not two
            break
    return found if any(found) else None


def span(values: NDArray[Any] | None) -> tuple[CData, int]:
    """The pointer and length of a contiguous array of int64 or float64. None is NULL and 0."""
    if values is None:
        return ffi.NULL, 0
    element = _ELEMENTS[values.dtype]
    return ffi.from_buffer(element, values), values.size


def c_text(value: str | bytes) -> bytes:
    encoded = value.encode() if isinstance(value, str) else value
    if b"\0" in encoded:
        raise ValueError(f"{value!r} contains a null byte")
    return encoded


def c_path(path: FilePath) -> bytes:
    return c_text(os.fsencode(path))


def file_size(save_buffer: Callable[..., int], handle: CData) -> int:
    """The size in bytes of a model's or a gallery's file, found without writing it."""
    size = ffi.new("size_t *")
    check(save_buffer(handle, ffi.NULL, 0, size))
    return int(size[0])


def to_bytes(save_buffer: Callable[..., int], handle: CData) -> bytearray:
    out = bytearray(file_size(save_buffer, handle))
    check(save_buffer(handle, ffi.from_buffer("uint8_t[]", out), len(out), ffi.new("size_t *")))
    return out


def from_bytes(kind: str, load_buffer: Callable[..., int], data: bytearray) -> CData:
    return create(kind, load_buffer, ffi.from_buffer("uint8_t[]", data), len(data))
