"""Classifying a batch through a kernel model, beside the least that BLAS needs in single precision:
one product for the kernel's values, and one for the codes.
"""

import pickle
from functools import partial
from typing import Any

import numpy as np

import dpl

from . import datasets
from .run import Run
from .tables import header, percent, row, seconds, size, times
from .timing import best_of, timer

SETTINGS: dict[str, Any] = {
    "kernel": "rbf",
    "width": 8,
    "atoms": 50,
    "lam": 0.005,
    "gamma": 5e-6,
    "landmarks": 1750,
    "rank": 4,
}
# It holds every landmark and code in 16 bits.
BUDGET = 3_700_000


def measure(run: Run) -> None:
    data = datasets.named(run, "banking")
    full, budgeted = (
        dpl.DPLClassifier(**SETTINGS, max_bytes=limit).fit(data.x, data.y)
        for limit in (None, BUDGET)
    )
    models = {"full": full, "compact": full.compact(), "budgeted": budgeted}

    y, count = data.test_x.astype(np.float32), full.report_.landmarks
    landmarks = np.ones((y.shape[1], count), np.float32)
    filters = np.ones((count, len(full.classes_) * SETTINGS["rank"]), np.float32)
    values = y @ landmarks
    codes = values @ filters

    def products() -> None:
        np.matmul(np.matmul(y, landmarks, out=values), filters, out=codes)

    works = [partial(model.predict, data.test_x) for model in models.values()]
    timers = [timer(work, calls=run.size(5)) for work in works]
    floor, *ours = best_of(run.repeats, timer(products, calls=run.size(5)), *timers)
    header(data.name, "Accuracy", "Size", "The test set", f"÷ BLAS's {seconds(floor)}")
    for (name, model), time in zip(models.items(), ours, strict=True):
        length = size(len(pickle.dumps(model)))
        row(name, percent(data.accuracy(model)), length, seconds(time), times(time / floor))
