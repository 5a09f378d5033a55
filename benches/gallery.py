"""Enrolling, finding wrong labels, and serving newcomers, on YaleB through Python.

Enrolling loads a gallery, adds one person, saves it and trains; LIBLINEAR (`LinearSVC`, C = 10)
trains on everyone again. The large gallery is generated, with 5 samples of 512 features a class.
Wrong labels are 20 training labels moved at random. In each of 20 trials six people are newcomers,
with 5 photos. Their settings are chosen on the training photos alone: the best for them that costs
the others at most half a point, when 5 of each other person's photos are set aside.
"""

import warnings
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC

import dpl

from . import datasets
from .datasets import Array, Split
from .run import Run
from .tables import Scoreboard, Target, digits, header, percent, row
from .timing import best_of, timed, timer

FLIPPED, LOOKED_AT = 20, 50
TRIALS, NEWCOMERS, PHOTOS, ALLOWED = 20, 6, 5, 0.005
Settings = dict[str, Any]
CANDIDATES: list[Settings] = [
    {"weight": weight, "tau": tau, "lam": lam * tau, "gamma": lam * tau / ratio}
    for weight, tau, lam, ratio in product(
        [6, 30, 100, 300], [0.05, 0.01], [0.2, 0.6, 2], [30, 100]
    )
]


def enrolling(run: Run, board: Scoreboard, x: Array, y: Array) -> None:
    new, old, path = y == y.max(), y < y.max(), run.scratch / "gallery"
    dpl.Statistics().add(x[old], y[old]).save(path)

    def enrol() -> None:
        gallery = dpl.Statistics.load(path).add(x[new], y[new])
        gallery.save(run.scratch / "next")
        dpl.DPLClassifier().fit_statistics(gallery)

    (ours,) = best_of(run.repeats, timer(enrol))
    peer = timed(lambda: LinearSVC(C=10).fit(x, y))
    board.speedup(f"Enrol the last of {y.max() + 1:,} people", ours, ("LIBLINEAR", peer))


def wrong_labels(board: Scoreboard, data: Split) -> None:
    found, samples, classes = [], np.arange(len(data.y)), data.y.max() + 1
    for seed in range(10):
        rng, y = np.random.default_rng(seed), data.y.copy()
        flipped = rng.choice(samples, FLIPPED, replace=False)
        y[flipped] = (y[flipped] + rng.integers(1, classes, FLIPPED)) % classes
        residuals = dpl.DPLClassifier().held_out_residuals(data.x, y)
        own = residuals[samples, y]
        residuals[samples, y] = np.inf
        suspects = np.argsort(residuals.min(axis=1) / own)[:LOOKED_AT]
        predicted = dpl.DPLClassifier().fit(data.x, y).predict(data.x)
        found.append([np.isin(flipped, suspects).sum(), (predicted != y)[flipped].sum()])
    name, (ours, plain) = f"Wrong labels in the top {LOOKED_AT}", np.transpose(found)
    board.ratio(f"{name}, mean of 10", ours.mean(), ("by predicting", plain.mean()), digits)
    board.figure(f"{name}, least of 10", ours.min(), digits, Target("≥", 18))


def trials(data: Split, validating: bool) -> Iterator[tuple[Split, Array]]:
    for seed in range(TRIALS):
        rng, kept = np.random.default_rng(seed), np.zeros(len(data.y), bool)
        new = rng.permutation(data.y.max() + 1)[: min(NEWCOMERS, data.y.max() // 2)]
        for label in np.unique(data.y):
            own = rng.permutation(np.flatnonzero(data.y == label))
            kept[own[:PHOTOS] if label in new else own[PHOTOS * validating :]] = True
        rest = (data.x[~kept], data.y[~kept]) if validating else (data.test_x, data.test_y)
        yield Split(data.name, data.x[kept], data.y[kept], *rest), new


def recognised(data: Split, validating: bool, weight: float = 1, **settings: Any) -> Array:
    """The share of the newcomers' photos that get the right name, and of the others'."""
    shares = []
    for trial, new in trials(data, validating):
        weights = np.where(np.isin(trial.y, new), weight, 1)
        model = dpl.DPLClassifier(**settings).fit(trial.x, trial.y, sample_weight=weights)
        right, theirs = model.predict(trial.test_x) == trial.test_y, np.isin(trial.test_y, new)
        shares.append([right[theirs].mean(), right[~theirs].mean()])
    return np.asarray(np.mean(shares, axis=0))


def newcomers(data: Split) -> None:
    least = recognised(data, True)[1] - ALLOWED
    scores = [recognised(data, True, **settings) for settings in CANDIDATES]
    best = CANDIDATES[int(np.argmax([new * (others >= least) for new, others in scores]))]
    header("Settings", "Newcomers", "The others")
    choices: list[Settings] = [{}, {"balanced": True}, best]
    for settings in choices:
        name = ", ".join(f"{key} {value:g}" for key, value in settings.items()) or "defaults"
        row(name, *map(percent, recognised(data, False, **settings)))


def measure(run: Run) -> None:
    warnings.simplefilter("ignore", dpl.DPLWarning)
    board, faces = Scoreboard(run), datasets.mat(run, "yaleb")
    enrolling(run, board, faces.x, faces.y)
    x, y = datasets.generated(run.size(5000), 512, run.size(1000))
    enrolling(run, board, x / np.linalg.norm(x, axis=1, keepdims=True), y)
    wrong_labels(board, faces)
    newcomers(faces)
