"""What the two estimators share: the parameters, and all that a trained model can do."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _labels
from ._arrays import Array, Floats, borrowed, samples, weights
from ._library import FilePath, create, span
from ._model import Model, Report
from ._options import SEARCHABLE, Settings, options
from ._stream import Stream

_STORED = (
    *SEARCHABLE,
    *("degree", "landmarks", "normalize", "balanced", "solver", "seed"),
    *("max_iterations", "tolerance", "change_tolerance"),
)


# A dataclass writes the very `__init__` that scikit-learn asks for: one that only stores.
@dataclass(repr=False, eq=False)
class BaseDPL(ClassifierMixin, BaseEstimator):
    atoms: int | None = None
    tau: float | None = None
    lam: float | None = None
    gamma: float | None = None
    _: KW_ONLY
    solver: str | None = None
    max_iterations: int | None = None
    tolerance: float | None = None
    change_tolerance: float | None = None
    seed: int | None = None
    normalize: bool | None = None
    bias: bool | float | None = None
    balanced: bool | None = None
    kernel: str | None = None
    width: float | None = None
    degree: int | None = None
    landmarks: int | ArrayLike | None = None
    threads: int | None = None
    memory_limit: int | None = None
    verbose: bool = False

    def predict(self, X: ArrayLike) -> Array:
        """The class of each sample: that of its least residual, and the first in a tie."""
        return self._apply(Model.predict, X)

    def residuals(self, X: ArrayLike) -> Floats:
        """The squared residuals |y - D_k P_k y|^2, of shape (n_samples, n_classes)."""
        return self._apply(Model.residuals, X)

    def codes(self, X: ArrayLike) -> Floats:
        """The codes P_k y, of shape (n_samples, n_classes, atoms)."""
        return self._apply(Model.codes, X)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Negated residuals; with two classes, one score that is positive for the second."""
        residuals = self.residuals(X)
        if residuals.shape[1] == 2:
            return residuals[:, 0] - residuals[:, 1]
        return np.negative(residuals, out=residuals)

    def save(self, path: FilePath) -> None:
        """Write, atomically, the model file that every host of libdpl loads."""
        self._model.save(path)

    @property
    def classes_(self) -> Array:
        """The labels of the classes, in the order of every other result."""
        check_is_fitted(self)
        state = self._state
        return state.statistics.classes if isinstance(state, Stream) else state.classes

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
        return {name: self._model.value(name) for name in _STORED}

    @property
    def _model(self) -> Model:
        check_is_fitted(self)
        return self._state.model if isinstance(self._state, Stream) else self._state

    @property
    def _resources(self) -> Settings:
        return {"threads": self.threads, "memory_limit": self.memory_limit}

    def _apply(self, method: Callable[[Model, Array, Settings], Array], X: ArrayLike) -> Array:
        return method(self._model, self._samples_like_training(X), self._resources)

    def _samples_like_training(self, X: ArrayLike) -> Array:
        x = samples(X)
        # Frames have column names to check. For the rest, x is the surer source of the shape.
        validate_data(self, X if hasattr(X, "columns") else x, reset=False, skip_check_array=True)
        return x

    def _train(
        self,
        call: Callable[..., int],
        x: Array,
        y: ArrayLike,
        sample_weight: ArrayLike | None,
        settings: Settings,
        *more: object,
    ) -> Model:
        classes, index = _labels.split(y)
        labels, legend = _labels.encode(classes)
        vectors = *span(labels[index]), *span(weights(sample_weight)), *more
        with options(settings, legend) as chosen, borrowed(x) as matrix:
            return Model(create("model", call, matrix, *vectors, chosen))

    def _adopt(self, state: Model | Stream, X: object = None) -> Self:
        """The last step of fitting, so that a failed fit leaves the old model whole."""
        validate_data(self, X, skip_check_array=True)
        if isinstance(state, Model):  # which may come with no X
            self.n_features_in_ = state.n_features
        self._state: Model | Stream = state
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
