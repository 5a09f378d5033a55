"""Training sets in which some classes are new, and have only a few samples."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import datasets
from .datasets import Array, Split
from .run import Run

DRAWS, FEW, MANY = 3, 5, 40


def sets(run: Run) -> list[Split]:
    return [datasets.named(run, stem) for stem in ("yaleb", "isolet", "banking")]


def draw(data: Split, seed: int, few: int) -> tuple[Split, Array]:
    """A training set in which some classes, which are returned too, have only a few samples."""
    rng, classes = np.random.default_rng(seed), np.unique(data.y)
    new = rng.permutation(classes)[: max(1, len(classes) // 6)]
    members = [rng.permutation(np.flatnonzero(data.y == label)) for label in classes]
    kept = [
        own[: few if label in new else MANY] for label, own in zip(classes, members, strict=True)
    ]
    return data.subset(np.concatenate(kept)), new


def recalls(data: Split, classifier: Callable[[], Any]) -> Array:
    """The mean recall of the newcomers, and that of the others."""
    fractions = []
    for seed in range(DRAWS):
        trial, new = draw(data, seed, FEW)
        right = classifier().fit(trial.x, trial.y).predict(data.test_x) == data.test_y
        theirs = np.isin(data.test_y, new)
        fractions.append([right[theirs].mean(), right[~theirs].mean()])
    return np.asarray(np.mean(fractions, axis=0))
