"""Training at ten times N, p and K in turn, on generated float64 data with 20 atoms, through the
C API. Memory is the peak beyond the input. Flops are counted as in docs/large-data.md.
"""

from functools import partial

from . import datasets
from .models import Settings
from .native import fastest, probe, samples_file
from .run import Run
from .tables import digits, header, row, seconds, size, times

ATOMS = 20


def flops(n: int, p: int, k: int, rounds: float) -> float:
    if n // k > p:
        return n * p**2 + k * (0.7 * p**3 + (60 + 14 * rounds) * ATOMS * p**2)
    return 3 * p**2 * n + p**3 / 3 + 3 * k * (n / k) ** 2 * p


def measure(run: Run) -> None:
    n, p, k = run.size(10_000), run.size(200), 10
    shapes = {
        "base": (n, p, k),
        "10 N": (10 * n, p, k),
        "10 p": (n, 10 * p, k),
        "10 K": (n, p, 10 * k),
    }
    files = [samples_file(run, name, *datasets.generated(*shape)) for name, shape in shapes.items()]
    jobs = (partial(probe, run, "train", file, Settings(atoms=ATOMS)) for file in files)
    results = fastest(run.repeats, *jobs)
    base = results[0]
    header("Shape", "N", "p", "K", "Input", "GFLOP", "Growth", "Time", "Growth", "Memory", "Growth")
    for (name, shape), got in zip(shapes.items(), results, strict=True):
        time = seconds(got["seconds"]), times(got["seconds"] / base["seconds"])
        memory = size(got["growth"]), times(got["growth"] / base["growth"])
        work = flops(*shape, got["rounds"])
        count = digits(work / 1e9), times(work / flops(*shapes["base"], base["rounds"]))
        row(name, *shape, size(8 * shape[0] * shape[1]), *count, *time, *memory)
