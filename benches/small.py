"""The plain call with a size budget, beside the same call without one. The time for the test set is
beside that of `LogisticRegression.predict` on the same array, with no scaling step, on the faster
of one thread and every core. One sample is timed through the C API.
"""

import os
import warnings
from functools import partial
from pathlib import Path
from unittest.mock import patch

from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import dpl

from . import datasets
from .datasets import Split
from .native import probe, samples_file
from .run import Run
from .tables import header, percent, points, row, seconds, size, times
from .timing import best_of, timer

BUDGETS = {"yaleb": 350_000, "ar": 500_000, "banking": 500_000}


def usable_instructions() -> list[str]:
    flags = Path("/proc/cpuinfo").read_text().split()
    return [flag.replace("_", "-") for flag in ("avx512_vnni", "avx_vnni", "avx2") if flag in flags]


def one_sample(run: Run, data: Split, model: dpl.DPLClassifier) -> float:
    model.save(path := run.scratch / "model")
    test = samples_file(run, "test", data.test_x, data.test_y)
    return probe(run, "single", test, model=path, calls=run.repeats)["seconds"]


def cost(run: Run, data: Split, budget: int) -> None:
    small, full = (dpl.DPLClassifier(max_bytes=n).fit(data.x, data.y) for n in (budget, None))
    accuracy, report = data.accuracy(small), small.report_
    row(
        *(data.name, size(budget), size(report.bytes)),
        f"{report.codes} codes in {report.bits} bits",
        f"{percent(accuracy)}, {points(accuracy - data.accuracy(full))}",
        *(seconds(one_sample(run, data, model)) for model in (small, full)),
    )


def batch(run: Run, data: Split, budget: int) -> None:
    # Its speed does not depend on how well it is trained.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        logistic = LogisticRegression(max_iter=3).fit(data.x, data.y)
    peer = timer(partial(logistic.predict, data.test_x), calls=run.size(20))

    def peer_on_one_thread() -> float:
        with threadpool_limits(1):
            return peer()

    for instructions in usable_instructions():
        with patch.dict(os.environ, DPL_INSTRUCTIONS=instructions):  # read when a model is made
            small = dpl.DPLClassifier(max_bytes=budget).fit(data.x, data.y)
        turn = timer(partial(small.predict, data.test_x), calls=run.size(20))
        ours, *theirs = best_of(3 * run.repeats, turn, peer, peer_on_one_thread)
        row(data.name, instructions, *map(seconds, [ours, min(theirs)]), times(ours / min(theirs)))


def measure(run: Run) -> None:
    cases = [(datasets.named(run, stem), budget) for stem, budget in BUDGETS.items()]
    header("Data", "Budget", "Size", "It keeps", "Accuracy", "One sample", "With no budget")
    for case in cases:
        cost(run, *case)
    header("The test set", "Instructions", "libdpl", "Logistic regression", "Ratio")
    for case in cases:
        batch(run, *case)
