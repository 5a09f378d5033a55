"""Streams and large inputs through the C API, on memory-mapped Fashion-MNIST bytes.

Adding N samples counts as N·p(p + 1) flops, beside BLAS's `dsyrk` on 6,000 samples. A stream's peak
memory is the whole process's, with the mapped file and the final training. In a file, a class
should take 8·n_k·p bytes, or 8·p(p + 1)/2 as a scatter matrix once it has more samples than p.
"""

from functools import partial

import numpy as np

import dpl

from . import datasets, machine
from .datasets import Split
from .models import SETTINGS, Settings
from .native import fastest, probe, samples_file
from .run import Run
from .tables import Scoreboard, Target, rate, seconds, size

FASHION = SETTINGS["fashion"]


def stream(run: Run, board: Scoreboard, data: Split) -> None:
    n, p = data.x.shape
    job = partial(probe, run, "stream", samples_file(run, "train", data.x, data.y), FASHION)
    blas = ("dsyrk", machine.rank_k_rate(p, run.size(6000), run.repeats))
    once, ten, small = fastest(
        run.slow_repeats,
        partial(job, batch=10_000),
        partial(job, batch=10_000, passes=10),
        partial(job, batch=1000),
    )
    name, fewer = f"Stream {10 * n:,} samples", f"{n:,} samples"
    board.ratio(f"{name}: add", ten["seconds"], (fewer, once["seconds"]), seconds)
    board.ratio(f"{name}: train", ten["train_seconds"], (fewer, once["train_seconds"]), seconds)
    board.ratio(f"{name}: peak memory", ten["peak"], (fewer, once["peak"]), size)
    board.figure(f"{name}: peak memory", ten["peak"], size, Target("≤", 214e6))
    board.figure("The same in batches of 1,000", small["peak"], size, Target("≤", 214e6))
    for batch, added, got in [("10,000", 10 * n, ten), ("1,000", n, small)]:
        ours = added * p * (p + 1) / got["seconds"]
        board.ratio(f"Add batches of {batch}", ours, blas, rate, Target("≥", 0.7))


def large_inputs(run: Run, board: Scoreboard, data: Split) -> None:
    model = run.scratch / "model"
    got = probe(run, "train", samples_file(run, "train", data.x, data.y), FASHION, model=model)
    name, copy = "`dpl_train`: memory beyond the input", ("a float64 copy", 8 * data.x.size)
    board.ratio(name, got["growth"], copy, size, Target("<", 1))

    def classify(copies: int) -> dict[str, float]:
        samples = samples_file(run, "test", data.test_x, data.test_y, copies)
        return probe(run, "classify", samples, model=model)

    few, many, n = classify(10), classify(100), len(data.test_y)
    name, fewer = f"Classify {100 * n:,} samples", f"{10 * n:,} samples"
    board.ratio(f"{name}: time", many["seconds"], (fewer, few["seconds"]), seconds)
    beyond = f"{name}: memory beyond input and output"
    board.ratio(beyond, many["growth"], (fewer, few["growth"]), size)


def exactness(run: Run, board: Scoreboard, data: Split, settings: Settings, batch: int) -> None:
    single = settings.ours().fit(data.x, data.y).residuals(data.test_x)
    samples, model = samples_file(run, "train", data.x, data.y), run.scratch / "model"
    for how, shards in [(f"batches of {batch:,}", 1), ("four merged parts", 4)]:
        got = probe(run, "stream", samples, settings, batch=batch, shards=shards, model=model)
        difference = np.abs(dpl.DPLClassifier.load(model).residuals(data.test_x) - single).max()
        name = f"{data.name}, {how}: largest difference from one call's residuals"
        board.figure(name, difference, "{:.1e}".format, Target("≤", 1e-6))
    p = data.x.shape[1]
    formula = sum(8 * n * p if n <= p else 4 * p * (p + 1) for n in np.bincount(data.y))
    board.ratio(f"{data.name}: a stream's file", got["stats_bytes"], ("formula", formula), size)


def measure(run: Run) -> None:
    board, fashion = Scoreboard(run), datasets.fashion(run)
    stream(run, board, fashion)
    large_inputs(run, board, fashion)
    exactness(run, board, datasets.mat(run, "yaleb"), SETTINGS["yaleb"], batch=25)
    exactness(run, board, datasets.digits(), Settings(atoms=30), batch=25)
    exactness(run, board, fashion, FASHION, batch=run.size(1000))
