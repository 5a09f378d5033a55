"""Training at the paper's two largest shapes, on generated data, through the C API.

The floor is p²N + p³/3 + p²N + p²·K·min(m, n_k) flops (the scatter, its Cholesky factor, a
triangular solve for every sample, and one for every atom) at the rate of a BLAS matrix product in
the same run. Peak memory is the whole process's, input included. Cancelling is timed from the
moment it is wanted to the return, at the start of the longest silence and at three other moments.
"""

from functools import partial

from . import datasets, machine
from .models import PAPER, SETTINGS, Settings
from .native import fastest, probe, samples_file
from .run import Run
from .tables import Scoreboard, Target, rate, seconds, size

# name: N, p, K
SHAPES = {"Caltech101": (3060, 3000, 102), "UCF50": (5344, 5000, 50)}


def flops(n: int, p: int, classes: int, atoms: int) -> float:
    return p**2 * n + p**3 / 3 + p**2 * n + p**2 * classes * min(atoms, n / classes)


def one_shape(
    run: Run, board: Scoreboard, name: str, shape: tuple[int, int, int], settings: Settings
) -> None:
    n, p, classes = map(run.size, shape)
    samples = samples_file(run, "train", *datasets.generated(n, p, classes))
    train = partial(probe, run, "train", samples, settings)
    product_rate = partial(machine.product_rate, run.size(2000), run.slow_repeats)

    before = product_rate()
    two, one = fastest(run.slow_repeats, partial(train, threads=2), partial(train, threads=1))
    (every,) = [two] if machine.cores() == 2 else fastest(run.slow_repeats, train)
    blas, work = max(before, product_rate()), flops(n, p, classes, settings.atoms)

    title = f"{name} (N {n}, p {p}, K {classes}, m {settings.atoms}): train"
    floor = (f"{work / 1e9:.3g} GFLOP at {rate(blas)}", work / blas)
    board.ratio(title, every["seconds"], floor, seconds, Target("≤", 2))
    allowance = ("4 × input + model", 4 * 8 * n * p + every["model_bytes"])
    board.ratio(f"{name}: peak memory", every["peak"], allowance, size, Target("<", 1))
    alone = ("one thread", one["seconds"])
    board.speedup(f"{name}: two threads", two["seconds"], alone, Target("≥", 1.7))

    got = probe(run, "cancel", samples, settings)
    board.figure(f"{name}: longest gap between progress calls", got["gap"], seconds)
    board.figure(f"{name}: slowest cancel", got["latency"], seconds, Target("<", 0.5))


def cancelling(run: Run, board: Scoreboard) -> None:
    """Jobs whose time goes to pivoted factors, eigenproblems and reflections of whole classes."""
    samples = samples_file(run, "train", *datasets.generated(run.size(5000), run.size(3000), 2))
    rbf = {"kernel": 3, "atoms": 50}
    for name, arguments in [("an RBF kernel", rbf), ("as many atoms as samples", {"atoms": 2500})]:
        got = probe(run, "cancel", samples, None, rounds=1, **PAPER, **arguments)
        title = f"Two classes of 2,500 samples, {name}: slowest cancel"
        board.figure(title, got["latency"], seconds, Target("<", 0.5))


def measure(run: Run) -> None:
    board = Scoreboard(run)
    for name, shape in SHAPES.items():
        one_shape(run, board, name, shape, SETTINGS[name.lower()])
    cancelling(run, board)
