"""Inspection. A model of one class trains on each set's largest class, and the other classes' test
samples are the anomalies. Then the tables with a rare class, each in its own split and in random
ones: a recall that is asked for, and whom a threshold of familiarity rejects.
"""

import math

import numpy as np
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

import dpl

from . import datasets
from .datasets import Array, Split
from .run import Run
from .tables import Scoreboard, Target, header, percent, row

ALPHA = 0.05
RECALL = 0.9
PEERS = ["one-class SVM", "isolation forest", "Mahalanobis distance"]


def auroc(value: float) -> str:
    return f"{value:.3f}"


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


def thresholded_logistic(data: Split) -> Array:
    """Logistic regression's alarms, at the same conformal quantile of its held-out scores."""
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=200))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    held = cross_val_predict(model, data.x, data.y, cv=folds, method="decision_function")
    descending = np.sort(held[data.y == 1])[::-1]
    least = descending[math.ceil((len(descending) + 1) * RECALL - 1e-9) - 1]
    return np.asarray(model.fit(data.x, data.y).decision_function(data.test_x) >= least)


def rare(data: Split) -> list[float]:
    """The rates in the rare class and the other of our alarms, the peer's, and rejections."""
    ours = dpl.DPLClassifier(recall={1: RECALL}).fit(data.x, data.y).predict(data.test_x) == 1
    calibrated = dpl.DPLClassifier(probability=True).fit(data.x, data.y)
    flags = ours, thresholded_logistic(data), calibrated.familiarity(data.test_x) <= ALPHA
    return [own[data.test_y == label].mean() for own in flags for label in (1, 0)]


def measure(run: Run) -> None:
    header("Set", "Residual", "Familiarity", *PEERS, "Ordinary rejected")
    panel = []
    for data in datasets.panel(run):
        panel.append(one_class(data))
        row(data.name, *map(auroc, panel[-1][:-1]), percent(panel[-1][-1]))
    header(
        *("Table", "Recall", "False alarms", "Logistic: recall", "Logistic: false alarms"),
        *("Rare rejected", "Common rejected"),
    )
    tables = []
    for data in datasets.archives(run, "rare"):
        splits = [data, *map(data.resplit, range(1, run.splits))]
        tables.append(np.mean([rare(split) for split in splits], axis=0))
        row(data.name, *map(percent, tables[-1]))

    board, (residual, familiarity, *peers, rejected) = Scoreboard(run), np.mean(panel, axis=0)
    for peer in zip(PEERS, peers, strict=True):
        board.ratio("One class: AUROC of the residual", residual, peer, auroc, Target(">", 1))
    board.figure("One class: AUROC of the familiarity", familiarity, auroc)
    for target in Target("≥", 0.02), Target("≤", 0.08):
        board.figure(f"One class: ordinary rejected at {ALPHA}", rejected, percent, target)
    recall, alarms, _, peer_alarms, rare_rejected, common_rejected = np.mean(tables, axis=0)
    for target in Target("≥", 0.88), Target("≤", 0.96):
        board.figure(f"Recall, asked for {RECALL}", recall, percent, target)
    logistic = ("logistic regression", peer_alarms)
    board.ratio("False alarms there", alarms, logistic, percent, Target("≤", 1))
    board.figure(f"Rare class rejected at {ALPHA}", rare_rejected, percent, Target("≤", 0.12))
    board.figure(f"Common class rejected at {ALPHA}", common_rejected, percent)
