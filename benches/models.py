"""The settings for each data set, and the classifiers that take them."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from dictlearn import classification
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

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

# What a search on the training samples chose. They are fixed, so that a benchmark of size budgets
# does not move when the search does.
TUNED: dict[str, dict[str, Any]] = {
    "yaleb": {"kernel": "rbf", "width": 8, "atoms": 32, "lam": 0.05, "gamma": 5e-6},
    "ar": {"kernel": "rbf", "width": 8, "atoms": 20, "lam": 0.005, "gamma": 5e-5},
    "clinc": {"kernel": "rbf", "width": 8, "atoms": 50, "lam": 0.005, "gamma": 5e-7},
}


def standardized_logistic(**options: Any) -> Any:
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=200, **options))


def linear_peers(data: Split) -> dict[str, Any]:
    """The linear classifiers that people would otherwise use, trained."""
    peers = {
        "Logistic regression": LogisticRegression(C=30, max_iter=2000),
        "LinearSVC": LinearSVC(C=10, dual=True, random_state=0),
    }
    return {name: peer.fit(data.x, data.y) for name, peer in peers.items()}


def peer_bytes(peer: Any) -> int:
    """The size of the numbers that a trained linear model or kernel SVM classifies with."""
    if hasattr(peer, "support_vectors_"):
        return int(peer.support_vectors_.nbytes + peer.dual_coef_.nbytes)
    return int(peer.coef_.nbytes + peer.intercept_.nbytes)


def settings_for(stem: str, data: Split) -> Settings:
    """A file's listed settings, or else the paper's for faces, written out for the peers."""
    if stem in SETTINGS:
        return SETTINGS[stem]
    defaults = dpl.DPLClassifier(**PAPER).fit(data.x, data.y).settings_
    return Settings(**{field.name: defaults[field.name] for field in fields(Settings)})


def chosen(model: dpl.DPLClassifier | dpl.DPLClassifierCV) -> str:
    """The settings that training or a search chose."""
    best = model.settings_
    keys = ["width", "lam", "gamma", "bias", "rare_offset", "atoms", "rank", "landmarks"]
    numbers = (f"{key} {best[key]:.4g}" for key in keys if best[key])
    return ", ".join([*["standardised"] * best["standardize"], best["kernel"], *numbers])
