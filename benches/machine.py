"""The machine: what it is, and how much memory a process has used."""

import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_info

PACKAGES = ["dpl-classifier", "dictlearn", "scikit-learn", "numpy", "scipy"]


def _proc(file: str, key: str) -> str:
    for line in Path("/proc", file).read_text().splitlines():
        name, _, value = line.partition(":")
        if name.strip() == key:
            return value.strip()
    return "unknown"


def _proc_bytes(file: str, key: str) -> int:
    return 1024 * int(_proc(file, key).removesuffix("kB"))


def cores() -> int:
    return len(os.sched_getaffinity(0))


def peak_memory() -> int:
    """This process's peak resident bytes. `getrusage` would count its parent's as well."""
    return _proc_bytes("self/status", "VmHWM")


def resident_memory() -> int:
    return _proc_bytes("self/status", "VmRSS")


def describe() -> str:
    import_module("scipy.linalg")  # loads the BLAS libraries
    blas = {
        f"{pool['internal_api']} ({pool.get('architecture')}, {pool['num_threads']} threads)"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    return (
        f"{_proc('cpuinfo', 'model name')} ({platform.machine()}), {cores()} cores, "
        f"{_proc_bytes('meminfo', 'MemTotal') / 1e9:.0f} GB; BLAS {', '.join(sorted(blas))}; "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    )
