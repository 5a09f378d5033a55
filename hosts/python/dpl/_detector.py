"""DPLDetector: learning one class, from ordinary samples alone."""

from copy import copy
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin

from ._arrays import Floats, Integers, Samples
from ._batch import on_unlabelled
from ._library import FilePath, create, lib
from ._model import Model, ranked
from ._options import Settings
from ._trained import Trained


def verdicts(threshold: float, model: Model, x: Samples, settings: Settings) -> Integers:
    """1 for each sample whose familiarity is above the threshold, and -1 for the rest."""
    return np.where(model.familiarity(x, settings) > threshold, np.int64(1), np.int64(-1))


@dataclass(repr=False, eq=False, kw_only=True)
class DPLDetector(OutlierMixin, Trained):
    """A novelty detector: it learns to reconstruct ordinary samples, and rejects those it cannot.

    Without labels nothing can guide a search, so the settings are fixed unless you give others: the
    features are standardised, and the kernel is RBF. Training calibrates on held-out samples.

    Parameters
    ----------
    alpha : float
        The fraction of ordinary samples that `predict` rejects: those whose familiarity is at most
        this. It can be changed after fitting, and is not kept in the model's file.
    atoms, tau, gamma, rank, max_bytes, seed, fill_missing, standardize, normalize, bias
    kernel, width, degree, landmarks, samples_per_landmark, threads, memory_limit, verbose
        As for `DPLClassifier`.

    Attributes
    ----------
    offset_, report_, settings_
        See each property.
    n_features_in_, feature_names_in_
        As for `DPLClassifier`.
    """

    alpha: float = 0.05
    atoms: int | None = None
    tau: float | None = None
    gamma: float | None = None
    rank: int | None = None
    max_bytes: int | None = None
    seed: int | None = None
    fill_missing: bool | None = None
    standardize: bool | None = None
    normalize: bool | None = None
    bias: bool | float | None = None
    kernel: str | None = None
    width: float | None = None
    degree: int | None = None
    landmarks: int | ArrayLike | None = None
    samples_per_landmark: int | None = None
    threads: int | None = None
    memory_limit: int | None = None
    verbose: bool = False

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train on the rows of X, which should all be ordinary. y is ignored.

        Samples with the same value in `groups`, such as views of one part, are held out together.
        """
        self._check_alpha()
        x, settings = self._for_training(X, groups, at_least=2)
        settings = {name: value for name, value in settings.items() if name != "alpha"}
        train = partial(create, "model", lib.dpl_train_weighted)
        return self._adopt(Model.trained(on_unlabelled(train, x, sample_weight, settings)), X)

    def predict(self, X: ArrayLike) -> Integers:
        """1 for each ordinary sample, and -1 for each whose familiarity is at most `alpha`."""
        return verdicts(self.offset_, self._model, *self._like_training(X))

    def score_samples(self, X: ArrayLike) -> Floats:
        """How ordinary each sample is: its familiarity, with ties put in order of residual."""
        model, given = self._model, self._like_training(X)
        return ranked(model.familiarity(*given), model.residuals(*given)[:, 0], model)

    def decision_function(self, X: ArrayLike) -> Floats:
        """`score_samples` less `offset_`. It is negative for the samples that `predict` rejects."""
        return self.score_samples(X) - self.offset_

    @property
    def offset_(self) -> float:
        """The threshold on `score_samples`. It lies between two steps of the familiarity."""
        self._check_alpha()
        levels = int(self._model.value("calibration_samples")) + 1
        rejected = np.count_nonzero(np.arange(1, levels + 1) / levels <= self.alpha)
        return float(rejected + 0.25) / levels

    def calibrate(self, X: ArrayLike) -> Self:
        """A copy whose familiarity is learnt from these ordinary samples, not trained on."""
        calibrated = copy(self)
        calibrated._state = self._model.calibrated(*self._like_training(X), None)
        return calibrated

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a model of one class that any host of libdpl saved."""
        model = Model.load(path)
        if model.n_classes != 1:
            raise ValueError(f"{path} holds a model of several classes: use DPLClassifier.load")
        loaded = cls()._adopt(model)
        loaded.set_params(**loaded.settings_)
        return loaded

    def _check_alpha(self) -> None:
        if not (isinstance(self.alpha, Real) and 0 <= float(self.alpha) < 1):
            raise ValueError(f"alpha is {self.alpha!r}, but must be at least 0 and below 1")
