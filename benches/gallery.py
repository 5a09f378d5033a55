"""Enrolling, forgetting, finding wrong labels and recognising newcomers, through Python.

Enrolling loads a gallery, adds one person, saves it and trains; LIBLINEAR (`LinearSVC`, C = 10)
trains on everyone again. The large galleries are generated, with 5 samples of 512 features a class.
The tuned gallery starts from a model that was tuned on 3,000 random rows in float32. To measure
rejection at 0.05, a first model is calibrated or tuned on five classes in six. The rest are
enrolled in its gallery, which alone gives the new model.
For spoken digits, each speaker in turn is new to a gallery of the other five, who are its groups.
Then it holds eight of their words, and the new speaker teaches it a ninth from five takes.
Wrong labels are 20 training labels moved at random.
"""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC

import dpl

from . import datasets, newcomers
from .datasets import Array, Split
from .newcomers import FEW, MANY, draw
from .run import Run
from .tables import Scoreboard, Target, digits, header, percent, row, seconds, size
from .timing import best_of, timed, timer

FLIPPED, LOOKED_AT = 20, 50
FIRST_MODELS: dict[str, Callable[[], Any]] = {
    "calibrated": partial(dpl.DPLClassifier, probability=True),
    "calibrated with `boost_rare`": partial(dpl.DPLClassifier, probability=True, boost_rare=True),
    "tuned": dpl.DPLClassifierCV,
}


def enrolling(run: Run, board: Scoreboard, x: Array, y: Array) -> None:
    new, old, path = y == y.max(), y < y.max(), run.scratch / "gallery"

    def enrol() -> None:
        gallery = dpl.Statistics.load(path).add(x[new], y[new])
        gallery.save(run.scratch / "next")
        dpl.DPLClassifier().fit_statistics(gallery)

    peer, first = timed(lambda: LinearSVC(C=10).fit(x, y)), dpl.DPLClassifier().fit(x[old], y[old])
    for start, gallery in ("a model", dpl.Statistics.like(first)), ("nothing", dpl.Statistics()):
        gallery.add(x[old], y[old]).save(path)
        (ours,) = best_of(run.repeats, timer(enrol))
        name = f"Enrol the last of {y.max() + 1:,} people, in a gallery started from {start}"
        board.speedup(name, ours, ("LIBLINEAR", peer))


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


def many_names(run: Run, board: Scoreboard) -> None:
    """Ten times the classes should take ten times as long to name and to forget."""

    def times(classes: int) -> list[float]:
        labels, path = np.arange(classes), run.scratch / "many"
        gallery = dpl.Statistics().add(np.random.default_rng(0).random((classes, 64)), labels)
        naming = timed(lambda: [gallery.rename(k, f"person {k}") for k in range(classes)])
        gallery.save(path)

        def forget() -> None:
            loaded = dpl.Statistics.load(path)
            loaded.drop(*(f"person {k}" for k in range(0, classes, 10)))
            loaded.save(run.scratch / "next")

        return [naming, *best_of(run.repeats, timer(forget))]

    counts = [run.size(count) for count in (1000, 10_000, 100_000)]
    costs = [times(count) for count in counts]
    for job, what in enumerate(["Name each", "Forget a tenth"]):
        for step in 1, 2:
            name, fewer = f"{what} of {counts[step]:,} classes", f"{counts[step - 1]:,}"
            earlier = (fewer, costs[step - 1][job])
            board.ratio(name, costs[step][job], earlier, seconds, Target("≤", 15))


def tuned_file(run: Run, board: Scoreboard, data: Split) -> None:
    rows = np.random.default_rng(0).permutation(len(data.y))[: run.size(3000)]
    x, y, path = data.x[rows].astype(np.float32), data.y[rows], run.scratch / "tuned"
    dpl.Statistics.like(dpl.DPLClassifierCV().fit(x, y)).add(x, y).save(path)
    name = f"A tuned gallery of {len(y):,} {data.name} rows"
    board.figure(name, path.stat().st_size, size, Target("≤", 6e6))
    board.ratio(name, path.stat().st_size, ("the samples", x.nbytes), size)


def rejection(board: Scoreboard, data: Split, start: str) -> None:
    """Train a first model without the newcomers, enrol them, and train from the gallery alone."""
    trial, new = draw(data, 0, MANY)
    old = ~np.isin(trial.y, new)
    first = FIRST_MODELS[start]().fit(trial.x[old], trial.y[old])
    for few in MANY, FEW:
        trial, _ = draw(data, 0, few)
        gallery = dpl.Statistics.like(first).add(trial.x, trial.y)
        model = dpl.DPLClassifier().fit_statistics(gallery)
        rejected = float(np.mean(model.familiarity(data.test_x) <= 0.05))
        name = f"{data.name}, {start}, newcomers with up to {few} samples: known samples rejected"
        result = "met" if 0.02 <= rejected <= 0.08 else "**missed**"
        row(name, percent(rejected), "", "", "2 to 8%", "quick run" if board.quick else result)


def speakers(run: Run) -> None:
    with np.load(run.data / "spoken-digits.npz") as file:
        x, y, who, take = (file[name] for name in ("samples", "labels", "speakers", "takes"))
    rejected, recalls = [], []
    for speaker in np.unique(who)[: 1 if run.quick else None]:
        own, old = who == speaker, who != speaker
        first = dpl.DPLClassifier(probability=True).fit(x[old], y[old], groups=who[old])
        gallery = dpl.Statistics.like(first).add(x[old], y[old], groups=who[old])
        models = first, dpl.DPLClassifier().fit_statistics(gallery)
        rejected.append([np.mean(model.familiarity(x[own]) <= 0.05) for model in models])

        old, taught = old & (y < 8), own & (y == 8) & (take < 5)
        others, new = own & (y < 8), own & (y == 8) & ~taught
        for boost in False, True:
            first = dpl.DPLClassifier(boost_rare=boost).fit(x[old], y[old], groups=who[old])
            gallery = dpl.Statistics.like(first).add(x[old], y[old], groups=who[old])
            model = dpl.DPLClassifier().fit_statistics(gallery.add(x[taught], y[taught]))
            tests = (first, others), (model, others), (model, new)
            recalls.append([each.score(x[rows], y[rows]) for each, rows in tests])
    header("A new speaker's words that are rejected at 0.05", "By the first model", "Its gallery's")
    row("Mean", *map(percent, np.mean(rejected, axis=0)))
    header("Recall", "Their other words before", "After", "The ninth word")
    for name, found in ("Defaults", recalls[::2]), ("`boost_rare`", recalls[1::2]):
        row(name, *map(percent, np.mean(found, axis=0)))


def measure(run: Run) -> None:
    warnings.simplefilter("ignore", dpl.DPLWarning)
    board, sets = Scoreboard(run), newcomers.sets(run)
    faces = sets[0]
    enrolling(run, board, faces.x, faces.y)
    x, y = datasets.generated(run.size(5000), 512, run.size(1000))
    enrolling(run, board, x / np.linalg.norm(x, axis=1, keepdims=True), y)
    many_names(run, board)
    tuned_file(run, board, sets[-1])
    for data, start in product(sets, FIRST_MODELS):
        rejection(board, data, start)
    wrong_labels(board, faces)
    speakers(run)
