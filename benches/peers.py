"""scikit-learn's usual classifiers, each with a small search that sees only training samples.

Each search returns its choice untrained, so that the final fit can be timed apart. The trials are
spread over one process for each core. Some economies keep the searches to minutes:

- A search sees at most 2,500 samples, as libdpl's does.
- With over 20 classes there are three folds and not five, and the trees have fewer candidates.
- Boosting always has three folds. It grows a tree for each class in each round, so with over 20
  classes it uses only the first fold, and at most 100 rounds and not 200. With over 100 features
  it has 32 bins and not 255.
"""

import warnings
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import ParameterGrid, StratifiedKFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.parallel import Parallel, delayed

from .datasets import Split, generated

SEARCH_SAMPLES = 2500
MANY_CLASSES = 20
MANY_FEATURES = 100
# Samples of unit length are shorter than standardised ones, so they need a larger C.
LOGISTIC_C = {Normalizer: np.logspace(0, 4, 5), StandardScaler: np.logspace(-2, 2, 5)}
SVM_C = [1, 10, 100]
SVM_WIDTHS = [32, 8, 2, 0.5, 0.12]
TREES, TRIAL_TREES = 200, 60


def many_classes(data: Split) -> bool:
    return len(np.unique(data.y)) > MANY_CLASSES


def excerpt(data: Split) -> Split:
    if len(data.y) <= SEARCH_SAMPLES:
        return data
    rows = np.arange(len(data.y))
    chosen, _ = train_test_split(rows, train_size=SEARCH_SAMPLES, stratify=data.y, random_state=0)
    return data.subset(chosen)


def folds(data: Split, most: int = 5) -> list[Split]:
    """Splits of the training samples alone."""
    some = excerpt(data)
    x, y = some.x, some.y
    count = min(3 if many_classes(data) else most, np.unique(y, return_counts=True)[1].min())
    parts = StratifiedKFold(count, shuffle=True, random_state=0).split(x, y)
    return [Split(data.name, x[kept], y[kept], x[held], y[held]) for kept, held in parts]


def best(
    score: Callable[[Any, Split], Sequence[float]], candidates: Sequence[Any], parts: list[Split]
) -> tuple[Any, int]:
    """The best candidate, and the place of its best score. A trial gives several scores where it
    can try several values of a setting for the price of one."""
    scores = Parallel(-1)(delayed(score)(*trial) for trial in product(candidates, parts))
    means = np.reshape(scores, (len(candidates), len(parts), -1)).mean(axis=1)
    candidate, place = np.unravel_index(means.argmax(), means.shape)
    return candidates[candidate], int(place)


def logistic(data: Split, scoring: str = "accuracy", class_weight: str | None = None) -> Any:
    def score(model: Any, fold: Split) -> list[float]:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted = clone(model).fit(fold.x, fold.y)
        return [get_scorer(scoring)(fitted, fold.test_x, fold.test_y)]

    candidates = [
        make_pipeline(scaler(), LogisticRegression(C=c, class_weight=class_weight, max_iter=500))
        for scaler, values in LOGISTIC_C.items()
        for c in values.tolist()
    ]
    return best(score, candidates, folds(data))[0]


def svm(data: Split) -> Any:
    """A width is a multiple of the mean squared distance between samples, as it is in libdpl."""

    def score(candidate: tuple[Any, float], fold: Split) -> list[float]:
        scaler, gamma = candidate
        scale = scaler().fit(fold.x).transform
        x = scale(fold.x)
        kernel, test = rbf_kernel(x, gamma=gamma), rbf_kernel(scale(fold.test_x), x, gamma=gamma)
        models = (SVC(C=c, kernel="precomputed").fit(kernel, fold.y) for c in SVM_C)
        return [model.score(test, fold.test_y) for model in models]

    x, scalers = excerpt(data).x, (Normalizer, StandardScaler)
    spreads = {scaler: 2 * scaler().fit_transform(x).var(axis=0).sum() for scaler in scalers}
    candidates = [(s, 1 / (width * spreads[s])) for s, width in product(scalers, SVM_WIDTHS)]
    (scaler, gamma), place = best(score, candidates, folds(data))
    return make_pipeline(scaler(), SVC(C=SVM_C[place], gamma=float(gamma), cache_size=2000))


def forest(data: Split) -> Any:
    """A forest needs no folds, since each tree leaves out a third of the samples."""

    def score(settings: dict[str, Any], whole: Split) -> list[float]:
        model = RandomForestClassifier(TRIAL_TREES, oob_score=True, random_state=0, **settings)
        return [model.fit(whole.x, whole.y).oob_score_]

    grid: dict[str, list[Any]] = (
        {"max_features": ["log2", "sqrt"], "criterion": ["entropy"]}
        if many_classes(data)
        else {"max_features": ["sqrt", 0.3], "min_samples_leaf": [1, 3, 10]}
    )
    settings, _ = best(score, list(ParameterGrid(grid)), [excerpt(data)])
    return RandomForestClassifier(TREES, random_state=0, **settings)


def boosting(data: Split) -> Any:
    """The number of rounds is chosen too. Without the L2 penalty, many classes make it diverge."""
    many, wide = many_classes(data), data.x.shape[1] > MANY_FEATURES
    rounds = range(10, (100 if many else 200) + 1, 10)

    def score(model: Any, fold: Split) -> list[float]:
        trial = clone(model).set_params(max_iter=rounds[-1], early_stopping=True)
        trial.fit(fold.x, fold.y, X_val=fold.test_x, y_val=fold.test_y)
        found = [np.mean(labels == fold.test_y) for labels in trial.staged_predict(fold.test_x)]
        return [found[min(count, len(found)) - 1] for count in rounds]

    grid = {"max_leaf_nodes": [4, 31], "min_samples_leaf": [3, 20]}
    if many:
        grid = {"max_leaf_nodes": [2, 6] if wide else [4, 31], "min_samples_leaf": [3]}
    shared = {
        "learning_rate": 0.3 if many else 0.1,
        "max_features": 0.05 if many and wide else 0.5,
        "max_bins": 32 if wide else 255,
        "l2_regularization": 1,
        "early_stopping": False,
        "n_iter_no_change": 15,
        "random_state": 0,
    }
    candidates = [HistGradientBoostingClassifier(**shared, **own) for own in ParameterGrid(grid)]
    model, place = best(score, candidates, folds(data, 3)[: 1 if many else None])
    return model.set_params(max_iter=rounds[place])


def start_processes() -> None:
    """So that the first search is not charged for starting them."""
    x, y = generated(50, 5, 2)
    logistic(Split("", x, y, x, y))
