"""Telling strangers from known samples.

With several classes, the plain call trains on the lowest labels and calibrates from its training
samples alone. The other classes' test samples are the strangers. Logistic regression has the
panel's search, by log-loss, and is judged by its largest probability.

With one class, `DPLDetector` trains on the largest class of each set of the panel. Its peers have
scikit-learn's defaults on standardised features, since there are no labels to choose by.
"""

import warnings

import numpy as np
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

import dpl

from . import datasets, peers
from .datasets import Array, Split
from .run import Run
from .tables import header, percent, row

ALPHA = 0.05
KNOWN = {"yaleb": 30 / 38, "ar": 80 / 100, "isolet": 20 / 26}
BINS = 15


def auroc(value: float) -> str:
    return f"{value:.3f}"


def calibration_error(model: dpl.DPLClassifier, data: Split) -> float:
    """The mean gap between confidence and accuracy, over equal bins of confidence."""
    confidence = model.predict_proba(data.test_x).max(axis=1)
    right = model.predict(data.test_x) == data.test_y
    excess, _ = np.histogram(confidence, BINS, range=(0, 1), weights=confidence - right)
    return float(np.abs(excess).sum() / len(right))


def strangers(data: Split, share: float) -> None:
    classes = data.y.max() + 1
    count = round(share * classes)
    known = data.test_y < count
    part = data.subset(data.y < count, known)
    ours = dpl.DPLClassifier(probability=True).fit(part.x, part.y)
    logistic = peers.logistic(part, "neg_log_loss").fit(part.x, part.y)
    scores = [
        familiarity := ours.familiarity(data.test_x),
        logistic.predict_proba(data.test_x).max(axis=1),
        (data.test_x @ part.x.T).max(axis=1),
    ]
    row(
        f"{data.name}, {count} + {classes - count}",
        *(auroc(roc_auc_score(known, own)) for own in scores),
        *(percent(np.mean(familiarity[own] <= ALPHA)) for own in (known, ~known)),
        percent(calibration_error(ours, part)),
    )


def mahalanobis(x: Array, test_x: Array) -> Array:
    """Squared distances under Ledoit and Wolf's covariance of the centred `x`. It goes through the
    singular vectors, because some sets have thousands of features."""
    shrinkage = ledoit_wolf_shrinkage(x)
    _, values, vectors = np.linalg.svd(x, full_matrices=False)
    variances = values**2 / len(x)
    floor = shrinkage * variances.sum() / x.shape[1]
    along = (test_x @ vectors.T) ** 2
    across = (test_x**2).sum(axis=1) - along.sum(axis=1)
    return np.asarray(along @ (1 / ((1 - shrinkage) * variances + floor)) + across / floor)


def one_class(data: Split) -> list[float]:
    """The AUROCs of residual, familiarity and peers, and the ordinary samples rejected."""
    label = np.bincount(data.y).argmax()
    x, ordinary = data.x[data.y == label], data.test_y == label
    ours, scaler = dpl.DPLDetector().fit(x), StandardScaler().fit(x)
    familiarity = ours.familiarity(data.test_x)
    z, test_z = scaler.transform(x), scaler.transform(data.test_x)
    scores = [
        -ours.residuals(data.test_x).ravel(),
        familiarity,
        OneClassSVM().fit(z).score_samples(test_z),
        IsolationForest(random_state=0).fit(z).score_samples(test_z),
        -mahalanobis(z, test_z),
    ]
    areas = [roc_auc_score(ordinary, own) for own in scores]
    return [*areas, np.mean(familiarity[ordinary] <= ALPHA)]


def known_rejected(run: Run) -> None:
    """How well the threshold keeps its promise, over the panel."""
    rates = {}
    for data in datasets.panel(run):
        with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):
            model = dpl.DPLClassifierCV().fit(data.x, data.y)
        rates[data.name] = float(np.mean(model.familiarity(data.test_x) <= ALPHA))
    header("Tuned, on the panel", f"Known rejected at {ALPHA}")
    row("Mean", percent(sum(rates.values()) / len(rates)))
    for name in sorted(rates, key=rates.__getitem__, reverse=True)[:3]:
        row(name, percent(rates[name]))


def measure(run: Run) -> None:
    known_rejected(run)
    header(
        *("Known + strangers", "AUROC", "Logistic regression's", "The nearest neighbour's"),
        *(f"Known rejected at {ALPHA}", "Strangers rejected", "Calibration error"),
    )
    for stem, share in KNOWN.items():
        strangers(datasets.mat(run, stem), share)

    header(
        *("One class: AUROC", "Residual", "Familiarity", "One-class SVM", "Isolation forest"),
        *("Mahalanobis distance", "Ordinary rejected"),
    )
    found = []
    for data in datasets.panel(run):
        with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):  # tiny classes
            found.append(one_class(data))
        row(data.name, *map(auroc, found[-1][:-1]), percent(found[-1][-1]))
    *areas, rejected = np.mean(found, axis=0)
    row("Mean", *map(auroc, areas), percent(rejected))
