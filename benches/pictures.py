"""The pictures that do not depend on timing."""

from dataclasses import replace

import numpy as np

from . import datasets, plots
from .datasets import Split
from .models import Settings, settings_for
from .run import Run

GARMENTS = [
    "T-shirt",
    "trouser",
    "pullover",
    "dress",
    "coat",
    "sandal",
    "shirt",
    "sneaker",
    "bag",
    "boot",
]
PAPER_ROUNDS = 1000


def energy(run: Run, data: Split, settings: Settings) -> None:
    """Both solvers' energy, with enough atoms for a certificate."""
    settings = replace(settings, atoms=int(np.bincount(data.y).max()))
    optimal = settings.ours().fit(data.x, data.y).report_
    slow = settings.ours(solver="paper", max_iterations=run.size(PAPER_ROUNDS), tolerance=0)
    paper = slow.fit(data.x, data.y).report_
    assert optimal.gap is not None
    bound = optimal.energy[-1] * (1 - optimal.gap)

    figure, (plain, excess) = plots.panels(2)
    for report, label, style in [(optimal, "default solver", "o-"), (paper, "Algorithm 1", "-")]:
        rounds = np.arange(1, len(report.energy) + 1)
        plain.semilogx(rounds, report.energy, style, markersize=4, label=label)
        excess.loglog(rounds, np.array(report.energy) / bound - 1, style, markersize=4)
    plain.axhline(bound, color="black", linestyle="--", linewidth=1, label="certified lower bound")
    plain.set(title=f"{data.name}, {settings.atoms} atoms", ylabel="energy", ylim=(0, 6 * bound))
    excess.set(title="Distance from the bound", ylabel="energy / bound − 1")
    for ax in plain, excess:
        ax.axvline(20, color="grey", linestyle=":", label="the authors' 20 rounds")
        ax.set_xlabel("round")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.grid(alpha=0.3)
    figure.legend(*plain.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    plots.save(run, figure, "energy")


def blocks(run: Run, data: Split, settings: Settings) -> None:
    """Each class's dictionaries answer to their own class only."""
    model = settings.ours().fit(data.x, data.y)
    x = data.test_x[np.argsort(data.test_y, kind="stable")]
    codes = np.linalg.norm(model.codes(x), axis=2)
    figure, axes = plots.panels(2, width=4.8)
    shown = [
        (r"Codes $\|P_k\,y\|$", codes, "Blues"),
        (r"Residuals $\|y - D_k P_k\,y\|^2$", model.residuals(x), "Blues_r"),
    ]
    for ax, (title, values, colours) in zip(axes, shown, strict=True):
        low, high = np.quantile(values, [0.002, 0.998])
        image = ax.imshow(
            values.T, colours, aspect="auto", interpolation="nearest", vmin=low, vmax=high
        )
        ax.set(title=title, xlabel=f"{data.name} test sample y, in class order", ylabel="class k")
        figure.colorbar(image)
    plots.save(run, figure, "codes-and-residuals")


def atoms(run: Run, data: Split, count: int = 6) -> None:
    """A small synthesis dictionary for each class, one in each column."""
    synthesis = np.array(Settings(atoms=count).ours().fit(data.x, data.y).synthesis_)
    # An atom's sign is arbitrary: show each with its ink positive.
    synthesis *= np.sign(synthesis.sum(axis=1, keepdims=True))
    side, classes = round(data.x.shape[1] ** 0.5), len(synthesis)
    tiles = synthesis.reshape(classes, side, side, count).transpose(3, 1, 0, 2)
    tiles = np.pad(tiles, [(0, 0), (1, 1), (0, 0), (1, 1)])
    limit = np.quantile(np.abs(synthesis), 0.998)
    figure, (ax,) = plots.panels(1, width=6.8, height=4.5)
    mosaic = tiles.reshape(count * (side + 2), -1)
    ax.imshow(
        mosaic,
        "RdBu",
        vmin=-limit,
        vmax=limit,
        extent=(0, classes, count, 0),
        interpolation="nearest",
    )
    ax.set_xticks(np.arange(classes) + 0.5, GARMENTS)
    ax.set(
        title=f"{data.name}, {count} atoms in each class (blue positive, red negative)", yticks=[]
    )
    plots.save(run, figure, "atoms")


def measure(run: Run) -> None:
    stems = sorted(file.stem for file in run.data.glob("*.mat"))
    stem = "yaleb" if "yaleb" in stems else stems[0]
    data = datasets.mat(run, stem)
    settings = settings_for(stem, data)
    energy(run, data, settings)
    blocks(run, data, settings)
    atoms(run, datasets.fashion(run))
