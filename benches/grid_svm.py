"""The peer for tuning: `SVC` under `GridSearchCV`, over the scalings that our search tries."""

import pickle
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC

from .datasets import Array

WIDTHS = [8, 2, 0.5, 0.12]
C = [1, 10, 100]


class UnitSpread(TransformerMixin, BaseEstimator):
    """Makes the mean squared distance 1, so that `SVC`'s gamma is one over our width."""

    def fit(self, x: Array, y: object = None) -> Self:
        self.spread_ = 2 * x.var(axis=0).sum()
        return self

    def transform(self, x: Array) -> Any:
        return x / self.spread_**0.5


def search() -> Any:
    steps = Pipeline([("scale", None), ("spread", UnitSpread()), ("svm", SVC())])
    grid = {
        "scale": [Normalizer(), StandardScaler()],
        "svm__gamma": [1 / width for width in WIDTHS],
        "svm__C": C,
    }
    return GridSearchCV(steps, grid, cv=StratifiedKFold(5, shuffle=True, random_state=0), n_jobs=-1)


def size(fitted: Any) -> int:
    return len(pickle.dumps(fitted.best_estimator_))
