"""Labels against `RefLabel`, which the authors' code predicted, and the energy recomputed from the
exported D and P by equation (6), against the least that a NumPy solver found on the same files.
"""

from dataclasses import replace

import numpy as np

from . import datasets
from .datasets import Array, Split
from .models import SETTINGS, Settings
from .run import Run
from .tables import header, percent, row

# (file, atoms): least energy
LEAST_ENERGY = {
    ("yaleb", 30): 1.068824,
    ("yaleb", 32): 0.958226,
    ("ar", 20): 3.854380,
    ("isolet", 30): 0.717905,
}


def energy(data: Split, synthesis: Array, analysis: Array, s: Settings) -> float:
    """Equation (6), with the codes A that minimise it, from equation (8)."""
    total = 0.0
    for label, (d, p) in enumerate(zip(synthesis, analysis, strict=True)):
        own = data.y == label
        x, projected = data.x[own].T, p @ data.x.T
        a = np.linalg.solve(d.T @ d + s.tau * np.eye(s.atoms), s.tau * projected[:, own] + d.T @ x)
        total += np.sum((x - d @ a) ** 2) + s.tau * np.sum((projected[:, own] - a) ** 2)
        total += s.lam * np.sum(projected[:, ~own] ** 2) + s.gamma * np.sum(p**2)
    return float(total)


def measure(run: Run) -> None:
    header(
        *("Data", "Atoms", "Solver", "Accuracy", "Labels unlike `RefLabel`"),
        *("Energy", "Least known", "Certified gap"),
    )
    for (stem, atoms), least in LEAST_ENERGY.items():
        data, settings = datasets.mat(run, stem, whole=True), replace(SETTINGS[stem], atoms=atoms)
        reference = datasets.mat_labels(datasets.mat_arrays(run, stem)["RefLabel"])
        # RefLabel was made with the listed settings only.
        listed = settings == SETTINGS[stem]
        for solver in ["optimal", "paper"] if listed else ["optimal"]:
            model = settings.ours(solver=solver).fit(data.x, data.y)
            unlike = np.sum(model.predict(data.test_x) != reference) if listed else ""
            reached = energy(data, model.synthesis_, model.analysis_, settings)
            gap = "" if model.report_.gap is None else f"{model.report_.gap:.1e}"
            energies = (f"{value:.6f}" for value in (reached, least))
            row(data.name, atoms, solver, percent(data.accuracy(model)), unlike, *energies, gap)
