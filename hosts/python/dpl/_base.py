"""What the two estimators share: the parameters, and all that a trained model can do."""

import operator
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import KW_ONLY, dataclass, fields
from inspect import cleandoc
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _labels
from ._arrays import Array, Floats, borrowed, samples, weights
from ._library import FilePath, create, has_key, span
from ._model import Model, Report
from ._options import Settings, options
from ._stream import Stream

_Class = TypeVar("_Class", bound=type)
UNCALIBRATED = (
    "needs a calibrated model: fit with probability=True, or use the copy that calibrate(X, y) "
    "returns"
)


def documented(estimator: _Class) -> _Class:
    """Ends an estimator's docstring with that of the parameters, which stands beside them."""
    estimator.__doc__ = f"{cleandoc(estimator.__doc__ or '')}\n\n{cleandoc(BaseDPL.__doc__ or '')}"
    return estimator


# A dataclass writes the very `__init__` that scikit-learn asks for: one that only stores.
@dataclass(repr=False, eq=False)
class BaseDPL(ClassifierMixin, BaseEstimator):
    """
    Parameters
    ----------
    atoms : int
        Atoms in each class's dictionaries.
    tau : float
        The weight that ties the codes to the analysis dictionary.
    lam : float
        The weight that silences a class's analysis dictionary on the other classes.
    gamma : float
        The ridge on the analysis dictionary. It is not a kernel parameter: see `width`.
    solver : {"optimal", "paper"}
        The deterministic solver, or the paper's Algorithm 1 from a seeded start.
    max_iterations : int
        The round limit.
    tolerance : float
        Stop when a round lowers the energy by at most this fraction.
    change_tolerance : float
        Stop when a round's |dP| + |dD| + |dA| is at most this.
    seed : int
        The seed of Algorithm 1's start and of the landmarks.
    standardize : bool
        Centre each feature and divide it by its spread, for features in different units. RBF
        then does not normalize by default, and other kernels get the bias.
    normalize : bool
        Scale samples to unit length, in training and prediction alike.
    bias : bool or float
        Append a constant feature: True sizes it from the data. Without it the linear method
        cannot tell y from -y, and does badly on centred data such as `StandardScaler` gives.
    balanced : bool
        Give every class the same total weight.
    kernel : {"linear", "polynomial", "rbf"}
        The kernel.
    width : float
        The kernel's width, relative to the spread of the data.
    degree : int
        The polynomial kernel's degree.
    landmarks : int or array-like of shape (n_landmarks, n_features)
        The most samples that a kernel draws as its landmarks, or the landmarks themselves.
    threads : int
        The most threads that a call uses. Results do not depend on it.
    memory_limit : int
        Refuse, with MemoryError, a job estimated to need more bytes than this.
    verbose : bool
        Show a progress bar while training.

    Attributes
    ----------
    classes_, synthesis_, analysis_, report_, settings_, statistics_
        See each property.
    n_features_in_ : int
        The number of features.
    feature_names_in_ : ndarray of shape (n_features,)
        The column names, if X was a data frame.
    """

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
    standardize: bool | None = None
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

    def predict_top(self, X: ArrayLike, k: int) -> tuple[Array, Floats]:
        """The k best classes of each sample, best first, and their residuals: (n_samples, k)."""
        return self._model.top(self._samples_like_training(X), self._resources, operator.index(k))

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
        x, calibrated = self._samples_like_training(X), copy(self)
        calibrated._state = self._model.calibrated(x, y, self._resources)
        return calibrated

    def compact(self) -> Self:
        """A copy of half the size, in single precision. It has no dictionaries or codes."""
        compact = copy(self)
        compact._state = self._model.compact()
        return compact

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
        names = (field.name for field in fields(BaseDPL))
        return {name: self._model.value(name) for name in names if has_key(name)}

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
            return Model.trained(create("model", call, matrix, *vectors, chosen))

    def _adopt(self, state: Model | Stream, X: object = None) -> Self:
        """The last step of fitting, so that a failed fit leaves the old model whole."""
        validate_data(self, X, skip_check_array=True)
        if isinstance(state, Model):  # which may come with no X
            self.n_features_in_ = state.n_features
        self._state: Model | Stream = state
        return self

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
