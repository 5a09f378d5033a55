"""The machine: what it is, how fast its BLAS runs, and how much memory a process has used."""

import os
import platform
from importlib.metadata import version
from pathlib import Path

import numpy as np
from scipy.linalg.blas import dsyrk
from threadpoolctl import threadpool_info

from .timing import best_of, timer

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


def product_rate(n: int, repeats: int) -> float:
    """Flops a second of BLAS on an n×n product."""
    a, b, out = np.random.default_rng(0).random((3, n, n))
    (seconds,) = best_of(repeats, timer(lambda: np.matmul(a, b, out=out), calls=3))
    return 2 * n**3 / seconds


def rank_k_rate(p: int, k: int, repeats: int) -> float:
    """Flops a second of BLAS adding k samples to one triangle of a p×p scatter."""
    a, c = np.random.default_rng(0).random((k, p)).T, np.zeros((p, p), order="F")
    update = timer(lambda: dsyrk(1.0, a, beta=1.0, c=c, lower=True, overwrite_c=True), calls=3)
    (seconds,) = best_of(repeats, update)
    return p * (p + 1) * k / seconds
