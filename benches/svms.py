"""scikit-learn's support vector machines, tuned by 5-fold cross-validation on the training set."""

from typing import Any

from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC, LinearSVC

from .datasets import Array, Split

LINEAR_C = [1, 10, 100]
RBF_C = [1, 10, 100, 1000, 10000]
RBF_SCALES = [0.01, 0.03, 0.1, 0.3, 1, 3]


def _search(model: Any, c: list[int], x: Array, y: Array) -> Any:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return GridSearchCV(model, {"C": c}, cv=folds, n_jobs=-1).fit(x, y)


def linear(data: Split) -> tuple[float, str]:
    """The test accuracy, and the settings chosen."""
    search = _search(LinearSVC(dual=False), LINEAR_C, data.x, data.y)
    return data.accuracy(search), f"C {search.best_params_['C']}"


def rbf(data: Split) -> tuple[float, str]:
    """Likewise. Each kernel matrix is computed once, which changes only the time it takes."""
    unit = 1 / (data.x.shape[1] * data.x.var())  # scikit-learn's gamma="scale"
    searches = {
        scale: _search(
            SVC(kernel="precomputed"), RBF_C, rbf_kernel(data.x, gamma=scale * unit), data.y
        )
        for scale in RBF_SCALES
    }
    scale, search = max(searches.items(), key=lambda item: item[1].best_score_)
    accuracy = search.score(rbf_kernel(data.test_x, data.x, gamma=scale * unit), data.test_y)
    return float(accuracy), f"C {search.best_params_['C']}, γ {scale} × scale"
