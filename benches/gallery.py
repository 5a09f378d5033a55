"""Enrolling, recognising newcomers and finding wrong labels, through Python.

Enrolling loads a gallery that was started from a model, adds one person, saves it and trains. The
people are generated, with 5 samples of 512 features each.

For newcomers, a random sixth of the classes keep 5 samples and the rest up to 40, in three draws.
For spoken digits, a gallery holds eight words from five speakers, who are its groups. The sixth
speaker, each in turn, teaches it a ninth word from five takes, and is tested on all nine.

Wrong labels are 20 of YaleB's training labels moved at random, in ten trials.
"""

import warnings

import numpy as np

import dpl

from . import datasets
from .datasets import Array, Split
from .run import Run
from .tables import header, percent, row, seconds, size
from .timing import best_of, timer

DRAWS, FEW, MANY = 3, 5, 40
FLIPPED, LOOKED_AT = 20, 50


def enrolling(run: Run) -> None:
    x, y = datasets.generated(run.size(5000), 512, run.size(1000))
    x = x.astype(np.float32)
    new, old, path = y == y.max(), y < y.max(), run.scratch / "gallery"
    dpl.Statistics.like(dpl.DPLClassifier().fit(x[old], y[old])).add(x[old], y[old]).save(path)

    def enrol() -> None:
        gallery = dpl.Statistics.load(path).add(x[new], y[new])
        gallery.save(run.scratch / "next")
        dpl.DPLClassifier().fit_statistics(gallery)

    header("People", "Enrolling the last", "The gallery's file", "Its samples in float32")
    (time,) = best_of(run.repeats, timer(enrol))
    row(y.max() + 1, seconds(time), size(path.stat().st_size), size(x[old].nbytes))


def newcomers(data: Split, boost: bool) -> Array:
    """The mean recall of the newcomers, and that of the others."""
    recalls, classes = [], np.unique(data.y)
    for seed in range(DRAWS):
        rng = np.random.default_rng(seed)
        new = rng.permutation(classes)[: max(1, len(classes) // 6)]
        kept = [
            rng.permutation(np.flatnonzero(data.y == label))[: FEW if label in new else MANY]
            for label in classes
        ]
        trial = data.subset(np.concatenate(kept))
        model = dpl.DPLClassifier(boost_rare=boost).fit(trial.x, trial.y)
        right, theirs = model.predict(data.test_x) == data.test_y, np.isin(data.test_y, new)
        recalls.append([right[theirs].mean(), right[~theirs].mean()])
    return np.asarray(np.mean(recalls, axis=0))


def new_word(run: Run, boost: bool) -> Array:
    """A new speaker's recall of the word that they taught, and of the other eight."""
    with np.load(run.data / "spoken-digits.npz") as file:
        x, y, who, take = (file[name] for name in ("samples", "labels", "speakers", "takes"))
    recalls = []
    for speaker in np.unique(who)[: 1 if run.quick else None]:
        own = who == speaker
        old, taught = ~own & (y < 8), own & (y == 8) & (take < FEW)
        first = dpl.DPLClassifier(boost_rare=boost).fit(x[old], y[old], groups=who[old])
        gallery = dpl.Statistics.like(first).add(x[old], y[old], groups=who[old])
        model = dpl.DPLClassifier().fit_statistics(gallery.add(x[taught], y[taught]))
        tests = own & (y == 8) & ~taught, own & (y < 8)
        recalls.append([model.score(x[rows], y[rows]) for rows in tests])
    return np.asarray(np.mean(recalls, axis=0))


def wrong_labels(data: Split) -> None:
    found, samples, classes = [], np.arange(len(data.y)), data.y.max() + 1
    for seed in range(10):
        rng, y = np.random.default_rng(seed), data.y.copy()
        flipped = rng.choice(samples, FLIPPED, replace=False)
        y[flipped] = (y[flipped] + rng.integers(1, classes, FLIPPED)) % classes
        residuals = dpl.DPLClassifier().held_out_residuals(data.x, y)
        own = residuals[samples, y]
        residuals[samples, y] = np.inf
        suspects = np.argsort(residuals.min(axis=1) / own)[:LOOKED_AT]
        found.append(np.isin(flipped, suspects).sum())
    header(f"Wrong labels among the {LOOKED_AT} most suspect samples", "Mean", "Least")
    row(data.name, np.mean(found), min(found))


def pair(recalls: Array) -> str:
    return " / ".join(map(percent, recalls))


def measure(run: Run) -> None:
    with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):
        enrolling(run)
        sets = [datasets.named(run, stem) for stem in ("yaleb", "isolet", "banking")]
        header("Recall of newcomers / the others", "Plain call", "`boost_rare`")
        for data in sets:
            row(data.name, *(pair(newcomers(data, boost)) for boost in (False, True)))
        row("Spoken digits", *(pair(new_word(run, boost)) for boost in (False, True)))
        wrong_labels(sets[0])
