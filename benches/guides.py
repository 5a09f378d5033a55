"""The pictures of the two guides. Those of the digits use the split that the guide makes. For few
samples, each class gives one random draw of its training samples. libdpl is tuned on those samples
alone, and logistic regression has the panel's search.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

import dpl

from . import datasets, peers, plots
from .datasets import Array, Split
from .run import Run
from .tables import header, percent, row, size

ALPHA = 0.05
BUDGETS = [6_000, 10_000, 20_000, 50_000, 100_000]
SAMPLES = [3, 5, 10, 20, 30]
STRANGER = 9


def some_of_each_class(data: Split, count: int) -> Split:
    order = np.random.default_rng(0).permutation(len(data.y))
    chosen = [order[data.y[order] == label][:count] for label in np.unique(data.y)]
    return data.subset(np.concatenate(chosen))


def draw_rejection(axes: Axes, title: str, known: Array, strangers: Array) -> None:
    """The fraction of each kind of sample that is rejected, from their familiarities."""
    thresholds = np.linspace(0, 0.3, 121)
    for name, familiarity in ("strangers", strangers), ("samples of known classes", known):
        rejected = np.mean(familiarity[:, None] <= thresholds, axis=0)
        axes.plot(thresholds, 100 * rejected, label=name)
    axes.plot(thresholds, 100 * thresholds, "k:", linewidth=1, label="the promised rate")
    axes.axvline(ALPHA, color="grey", linewidth=1)
    axes.set(title=title, xlabel="Threshold on familiarity", ylabel="Rejected, %", ylim=(0, 101))
    axes.grid(alpha=0.3)
    axes.legend(loc="center right")


def device(run: Run) -> None:
    table = np.loadtxt(datasets.ROOT / "data" / "digits.csv", delimiter=",", dtype=np.int64)
    train, visitors = table[::2], table[1::2]
    train, known = train[train[:, -1] != STRANGER], visitors[:, -1] != STRANGER
    data = Split("digits", train[:, :-1], train[:, -1], visitors[known, :-1], visitors[known, -1])
    with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):  # tiny budgets
        models = {n: dpl.DPLClassifierCV(max_bytes=n).fit(data.x, data.y) for n in [*BUDGETS, None]}

    figure, [axes] = plots.panels(1, 6.4, 3.2)
    sizes = [model.report_.bytes for model in models.values()]
    axes.semilogx(sizes, [100 * m.best_score_ for m in models.values()], "o-", label="held out")
    axes.semilogx(sizes, [100 * data.accuracy(m) for m in models.values()], "s--", label="test")
    axes.set_xticks(sizes, [*map(size, BUDGETS), "no budget"])
    axes.set(title="Handwritten digits", xlabel="Size of the model", ylabel="Accuracy, %")
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    plots.save(run, figure, "guide-budgets")

    figure, [axes] = plots.panels(1, 6.4, 3.2)
    familiarity = models[50_000].familiarity(visitors[:, :-1])
    title = "The 50 kB model, which has never seen a 9"
    draw_rejection(axes, title, familiarity[known], familiarity[~known])
    plots.save(run, figure, "guide-strangers")


def few_samples(run: Run) -> None:
    figure, panels = plots.panels(2, 4.4, 3.4)
    titles = {"banking": "77 intents, from sentence embeddings", "yaleb": "38 people, from photos"}
    for axes, (stem, title) in zip(panels, titles.items(), strict=True):
        data = datasets.named(run, stem)
        models: dict[str, Callable[[Split], Any]] = {
            "libdpl, tuned": lambda _: dpl.DPLClassifierCV(),
            "libdpl, plain call": lambda _: dpl.DPLClassifier(),
            "Logistic regression": peers.logistic,
        }
        counts = sorted({min(count, int(np.bincount(data.y).min())) for count in SAMPLES})
        subsets = [some_of_each_class(data, count) for count in counts]
        header(f"{data.name}, samples a class", *map(str, counts))
        for name, model in models.items():
            scores = [data.accuracy(model(some).fit(some.x, some.y)) for some in subsets]
            row(name, *map(percent, scores))
            axes.semilogx(counts, 100 * np.array(scores), "o-", markersize=4, label=name)
        axes.set_xticks(counts, list(map(str, counts)))
        axes.set(title=title, xlabel="Training samples in each class", ylabel="Test accuracy, %")
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    panels[0].legend(loc="lower right")
    plots.save(run, figure, "guide-few-samples")


def unknown_intents(run: Run) -> None:
    data = datasets.intents(run, "clinc", "train_10")
    with np.load(run.data / "intents" / "clinc.npz") as file:
        strangers = file["strangers"]
    model = dpl.DPLClassifierCV().fit(data.x, data.y)
    figure, [axes] = plots.panels(1, 6.4, 3.2)
    title = "150 intents with 10 samples each, and unknown requests"
    draw_rejection(axes, title, model.familiarity(data.test_x), model.familiarity(strangers))
    plots.save(run, figure, "guide-threshold")


def measure(run: Run) -> None:
    device(run)
    few_samples(run)
    unknown_intents(run)
