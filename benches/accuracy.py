"""The default search (`DPLClassifierCV()`) against untuned DPL and tuned SVMs. Every choice is made
on training data, and every figure is from test data.
"""

from functools import partial

import numpy as np
from sklearn.datasets import load_iris
from sklearn.preprocessing import StandardScaler

import dpl

from . import datasets, svms
from .calibration import calibration
from .datasets import Split
from .models import SETTINGS, chosen
from .run import Run
from .tables import Scoreboard, Target, header, percent, row, seconds
from .timing import best_of, timer

METHODS = ["search", "untuned", "linear SVM", "RBF SVM"]


def compare(data: Split) -> dict[str, float]:
    """Print one data set's row, and return each method's accuracy."""
    search = dpl.DPLClassifierCV()
    time = timer(lambda: search.fit(data.x, data.y))()
    tuned, untuned = data.accuracy(search), data.accuracy(dpl.DPLClassifier().fit(data.x, data.y))
    loss, error = calibration(search, data)
    peers = svms.linear(data), svms.rbf(data)
    cells = (f"{percent(accuracy)} ({settings})" for accuracy, settings in peers)
    details = seconds(time), f"{loss:.3f}", percent(error), chosen(search)
    row(data.name, percent(tuned), percent(untuned), *cells, *details)
    return dict(zip(METHODS, [tuned, untuned, *(accuracy for accuracy, _ in peers)], strict=True))


def iris() -> Split:
    x, y = load_iris(return_X_y=True)
    x = StandardScaler().fit(x[::2]).transform(x)
    return Split("iris", x[::2], y[::2], x[1::2], y[1::2])


def targets(run: Run, scores: dict[str, dict[str, float]], yaleb: Split) -> None:
    board = Scoreboard(run)
    for name, least in [("YaleB", 0.983), ("digits", 0.987)]:
        board.figure(name, scores[name]["search"], percent, Target("≥", least))
    for name in ["AR", "ISOLET"]:
        untuned = ("untuned", scores[name]["untuned"])
        board.margin(name, scores[name]["search"], untuned, Target("≥", -0.003))
    mean = {method: float(np.mean([s[method] for s in scores.values()])) for method in METHODS}
    for peer in ["linear SVM", "RBF SVM"]:
        board.margin("Mean of the four", mean["search"], (peer, mean[peer]), Target(">", 0))

    data = iris()
    tuned = data.accuracy(dpl.DPLClassifierCV().fit(data.x, data.y))
    untuned_iris = data.accuracy(dpl.DPLClassifier().fit(data.x, data.y))
    board.figure("Standardised iris", tuned, percent, Target("≥", 0.93))
    board.margin("Standardised iris", tuned, ("untuned", untuned_iris))

    models = dpl.DPLClassifierCV(), SETTINGS["yaleb"].dictlearn()
    fits = (timer(partial(model.fit, yaleb.x, yaleb.y)) for model in models)
    ours, peer_fit = best_of(run.slow_repeats, *fits)
    board.ratio("Search on YaleB", ours, ("one dictlearn fit", peer_fit), seconds, Target("<", 4))


def rare_class(data: Split, labels: range) -> None:
    """Cut each of these classes to 5% in turn, and print the means."""
    cells = []
    for balanced in False, True:
        figures = []
        for label in labels:
            members = np.flatnonzero(data.y == label)
            cut = data.subset(
                np.delete(np.arange(len(data.y)), members[round(len(members) / 20) :])
            )
            model = dpl.DPLClassifier(balanced=balanced).fit(cut.x, cut.y)
            right = model.predict(data.test_x) == data.test_y
            figures.append([right[data.test_y == label].mean(), right.mean()])
        cells += [percent(mean) for mean in np.mean(figures, axis=0)]
    which = f"class {labels[0]}" if len(labels) == 1 else "each class in turn (mean)"
    row(f"{data.name}, {which}", *cells)


def other_halves(run: Run) -> None:
    """One sample is 0.11 points of a half of the digits, so one split says little."""
    halves = [datasets.digits(seed) for seed in range(1 if run.quick else 10)]
    found = [half.accuracy(dpl.DPLClassifierCV().fit(half.x, half.y)) for half in halves]
    header("digits, random halves", "Mean", "Least", "Most")
    row(str(len(found)), *map(percent, [sum(found) / len(found), min(found), max(found)]))


def measure(run: Run) -> None:
    yaleb, ar, isolet = (datasets.mat(run, stem) for stem in ["yaleb", "ar", "isolet"])
    digits = datasets.digits().subset(slice(200 if run.quick else None))
    print(
        f"\nGrids: linear SVM, C in {svms.LINEAR_C}; RBF SVM, C in {svms.RBF_C} and γ in "
        f'{svms.RBF_SCALES} times scikit-learn\'s "scale".'
    )
    header("Data", *METHODS, "Search time", "Log-loss", "Calibration error", "Chosen")
    targets(run, {data.name: compare(data) for data in [yaleb, ar, isolet, digits]}, yaleb)

    other_halves(run)

    header("Cut to 5%", "Its recall", "Accuracy", "Its recall, balanced", "Accuracy, balanced")
    rare_class(digits, range(10))
    rare_class(datasets.fashion(run), range(1))
