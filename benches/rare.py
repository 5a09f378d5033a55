"""The two-class tables in `rare/`, in which label 1 is rare. Logistic regression has the panel's
search. That goes by the mean recall where the classes are balanced, and by AUROC where a recall is
asked for. Its threshold is then the same quantile of held-out scores that libdpl takes. Since a
test set has few rare samples, each table is tried in its own split and in four random ones.
"""

import math
import warnings

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import dpl

from . import datasets, peers
from .datasets import Array, Split
from .run import Run
from .tables import header, percent, row

RECALL = 0.9
SPLITS = 5


def thresholded_logistic(data: Split) -> Array:
    model, folds = peers.logistic(data, "roc_auc"), StratifiedKFold(5, shuffle=True, random_state=0)
    held = cross_val_predict(model, data.x, data.y, cv=folds, method="decision_function")
    descending = np.sort(held[data.y == 1])[::-1]
    least = descending[math.ceil((len(descending) + 1) * RECALL - 1e-9) - 1]
    return np.asarray(model.fit(data.x, data.y).decision_function(data.test_x) >= least)


def rates(data: Split) -> list[list[float]]:
    """Each classifier's recall of the rare class, and its false alarms."""
    models = [
        dpl.DPLClassifier(),
        peers.logistic(data),
        dpl.DPLClassifier(balanced=True),
        peers.logistic(data, "balanced_accuracy", "balanced"),
        dpl.DPLClassifier(recall={1: RECALL}),
    ]
    alarms = [model.fit(data.x, data.y).predict(data.test_x) == 1 for model in models]
    alarms.append(thresholded_logistic(data))
    return [[own[data.test_y == label].mean() for label in (1, 0)] for own in alarms]


def cells(found: Array) -> list[str]:
    return [" / ".join(map(percent, pair)) for pair in found]


def measure(run: Run) -> None:
    ways = "plain", "balanced", f"recall {RECALL}"
    header("Recall / false alarms", *(f"{a}, {b}" for b in ways for a in ("libdpl", "logistic")))
    tables = []
    for data in datasets.archives(run, "rare"):
        splits = [data, *map(data.resplit, range(1, run.size(SPLITS)))]
        with warnings.catch_warnings(action="ignore"):
            tables.append(np.mean([rates(split) for split in splits], axis=0))
        row(data.name, *cells(tables[-1]))
    row("Mean", *cells(np.mean(tables, axis=0)))
