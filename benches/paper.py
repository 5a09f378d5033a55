"""Every .mat file in the folder, over random splits that keep each class's training count: mean ±
standard deviation of accuracy, and median times.

DPL runs at the paper's settings, or at those for faces on a set that it lacks. The linear SVM has
C = 10. The ridge penalty is chosen on each training set, outside the timing. Published figures are
from Gu, Zhang, Zuo and Feng (NIPS 2014), on their own features and a 3.5 GHz PC.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import RidgeClassifier, RidgeClassifierCV
from sklearn.svm import LinearSVC

from . import datasets, plots
from .datasets import Split
from .models import Settings, settings_for
from .run import Run
from .tables import header, percent, points, row, seconds
from .timing import timer


class Trial(NamedTuple):
    accuracy: float
    train: float
    per_sample: float


PUBLISHED = {
    "yaleb": Trial(0.975, 4.38, 171e-6),
    "ar": Trial(0.983, 11.3, 393e-6),
    "caltech101": Trial(0.739, 134.6, 1.29e-3),
    "ucf50": Trial(0.629, 249, 1.07e-3),
}


def contenders(data: Split, settings: Settings) -> dict[str, Any]:
    ridge = RidgeClassifierCV(np.logspace(-4, 1, 11)).fit(data.x, data.y)
    return {
        "libdpl": settings.ours(),
        "libdpl, Algorithm 1": settings.ours(solver="paper"),
        "ridge classifier": RidgeClassifier(ridge.alpha_),
        "linear SVM": LinearSVC(C=10, dual=False),
        "dictlearn": settings.dictlearn(),
    }


def trial(model: Any, data: Split) -> Trial:
    train = timer(lambda: model.fit(data.x, data.y))()
    classify = timer(lambda: model.predict(data.test_x), calls=2)()
    return Trial(data.accuracy(model), train, classify / len(data.test_y))


def trials(run: Run, data: Split, settings: Settings) -> dict[str, list[Trial]]:
    results = defaultdict(list)
    for seed in range(run.splits):
        split = data.resplit(seed)
        for name, model in contenders(split, settings).items():
            if name != "dictlearn" or seed < run.dictlearn_splits:
                results[name].append(trial(model, split))
    return results


def tabulate(title: str, results: dict[str, list[Trial]], published: Trial | None) -> None:
    columns = "Splits", "Accuracy", "Against libdpl, same splits", "Train", "Classify, per sample"
    header(title, *columns)
    if published:
        row("published", "", f"{published.accuracy:.1%}", "", *map(seconds, published[1:]))
    ours = np.array([result.accuracy for result in results["libdpl"]])
    for name, runs in results.items():
        accuracy, *times = np.transpose(runs)
        spread = f" ± {100 * accuracy.std(ddof=1):.2f}" if len(runs) > 1 else ""
        lead = "" if name == "libdpl" else points(np.mean(accuracy - ours[: len(runs)]))
        medians = map(seconds, np.median(times, axis=1))
        row(name, len(runs), percent(accuracy.mean()) + spread, lead, *medians)


def draw(run: Run, panels: dict[str, dict[str, list[Trial]]]) -> None:
    figure, axes = plots.panels(len(panels))
    for ax, (title, results) in zip(axes, panels.items(), strict=True):
        for (name, runs), marker in zip(results.items(), "osD^v", strict=True):
            accuracy, train, _ = np.transpose(runs)
            spread = 100 * accuracy.std(ddof=1) if len(runs) > 1 else None
            label = name if len(runs) == run.splits else f"{name} ({len(runs)} of the splits)"
            point = np.median(train), 100 * accuracy.mean()
            ax.errorbar(*point, yerr=spread, fmt=marker, capsize=3, label=label)
        ax.set(title=title, xscale="log", xlabel="training time (s)", ylabel="test accuracy (%)")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.grid(alpha=0.3)
    figure.legend(
        *axes[0].get_legend_handles_labels(),
        title=f"Mean ± standard deviation over {run.splits} random splits",
        loc="outside lower center",
        ncols=2 * len(axes),
    )
    plots.save(run, figure, "accuracy-against-time")


def measure(run: Run) -> None:
    panels = {}
    for stem in sorted(file.stem for file in run.data.glob("*.mat")):
        data = datasets.mat(run, stem)
        results = trials(run, data, settings_for(stem, data))
        tabulate(data.name, results, PUBLISHED.get(stem))
        panels[data.name] = results
    draw(run, panels)
