"""The methods that the two classifiers share: everything that a trained model can do."""

import operator
from collections.abc import Callable
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Array, Floats, Samples, weights
from ._fitted import Fitted
from ._model import Model
from ._options import Settings
from ._report import Decisions


class BaseDPL(Fitted):
    def predict(self, X: ArrayLike) -> Array:
        """The label of each sample: that of the class which reconstructs it with least error.

        A tie goes to the class that is lowest in `ids_`.
        """
        return self._apply(Model.predict, X)

    def predict_top(self, X: ArrayLike, k: int) -> tuple[Array, Floats]:
        """The k best labels of each sample, best first, and their residuals: (n_samples, k)."""
        return self._model.top(*self._like_training(X), operator.index(k))

    def decide(self, X: ArrayLike, k: int = 1) -> Decisions:
        """The k best labels of each sample, their probabilities, and the sample's familiarity.

        All three come from one pass over the model. The last two are None unless it is calibrated.
        """
        return self._model.decide(*self._like_training(X), operator.index(k))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The calibrated probability of each class. The largest is that of the predicted class."""
        return self._apply(Model.probabilities, X)

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """The natural logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):  # a class without samples has probability 0
            return np.log(self.predict_proba(X))

    def calibrate(self, X: ArrayLike, y: ArrayLike) -> Self:
        """A copy with `predict_proba` and `familiarity`, learnt from samples not trained on.

        If `recall` is set, the copy's operating point is set from these samples too.
        """
        (x, settings), calibrated = self._like_training(X), copy(self)
        calibrated._state = self._model.calibrated(x, {**settings, "recall": self.recall}, y)
        return calibrated

    def codes(self, X: ArrayLike) -> Floats:
        """Each scaled sample's coefficient for each atom, P z: (n_samples, n_classes, atoms)."""
        return self._apply(Model.codes, X)

    def reconstruct(self, X: ArrayLike, label: Any) -> Floats:
        """Each sample as the class `label` reconstructs it, in the units of X.

        A kernel model and a small model have no dictionaries to do this with.
        """
        return self._model.reconstruct(*self._like_training(X), label)

    def decision_function(self, X: ArrayLike) -> Floats:
        """The negated residuals. With two classes, one score that is positive for the second."""
        residuals = self.residuals(X)
        if residuals.shape[1] == 2:
            return residuals[:, 0] - residuals[:, 1]
        # Metrics refuse infinity, so a class without samples gets what cross_val_predict gives it.
        return np.maximum(-residuals, np.finfo(float).min, out=residuals)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy: the weighted fraction of the samples that get their own label."""
        return float(super().score(X, _labels.clean(y), weights(sample_weight)))

    def _apply(self, method: Callable[[Model, Samples, Settings], Array], X: ArrayLike) -> Array:
        return method(self._model, *self._like_training(X))
