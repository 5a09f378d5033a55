"""The plain call, `DPLClassifier()`, which chooses its own settings. "The paper's" is the same call
with τ = 0.05, which chooses nothing.

The panel is the sets in `panel/` and `tables/`, YaleB, AR and ISOLET, in their own units, and both
sets of intents at 5 and 10 samples a class. Its peer, and that of the sets in `rare/`, is logistic
regression on standardised features, with at most 200 iterations. On the panel both run on one
thread. The larger sets use every core, and "by hand" is given the settings that the plain call
chose.

For newcomers, a random sixth of the classes keep 5 samples and the rest up to 40. Recall is the
mean of three draws. Logistic regression there has C = 30 and balanced class weights.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from threadpoolctl import threadpool_limits

import dpl

from . import datasets, newcomers
from .datasets import Split
from .models import PAPER, chosen, standardized_logistic
from .run import Run
from .tables import header, percent, points, row, seconds, times
from .timing import best_of, timer

FAR_BEHIND = 0.05
FOR_RARE: dict[str, Callable[[], Any]] = {
    "Defaults": dpl.DPLClassifier,
    "Logistic regression": standardized_logistic,
    "`balanced`": partial(dpl.DPLClassifier, balanced=True),
    "Balanced logistic regression": partial(standardized_logistic, class_weight="balanced"),
    "The paper's": partial(dpl.DPLClassifier, **PAPER),
}
FOR_NEWCOMERS: dict[str, Callable[[], Any]] = {
    "Defaults": dpl.DPLClassifier,
    "`boost_rare`": partial(dpl.DPLClassifier, boost_rare=True),
    "The paper's": partial(dpl.DPLClassifier, **PAPER),
    "The paper's with `boost_rare`": partial(dpl.DPLClassifier, **PAPER, boost_rare=True),
    "Logistic regression": partial(
        LogisticRegression, C=30, class_weight="balanced", max_iter=1000
    ),
}


def fit_times(run: Run, data: Split, *models: Any) -> list[float]:
    return best_of(run.repeats, *(timer(partial(model.fit, data.x, data.y)) for model in models))


def panel(run: Run) -> None:
    names = "Defaults", "Logistic regression", "The paper's"
    header("Panel", *names, "Time", "Logistic regression", "Chosen")
    scores, costs = [], []
    for data in datasets.panel(run):
        ours, peer = dpl.DPLClassifier(threads=1), standardized_logistic()
        with threadpool_limits(1):
            costs.append(fit_times(run, data, ours, peer))
        paper = dpl.DPLClassifier(**PAPER).fit(data.x, data.y)
        scores.append([data.accuracy(model) for model in (ours, peer, paper)])
        row(data.name, *map(percent, scores[-1]), *map(seconds, costs[-1]), chosen(ours))

    found, (time, peer_time) = np.array(scores), np.sum(costs, axis=0)
    header(f"All {len(found)} sets", *names)
    row("Mean accuracy", *map(percent, found.mean(axis=0)))
    behind = np.sum(found[:, [1]] - found > FAR_BEHIND, axis=0)
    row(f"Sets over {100 * FAR_BEHIND:g} points behind logistic regression", *behind)
    row(
        "Total training time", f"{seconds(time)}, {times(time / peer_time)}", seconds(peer_time), ""
    )


def larger(run: Run) -> None:
    header("Data", "Defaults", "The paper's", "Difference", "Time", "By hand", "Ratio", "Chosen")
    sets = [datasets.unscaled(run, stem) for stem in ("yaleb", "ar")]
    sets += [datasets.intents(run, stem) for stem in ("banking", "clinc")]
    for data in *sets, datasets.fashion(run):
        ours, paper = (dpl.DPLClassifier(**given).fit(data.x, data.y) for given in ({}, PAPER))
        time, by_hand = fit_times(run, data, ours, dpl.DPLClassifier(**ours.settings_))
        accuracy, papers = data.accuracy(ours), data.accuracy(paper)
        scores = percent(accuracy), percent(papers), points(accuracy - papers)
        costs = seconds(time), seconds(by_hand), times(time / by_hand)
        row(data.name, *scores, *costs, chosen(ours))


def pair(fractions: Any) -> str:
    return "{:.2f} / {:.2f}".format(*100 * np.asarray(fractions))


def rare(run: Run) -> None:
    def scores(data: Split, model: Any) -> tuple[float, float]:
        labels = model.fit(data.x, data.y).predict(data.test_x)
        return np.mean(labels == data.test_y), balanced_accuracy_score(data.test_y, labels)

    header("Accuracy / mean recall, %", *FOR_RARE)
    found = []
    for data in datasets.archives(run, "rare"):
        found.append([scores(data, classifier()) for classifier in FOR_RARE.values()])
        row(data.name, *map(pair, found[-1]))
    row("Mean", *map(pair, np.mean(found, axis=0)))


def new_classes(run: Run) -> None:
    header("Recall of newcomers / the others, %", *FOR_NEWCOMERS)
    for data in newcomers.sets(run):
        found = (newcomers.recalls(data, classifier) for classifier in FOR_NEWCOMERS.values())
        row(data.name, *map(pair, found))


def measure(run: Run) -> None:
    with warnings.catch_warnings():
        for category in dpl.DPLWarning, ConvergenceWarning:
            warnings.simplefilter("ignore", category)
        for part in panel, larger, rare, new_classes:
            part(run)
