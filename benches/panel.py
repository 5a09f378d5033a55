"""libdpl's plain call and its tuning beside scikit-learn's usual classifiers, on the panel: the
sets in `panel/` and `tables/`, YaleB, AR and ISOLET in their own units, and both sets of intents at
5 and 10 samples a class. benches/peers.py has the peers' searches, and benches/contest.py the
timing. Mean times and sizes are geometric, so that the largest sets do not decide them.
"""

import csv

import numpy as np
from scipy.stats import gmean

from . import contest, datasets, panel_picture, peers
from .contest import OURS, PEERS, Result
from .datasets import Array
from .run import Run
from .tables import header, percent, row, seconds, size

CLASSIFIERS = [*OURS, *PEERS]
# A difference in accuracy of at most this is a draw.
DRAW = 0.005


def saved(run: Run) -> list[Result]:
    with run.results.open(newline="") as file:
        _, *rows = csv.reader(file)
    return [Result._make([*own[:2], *map(float, own[2:-1]), own[-1]]) for own in rows]


def save(run: Run, results: list[Result]) -> None:
    run.results.parent.mkdir(parents=True, exist_ok=True)
    rows = ([f"{v:.5g}" if isinstance(v, float) else v for v in own] for own in results)
    with run.results.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([Result._fields, *rows])


def by_set(run: Run) -> tuple[list[list[Result]], list[str]]:
    """Each set's results and its kind. Every new result is saved at once, as a run is long."""
    known = {own[:2]: own for own in (saved(run) if run.resume else [])}
    results, kinds = [], []
    header("Test accuracy", *CLASSIFIERS)
    for data in datasets.panel(run):
        for name in CLASSIFIERS:
            if (data.name, name) not in known:
                known[data.name, name] = contest.result(name, data)
                save(run, list(known.values()))
        results.append([known[data.name, name] for name in CLASSIFIERS])
        kinds.append(datasets.kind(data))
        row(data.name, *(percent(own.accuracy) for own in results[-1]))
    return results, kinds


def accuracies(scores: Array, kinds: list[str]) -> None:
    groups = {"All": scores, **{kind: scores[np.isin(kinds, kind)] for kind in sorted(set(kinds))}}
    titles = (f"{kind} ({len(own)})" for kind, own in groups.items())
    header("Mean accuracy", *titles, *(f"Won–lost: {own}" for own in OURS))
    for k, name in enumerate(CLASSIFIERS):
        means = (percent(own[:, k].mean()) for own in groups.values())
        leads = ((scores[:, k] - scores[:, ours]).round(4) for ours in range(len(OURS)))
        row(name, *means, *(f"{np.sum(lead > DRAW)}–{np.sum(lead < -DRAW)}" for lead in leads))


def costs(figures: dict[str, Array]) -> None:
    header("Mean cost", "Training", "Its final fit", "A sample", "Size", "Training, all sets")
    for k, name in enumerate(CLASSIFIERS):
        train, fit, sample, length = (figures[key][:, k] for key in Result._fields[3:-1])
        times = (seconds(gmean(own)) for own in (train, fit, sample))
        row(name, *times, size(gmean(length)), seconds(train.sum()))


def measure(run: Run) -> None:
    peers.start_processes()
    results, kinds = by_set(run)
    figures = {
        key: np.array([[getattr(own, key) for own in one_set] for one_set in results])
        for key in Result._fields[2:-1]
    }
    accuracies(figures["accuracy"], kinds)
    costs(figures)
    panel_picture.draw(run, CLASSIFIERS, kinds, figures)
