"""Run the C program in benches/probe, which measures the C API in a process of its own."""

import subprocess
from collections.abc import Callable
from dataclasses import asdict
from operator import itemgetter
from pathlib import Path

import numpy as np

from .datasets import Array
from .models import Settings
from .run import Run

Figures = dict[str, float]
DTYPES = {"float64": 1, "uint8": 3}


def samples_file(run: Run, name: str, x: Array, y: Array) -> Path:
    """Write the samples in the layout that the probe maps."""
    path = run.scratch / f"{name}.samples"
    with path.open("wb") as file:
        np.array([*x.shape, DTYPES[x.dtype.name]], np.int64).tofile(file)
        y.astype(np.int64).tofile(file)
        x.tofile(file)
    return path


def probe(
    run: Run, job: str, samples: Path, settings: Settings | None = None, **arguments: object
) -> Figures:
    """The figures that one job prints."""
    named = {**(asdict(settings) if settings else {}), **arguments}
    command = [
        str(run.probe.absolute()),
        job,
        str(samples),
        *(f"{k}={v}" for k, v in named.items()),
    ]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def fastest(turns: int, *jobs: Callable[[], Figures]) -> list[Figures]:
    """Each job's figures from its fastest of several alternating turns."""
    results = [[job() for job in jobs] for _ in range(turns)]
    return [min(column, key=itemgetter("seconds")) for column in zip(*results, strict=True)]
