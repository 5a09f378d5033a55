from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from dpl import DPLClassifier

WORDS = np.array(["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nüne"])


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def digits(root):
    """Even rows to train and odd rows to test. `words` names the classes in another order."""
    table = np.loadtxt(root / "data/digits.csv", delimiter=",")
    X, y = table[:, :-1], table[:, -1].astype(np.int64)
    parts = {"X": X[::2], "y": y[::2], "words": WORDS[y[::2]], "test": X[1::2], "truth": y[1::2]}
    parts = {name: part.copy() for name, part in parts.items()}
    for part in parts.values():
        part.flags.writeable = False
    return SimpleNamespace(**parts, names=WORDS)


@pytest.fixture(scope="session")
def fitted(digits):
    return DPLClassifier().fit(digits.X, digits.y)


@pytest.fixture(scope="session")
def assert_same(digits):
    """Asserts that two classifiers have the same classes, and residuals within 1e-6."""

    def check(ours, theirs):
        np.testing.assert_array_equal(ours.classes_, theirs.classes_)
        residuals = ours.residuals(digits.test), theirs.residuals(digits.test)
        np.testing.assert_allclose(*residuals, rtol=0, atol=1e-6)

    return check
