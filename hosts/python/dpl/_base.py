"""What the two estimators share: all that a trained model can do."""

import operator
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _labels
from ._arrays import Array, Floats, samples, weights
from ._library import FilePath, has_key
from ._model import Model
from ._options import Settings, named
from ._parameters import Parameters
from ._report import Report
from ._stream import Stream, counted

UNCALIBRATED = (
    "needs a calibrated model: fit with probability=True, or use the copy that calibrate(X, y) "
    "returns"
)


class BaseDPL(Parameters):
    def predict(self, X: ArrayLike) -> Array:
        """The class of each sample: that of its least residual, and of the lowest id in a tie."""
        return self._apply(Model.predict, X)

    def predict_top(self, X: ArrayLike, k: int) -> tuple[Array, Floats]:
        """The k best classes of each sample, best first, and their residuals: (n_samples, k)."""
        return self._model.top(*self._like_training(X), operator.index(k))

    def familiarity(self, X: ArrayLike) -> Floats:
        """For each sample, a number in (0, 1] that is low if it fits no class.

        Rejecting at or below alpha turns away about alpha of the samples of known classes, as long
        as those resemble the samples that calibrated the model.
        """
        if not self._model.value("calibration_samples"):
            raise NotImplementedError(f"familiarity {UNCALIBRATED}")
        return self._apply(Model.familiarity, X)

    def calibrate(self, X: ArrayLike, y: ArrayLike) -> Self:
        """A copy with `predict_proba` and `familiarity`, from samples not used in training."""
        calibrated = copy(self)
        calibrated._state = self._model.calibrated(*self._like_training(X), y)
        return calibrated

    def compact(self) -> Self:
        """A copy of half the size, in single precision. It has no dictionaries or codes."""
        compact = copy(self)
        compact._state = self._model.compact()
        return compact

    def residuals(self, X: ArrayLike) -> Floats:
        """|z - D_k P_k z|^2 for each sample z after scaling, of shape (n_samples, n_classes)."""
        return self._apply(Model.residuals, X)

    def codes(self, X: ArrayLike) -> Floats:
        """P_k z for each sample z after scaling, of shape (n_samples, n_classes, atoms)."""
        return self._apply(Model.codes, X)

    def reconstruct(self, X: ArrayLike, label: Any) -> Floats:
        """Each sample as the class `label` sees it, in the units of X. Not under a kernel."""
        return self._model.reconstruct(*self._like_training(X), label)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Negated residuals; with two classes, one score that is positive for the second."""
        residuals = self.residuals(X)
        if residuals.shape[1] == 2:
            return residuals[:, 0] - residuals[:, 1]
        # Metrics refuse infinity, so a class without samples gets what cross_val_predict gives it.
        return np.maximum(-residuals, np.finfo(float).min, out=residuals)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The weighted fraction of the samples that get their own label."""
        return float(super().score(X, _labels.clean(y), weights(sample_weight)))

    def save(self, path: FilePath) -> None:
        """Write, atomically, the model file that every host of libdpl loads."""
        self._model.save(path)

    @property
    def classes_(self) -> Array:
        """The labels of the classes, in the order of every other result."""
        check_is_fitted(self)
        return self._state.classes.ascending

    @property
    def ids_(self) -> dict[Any, int]:
        """Each class's id: the label that it has in C, and keeps for life."""
        check_is_fitted(self)
        return dict(self._state.classes.ids)

    @property
    def synthesis_(self) -> Floats:
        """Each D_k, of shape (n_classes, n_features, atoms). A bias adds a last feature."""
        return self._model.synthesis

    @property
    def analysis_(self) -> Floats:
        """Each P_k, of shape (n_classes, atoms, n_features). A bias adds a last feature."""
        return self._model.analysis

    @property
    def report_(self) -> Report:
        """The energy of each round, why training stopped, and the certificate."""
        return self._model.report()

    @property
    def settings_(self) -> dict[str, Any]:
        """The parameters that the model was trained with, the library's defaults filled in."""
        names = (field.name for field in fields(Parameters))
        return {name: self._model.value(name) for name in names if has_key(name)}

    @property
    def _model(self) -> Model:
        check_is_fitted(self)
        return self._state.model if isinstance(self._state, Stream) else self._state

    @property
    def _resources(self) -> Settings:
        return {"threads": self.threads, "memory_limit": self.memory_limit}

    def _apply(self, method: Callable[[Model, Array, Settings], Array], X: ArrayLike) -> Array:
        return method(self._model, *self._like_training(X))

    def _like_training(self, X: ArrayLike) -> tuple[Array, Settings]:
        """The samples, checked, and the settings for a call on them."""
        x = samples(X)
        # Frames have column names to check. For the rest, x is the surer source of the shape.
        validate_data(self, X if hasattr(X, "columns") else x, reset=False, skip_check_array=True)
        return x, named(self._resources, X)

    def _adopt(self, state: Model | Stream, X: object = None) -> Self:
        """The last step of fitting, so that a failed fit leaves the old model whole."""
        validate_data(self, X, skip_check_array=True)
        if isinstance(state, Model):  # which may come with no X
            self.n_features_in_ = state.n_features
            if names := state.feature_names:
                self.feature_names_in_ = np.array(names, dtype=object)
        self._state: Model | Stream = state
        return self

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = super().__getstate__()
        # The `landmarks` parameter may hold the very samples that were to be forgotten.
        return counted(state) if "_state" in state and self._state.forgot else state

    def __dir__(self) -> Iterable[str]:
        # scikit-learn and notebooks read all that is listed, which must not set off a solve.
        state = getattr(self, "_state", None)
        if not isinstance(state, Stream) or state.is_solved:
            return list(super().__dir__())
        solving = ("synthesis_", "analysis_", "report_", "settings_", "_model")
        return [
            name for name in object.__dir__(self) if name not in solving and hasattr(self, name)
        ]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
