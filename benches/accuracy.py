"""The default search (`DPLClassifierCV()`) against untuned DPL, and SVMs on a wider grid. Every
choice is made on training data, and every figure is from test data.
"""

import dpl

from . import datasets, svms
from .calibration import calibration
from .datasets import Split
from .run import Run
from .tables import header, percent, row


def compare(data: Split) -> None:
    models = [model.fit(data.x, data.y) for model in (dpl.DPLClassifierCV(), dpl.DPLClassifier())]
    ours = (percent(data.accuracy(model)) for model in models)
    peers = (f"{percent(found)} ({how})" for found, how in (svms.linear(data), svms.rbf(data)))
    row(data.name, *ours, *peers, f"{calibration(models[0], data)[0]:.3f}")


def other_halves(run: Run) -> None:
    """One sample is 0.11 points of a half of the digits, so one split says little."""
    halves = [datasets.digits(seed) for seed in range(1 if run.quick else 10)]
    found = [half.accuracy(dpl.DPLClassifierCV().fit(half.x, half.y)) for half in halves]
    header("digits, random halves", "Mean", "Least", "Most")
    row(str(len(found)), *map(percent, [sum(found) / len(found), min(found), max(found)]))


def measure(run: Run) -> None:
    sets = [datasets.mat(run, stem) for stem in datasets.TITLES]
    print(
        f"\nGrids: linear SVM, C in {svms.LINEAR_C}; RBF SVM, C in {svms.RBF_C} and γ in "
        f'{svms.RBF_SCALES} times scikit-learn\'s "scale".'
    )
    header("Data", "Search", "Untuned", "Linear SVM", "RBF SVM", "Log-loss")
    for data in [*sets, datasets.digits().subset(slice(200 if run.quick else None))]:
        compare(data)
    other_halves(run)
