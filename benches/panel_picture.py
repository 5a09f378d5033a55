"""The panel's picture: a row for each classifier, and a dot for each set."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator
from scipy.stats import gmean

from . import plots
from .contest import OURS
from .datasets import KINDS, Array
from .run import Run
from .tables import seconds, size

COLOURS = dict(zip(KINDS, ["#8a97a5", "#009e73", "#d55e00", "#0072b2"], strict=True))
# A few sets lie far beyond this, and would squeeze the rest together.
MOST_BEHIND = 20


def strips(
    axes: Axes, values: Array, means: Array, kinds: list[str], show: Callable[[float], str]
) -> None:
    jitter = np.random.default_rng(0).permutation(np.linspace(-0.06, 0.3, len(kinds)))
    colours = [COLOURS[kind] for kind in kinds]
    for k, mean in enumerate(means):
        axes.scatter(values[:, k], k + jitter, 13, colours, alpha=0.85, linewidths=0)
        axes.plot([mean, mean], [k - 0.13, k + 0.37], color="black", linewidth=2)
        axes.text(mean, k - 0.15, show(float(f"{mean:.2g}")), ha="center", va="bottom", fontsize=9)
    axes.axhspan(-0.5, len(OURS) - 0.5, color="#fff4d6", zorder=0)
    axes.set(ylim=(len(means) - 0.5, -0.5), yticks=[])
    axes.grid(axis="x", alpha=0.25)
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)


def formatter(show: Callable[[float], str]) -> Callable[[float, float], str]:
    return lambda value, _: show(value)


def draw(run: Run, names: list[str], kinds: list[str], figures: dict[str, Array]) -> None:
    figure, panels = plots.panels(4, 4.8, 3.4, columns=2)
    figure.set_layout_engine("constrained", hspace=0.06, wspace=0.05)
    behind = 100 * (figures["accuracy"].max(axis=1, keepdims=True) - figures["accuracy"])
    strips(panels[0], behind.clip(max=MOST_BEHIND), behind.mean(axis=0), kinds, "{:.1f}".format)
    ticks = range(0, MOST_BEHIND + 1, 5)
    panels[0].set_xticks(ticks, [*map(str, ticks[:-1]), f"≥ {MOST_BEHIND}"])
    panels[0].set_title("Points of accuracy behind the set's best")

    costs = [
        ("train_seconds", "Training, with the search for settings", seconds),
        ("sample_seconds", "Classifying a sample, in a batch", seconds),
        ("size", "Size of the model", size),
    ]
    for axes, (key, title, show) in zip(panels[1:], costs, strict=True):
        axes.set(xscale="log", title=title)
        strips(axes, figures[key], gmean(figures[key]), kinds, show)
        axes.xaxis.set_major_locator(LogLocator(numticks=10))
        axes.xaxis.set_major_formatter(formatter(show))
        axes.minorticks_off()
    for axes in panels[::2]:
        axes.set_yticks(range(len(names)), names)

    keys = [Line2D([], [], color=own, marker="o", linestyle="") for own in COLOURS.values()]
    keys.append(Line2D([], [], color="black", marker="|", linestyle="", ms=11, mew=2))
    title = f"Each dot is one of {len(kinds)} data sets. Further left is better."
    figure.legend(
        keys, [*COLOURS, "Mean"], title=title, loc="outside lower center", ncols=5, frameon=False
    )
    plots.save(run, figure, "panel")
