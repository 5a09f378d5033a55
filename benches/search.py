"""What the default search returns on the larger sets, with and without a size budget, and how long
it takes beside one fit of logistic regression (C = 30) on the same unit-length samples. Sizes are
those of the saved files. Memory is the peak beyond the input, in a process of its own, for
generated classes of 5 samples and 32 features.
"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

import dpl

from . import datasets, machine
from .datasets import Split
from .models import chosen
from .run import Run
from .tables import header, percent, row, seconds, size, times
from .timing import timed, timer

ALPHA = 0.05
BUDGETS = {"yaleb": 2_000_000, "ar": 4_000_000, "banking": 2_000_000, "clinc": 6_000_000}


def logistic() -> LogisticRegression:
    return LogisticRegression(C=30, max_iter=1000)


def searched(data: Split, max_bytes: int | None, reference: tuple[str, float]) -> float:
    """Print one search's row, which compares its time with the reference, and return that time."""
    model = dpl.DPLClassifierCV(max_bytes=max_bytes)
    time = timer(partial(model.fit, data.x, data.y))()
    rejected = float(np.mean(model.familiarity(data.test_x) <= ALPHA))
    row(
        data.name,
        size(max_bytes) if max_bytes else "none",
        size(model.report_.bytes),
        *map(percent, [data.accuracy(model), model.best_score_, rejected]),
        seconds(time),
        f"{times(time / reference[1])} {reference[0]}",
        chosen(model),
    )
    return time


def sizes(run: Run) -> None:
    header(
        *("Data", "Budget", "Size", "Accuracy", "Reported", "Known rejected"),
        *("Time", "Which is", "Chosen"),
    )
    for stem, budget in BUDGETS.items():
        data, peer = datasets.named(run, stem), logistic()
        fit = timer(partial(peer.fit, data.x, data.y))()
        name = f"one logistic fit ({seconds(fit)}, {percent(data.accuracy(peer))})"
        free = searched(data, None, (name, fit))
        searched(data, run.size(budget), ("the search with no budget", free))


def cost(model: Any, classes: int) -> tuple[int, float]:
    """The memory and the time that fitting takes. Call this once: a process has only one peak."""
    x, y = datasets.generated(5 * classes, 32, classes)
    before = machine.resident_memory()
    with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):
        time = timed(partial(model.fit, x, y))
    return machine.peak_memory() - before, time


def many_classes(run: Run) -> None:
    counts = [10, 100] if run.quick else [1000, 10_000]
    models = {
        "Defaults": dpl.DPLClassifier(),
        "Calibrated": dpl.DPLClassifier(probability=True),
        "Search": dpl.DPLClassifierCV(),
    }
    header("Memory and time", *(f"{count:,} classes" for count in counts), "Growth of memory")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as children:
        for name, model in models.items():
            few, many = (children.submit(cost, model, count).result() for count in counts)
            cells = (f"{size(memory)}, {seconds(time)}" for memory, time in (few, many))
            row(name, *cells, times(many[0] / few[0]))


def few_samples(run: Run) -> None:
    header("Data", "Samples a class", "Accuracy", "Reported", "Logistic regression")
    found = []
    for stem in "banking", "clinc":
        for count in 5, 10:
            data = datasets.intents(run, stem, f"train_{count}")
            ours, peer = (m.fit(data.x, data.y) for m in (dpl.DPLClassifierCV(), logistic()))
            found.append([data.accuracy(ours), data.accuracy(peer)])
            row(stem, count, *map(percent, [found[-1][0], ours.best_score_, found[-1][1]]))
    accuracy, peer_accuracy = np.mean(found, axis=0)
    row("Mean", "", percent(accuracy), "", percent(peer_accuracy))


def heavy_weights(run: Run) -> None:
    """Calibration when ten classes of clinc are cut to three samples, which may weigh much."""
    data = datasets.intents(run, "clinc", "train_10")
    with np.load(run.data / "intents" / "clinc.npz") as file:
        strangers = file["strangers"]
    place = np.array([np.sum(data.y[:i] == label) for i, label in enumerate(data.y)])
    rare = data.y % 15 == 0
    data, rare = data.subset(~rare | (place < 3)), rare[~rare | (place < 3)]
    header("Weight of the rare samples", f"Known rejected at {ALPHA}", "Strangers rejected")
    for weight in 1, 300:
        model = dpl.DPLClassifier(lam=0.03, gamma=3e-4, probability=True)
        with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):
            model.fit(data.x, data.y, sample_weight=np.where(rare, weight, 1))
        rates = (float(np.mean(model.familiarity(x) <= ALPHA)) for x in (data.test_x, strangers))
        row(weight, *map(percent, rates))


def measure(run: Run) -> None:
    sizes(run)
    many_classes(run)
    few_samples(run)
    heavy_weights(run)
