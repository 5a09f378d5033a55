"""The settings for each data set, and the classifiers that take them."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from dictlearn import classification

import dpl

from .datasets import Split

# Setting tau asks for the paper's model, so that training chooses nothing.
PAPER: dict[str, Any] = {"tau": 0.05}


@dataclass(frozen=True)
class Settings:
    atoms: int
    lam: float = 3e-3
    tau: float = 0.05
    gamma: float = 1e-4

    def ours(self, **options: Any) -> dpl.DPLClassifier:
        return dpl.DPLClassifier(**asdict(self), **options)

    def dictlearn(self) -> Any:
        return classification.DPLClassifier(
            self.atoms, tau=self.tau, theta=self.lam, gamma=self.gamma, random_state=0
        )


# The first four are the paper's.
SETTINGS = {
    "yaleb": Settings(atoms=30),
    "ar": Settings(atoms=20, lam=5e-3),
    "caltech101": Settings(atoms=30, lam=1e-4),
    "ucf50": Settings(atoms=50, lam=0.01, tau=0.01),
    "isolet": Settings(atoms=30),
    "fashion": Settings(atoms=50),
}


def settings_for(stem: str, data: Split) -> Settings:
    """A file's listed settings, or else the paper's for faces, written out for the peers."""
    if stem in SETTINGS:
        return SETTINGS[stem]
    defaults = dpl.DPLClassifier(**PAPER).fit(data.x, data.y).settings_
    return Settings(**{field.name: defaults[field.name] for field in fields(Settings)})
