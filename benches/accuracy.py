"""The default search (`DPLClassifierCV()`) against DPL at the paper's settings, and SVMs on a wider
grid. Every choice is made on training data, and every figure is from test data.
"""

import numpy as np
from sklearn.datasets import load_iris
from sklearn.preprocessing import StandardScaler

import dpl

from . import datasets, svms
from .calibration import calibration
from .datasets import Split
from .models import PAPER
from .run import Run
from .tables import Scoreboard, Target, header, percent, row

METHODS = ["search", "untuned", "linear SVM", "RBF SVM"]


def compare(data: Split) -> dict[str, float]:
    """Print one data set's row, and return each method's accuracy."""
    models = [m.fit(data.x, data.y) for m in (dpl.DPLClassifierCV(), dpl.DPLClassifier(**PAPER))]
    ours, peers = list(map(data.accuracy, models)), (svms.linear(data), svms.rbf(data))
    cells = (f"{percent(found)} ({how})" for found, how in peers)
    row(data.name, *map(percent, ours), *cells, f"{calibration(models[0], data)[0]:.3f}")
    return dict(zip(METHODS, [*ours, *(found for found, _ in peers)], strict=True))


def iris() -> Split:
    x, y = load_iris(return_X_y=True)
    x = StandardScaler().fit(x[::2]).transform(x)
    return Split("iris", x[::2], y[::2], x[1::2], y[1::2])


def targets(run: Run, scores: dict[str, dict[str, float]]) -> None:
    board = Scoreboard(run)
    board.figure("digits", scores["digits"]["search"], percent, Target("≥", 0.987))
    for name in ["AR", "ISOLET"]:
        untuned = ("untuned", scores[name]["untuned"])
        board.margin(name, scores[name]["search"], untuned, Target("≥", -0.003))
    mean = {method: float(np.mean([s[method] for s in scores.values()])) for method in METHODS}
    for peer in ["linear SVM", "RBF SVM"]:
        board.margin("Mean of the four", mean["search"], (peer, mean[peer]), Target(">", 0))

    data = iris()
    tuned = data.accuracy(dpl.DPLClassifierCV().fit(data.x, data.y))
    untuned_iris = data.accuracy(dpl.DPLClassifier(**PAPER).fit(data.x, data.y))
    board.figure("Standardised iris", tuned, percent, Target("≥", 0.93))
    board.margin("Standardised iris", tuned, ("untuned", untuned_iris))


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
    sets.append(datasets.digits().subset(slice(200 if run.quick else None)))
    header("Data", *METHODS, "Log-loss")
    targets(run, {data.name: compare(data) for data in sets})
    other_halves(run)
