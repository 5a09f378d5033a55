"""An estimator's parameters, turned into the library's dpl_options."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from ._arrays import borrowed, dense, feature_names
from ._library import NAMES, CData, c_name, check, ffi, key, lib, span
from ._progress import watching

Settings: TypeAlias = Mapping[str, Any]

SEARCHABLE = ("atoms", "tau", "lam", "gamma", "kernel", "width", "bias", "standardize")
_CORES = os.cpu_count() or 1


def _taking(*types: str) -> tuple[str, ...]:
    """The settings whose C setter takes one number of these types."""
    prefix, wanted = "dpl_options_set_", [(ffi.typeof(kind),) for kind in types]
    setters = (name for name in dir(lib) if name.startswith(prefix))
    taking = (name for name in setters if ffi.typeof(getattr(lib, name)).args[1:] in wanted)
    return tuple(name.removeprefix(prefix) for name in taking)


# The types of the settings are read from the C header, so that a new one needs no entry here.
FLAGS = tuple(name for name in _taking("int32_t") if name not in NAMES)
COUNTS = _taking("size_t", "uint32_t", "uint64_t")


def named(settings: Settings, X: object) -> Settings:
    """The settings, with the names of X's columns for the library to keep or to check."""
    return {**settings, "feature_names": feature_names(X)}


def are_samples(landmarks: object) -> bool:
    """Whether the `landmarks` parameter is a matrix of samples, rather than a number or None."""
    return landmarks is not None and not np.isscalar(landmarks)


@contextmanager
def options(settings: Settings) -> Iterator[CData]:
    """A dpl_options for the calls in a `with` block. None leaves a setting at its default."""
    ours, theirs = settings.get("feature_names"), feature_names(settings.get("landmarks"))
    if ours and theirs and ours != theirs:
        raise ValueError(f"X has the columns {ours}, but landmarks has {theirs}")
    handle = ffi.gc(lib.dpl_options_new(), lib.dpl_options_free)
    if settings.get("threads") is None:
        settings = {**settings, "threads": _threads_allowed()}
    with handle:
        for name, value in settings.items():
            if value is not None and name not in ("verbose", "recall"):
                set_option(handle, name, value)
        with watching(handle, verbose=bool(settings.get("verbose"))):
            yield handle


def set_recall(handle: CData, settings: Settings, ids: Mapping[Any, int]) -> None:
    """Add any operating point to the options. It has to wait until the labels have their `ids`."""
    if (recall := settings.get("recall")) is None:
        return
    if not isinstance(recall, Mapping):
        raise TypeError(f"recall must be a dict such as {{label: 0.95}}, not {recall!r}")
    if len(recall) > 1:
        raise ValueError(f"recall can be held for only one class, not for {list(recall)}")
    for label, fraction in recall.items():
        if label not in ids:
            raise ValueError(f"recall is for {label!r}, but the classes are {list(ids)[:10]}")
        check(lib.dpl_options_set_recall(handle, ids[label], _number("recall", fraction)))


def _threads_allowed() -> int | None:
    """The limit in OMP_NUM_THREADS, which joblib and Dask set in their workers.

    OpenMP allows a list, whose first number is for the outermost level. As OpenMP's runtimes do,
    this ignores a value that is not a number.
    """
    first = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(int(first), _CORES) if first.isdecimal() else None


def set_option(handle: CData, name: str, value: Any) -> None:
    if name == "grid":
        _set_grid(handle, value)
    elif name == "groups":
        check(lib.dpl_options_set_groups(handle, *span(value)))
    elif name == "feature_names":
        names = [ffi.new("char[]", column.encode()) for column in value]
        check(lib.dpl_options_set_feature_names(handle, names, len(names)))
    elif name == "landmarks" and are_samples(value):
        with borrowed(dense(value, name)) as x:
            check(lib.dpl_options_set_landmark_samples(handle, x))
    else:
        setter = getattr(lib, f"dpl_options_set_{c_name(name)}")
        try:
            check(setter(handle, _number(name, value)))
        except OverflowError:
            raise ValueError(f"{name} is {value}, which is negative or too large") from None


def _set_grid(handle: CData, grid: object) -> None:
    if not isinstance(grid, Mapping):
        raise TypeError(f"grid must be a dict of lists, not {grid!r}")
    for name, values in grid.items():
        if name not in SEARCHABLE:
            raise ValueError(f"grid has {name!r}, but only these can be searched: {SEARCHABLE}")
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"grid[{name!r}] must be a list of values, not {values!r}")
        numbers = np.array([_number(name, value) for value in values], dtype=np.float64)
        check(lib.dpl_options_set_grid(handle, key(name), *span(numbers)))


def _number(name: str, value: object) -> float:
    """A setting's value in C. Only its type is checked here: the library knows the ranges."""
    if name in NAMES:
        if not isinstance(value, str) or value not in NAMES[name]:
            raise ValueError(f"{name} must be one of {list(NAMES[name])}, not {value!r}")
        return NAMES[name][value]
    if name == "bias" and isinstance(value, Real) and value == lib.DPL_BIAS_AUTO:
        raise ValueError(f"bias is {value}, but must be True, False or a positive number")
    is_flag = c_name(name) in FLAGS
    if isinstance(value, bool | np.bool_):
        if name == "bias":
            return lib.DPL_BIAS_AUTO if value else 0
        if is_flag:
            return int(value)
    elif isinstance(value, Integral):
        return int(value)
    elif isinstance(value, Real) and name not in COUNTS and not is_flag:
        return float(value)
    wanted = "True or False" if is_flag else "an integer" if name in COUNTS else "a number"
    raise TypeError(f"{name} must be {wanted}, not {value!r}")
