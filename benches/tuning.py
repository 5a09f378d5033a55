"""The default search (`DPLClassifierCV()`) on the panel of the section `defaults`. "Samples" is the
same search with `samples_per_landmark` 1, so that a kernel's landmarks are the samples themselves.
The peer is `SVC` under `GridSearchCV`: unit length or standardised, four RBF widths, three values
of C, five folds. It takes most of the time, and `--svc skip` leaves it out. Each has one turn on
every core, which includes the final training. "Reported" is the search's own estimate of its
accuracy, and "rejected" counts the test samples whose familiarity is at most 0.05.
"""

import warnings
from functools import partial
from typing import Any

import numpy as np

import dpl

from . import datasets, grid_svm
from .calibration import calibration
from .models import chosen
from .run import Run
from .tables import header, percent, row, seconds, size
from .timing import timer

ALPHA = 0.05


def contenders(run: Run) -> dict[str, Any]:
    models = {
        "Search": dpl.DPLClassifierCV(),
        "Samples": dpl.DPLClassifierCV(samples_per_landmark=1),
    }
    if run.svc != "skip":
        # This first fit starts the peer's processes.
        models["SVM"] = grid_svm.search().fit(*datasets.generated(50, 5, 2))
    return models


def file_size(model: Any) -> int:
    return model.report_.bytes if isinstance(model, dpl.DPLClassifierCV) else grid_svm.size(model)


def measure(run: Run) -> None:
    models = contenders(run)
    ours, scores, costs = models["Search"], [], []
    columns = (f"{name}: {what}" for what in ("accuracy", "time", "size") for name in models)
    header("Data", *columns, "Reported", "Rejected", "Calibration error", "Chosen")
    for data in datasets.panel(run):
        with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):
            costs.append([timer(partial(model.fit, data.x, data.y))() for model in models.values()])
        scores.append([data.accuracy(model) for model in models.values()])
        rejected = float(np.mean(ours.familiarity(data.test_x) <= ALPHA))
        row(
            data.name,
            *map(percent, scores[-1]),
            *map(seconds, costs[-1]),
            *(size(file_size(model)) for model in models.values()),
            *map(percent, [ours.best_score_, rejected, calibration(ours, data)[1]]),
            chosen(ours),
        )
    header(f"All {len(scores)} sets", *models)
    row("Mean accuracy", *map(percent, np.mean(scores, axis=0)))
    row("Total time", *map(seconds, np.sum(costs, axis=0)))
