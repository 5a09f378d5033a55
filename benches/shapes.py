"""Extreme shapes of generated data, each in a process of its own. Memory is training's peak beyond
the input. One sample's time includes Python's call. Except for the tuning, every model has the
paper's settings, so nothing is chosen.
"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import dpl

from . import datasets, machine
from .models import PAPER, SETTINGS
from .run import Run
from .tables import header, row, seconds, size
from .timing import timed, timer

PLAIN = dpl.DPLClassifier(**PAPER)
# name: the model, and N, p and K
SHAPES = {
    "The paper's Caltech101": (SETTINGS["caltech101"].ours(), (3060, 3000, 102)),
    "The paper's UCF50": (SETTINGS["ucf50"].ours(), (5344, 5000, 50)),
    "Many samples": (PLAIN, (5_000_000, 10, 10)),
    "Many features": (PLAIN, (200, 500_000, 10)),
    "Many classes": (PLAIN, (50_000, 512, 10_000)),
    "Many classes, RBF": (dpl.DPLClassifier(**PAPER, kernel="rbf"), (10_000, 100, 1000)),
    "Many classes, tuned": (dpl.DPLClassifierCV(), (50_000, 32, 10_000)),
}


def costs(model: Any, shape: list[int]) -> list[str]:
    """Call this once in a process, since a process has only one peak."""
    x, y = datasets.generated(*shape)
    before = machine.resident_memory()
    with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):
        train = timed(partial(model.fit, x, y))
    memory = machine.peak_memory() - before
    one = timer(partial(model.predict, x[:1]), calls=10)()
    return [seconds(train), size(memory), size(model.report_.bytes), seconds(one)]


def measure(run: Run) -> None:
    header("Shape", "N", "p", "K", "Training", "Its memory", "Size", "One sample")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as children:
        for name, (model, full) in SHAPES.items():
            shape = [max(2, run.size(count)) for count in full]
            row(name, *shape, *children.submit(costs, model, shape).result())
