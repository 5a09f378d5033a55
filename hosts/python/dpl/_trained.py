"""What classifiers and the detector share: a model, its checks on samples, and its copies."""

from copy import copy
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _labels
from ._arrays import Floats, Samples, samples
from ._later import AfterImport
from ._library import FilePath, has_key
from ._model import Model
from ._options import Settings, named
from ._report import Report
from ._schema import Schema
from ._stream import Stream

if TYPE_CHECKING:
    from onnx import ModelProto

UNCALIBRATED = (
    "needs a calibrated model: fit with probability=True, or use the copy that calibrate(X, y) "
    "returns"
)
_SKL2ONNX = AfterImport("skl2onnx")


class Trained(BaseEstimator):
    """Holds `_state`: a trained `Model`, or the `Stream` of `partial_fit`."""

    def __init_subclass__(cls, **more: Any) -> None:
        # skl2onnx's ensembles look their members up by class, and call no hook of theirs. So each
        # class is registered beforehand, but `import dpl` must not pay for loading skl2onnx.
        def register() -> None:
            from ._onnx.pipelines import register

            register(cls)

        super().__init_subclass__(**more)
        _SKL2ONNX.call(register)

    @property
    def report_(self) -> Report:
        """How training converged, and the codes, precision, landmarks and bytes that were kept."""
        return self._model.report()

    @property
    def settings_(self) -> dict[str, Any]:
        """The parameters, with all that the library chose. They train the same model again."""
        return {name: self._model.value(name) for name in self._settings() if has_key(name)}

    def familiarity(self, X: ArrayLike) -> Floats:
        """For each sample, a p-value in (0, 1] that is low if it belongs to no known class.

        Rejecting samples at or below alpha turns away about a fraction alpha of those that do
        belong to known classes, as long as they resemble the samples that calibrated the model.
        """
        if not self._model.has_familiarity:
            raise NotImplementedError(f"familiarity {UNCALIBRATED}")
        return self._model.familiarity(*self._like_training(X))

    def residuals(self, X: ArrayLike) -> Floats:
        """The squared error with which each class reconstructs each scaled sample.

        For the scaled sample z, that is |z - D P z|^2. The shape is (n_samples, n_classes).
        """
        return self._model.residuals(*self._like_training(X))

    def compact(self) -> Self:
        """A copy in single precision, at half the size. It has no dictionaries or codes."""
        compact = copy(self)
        compact._state = self._model.compact(self._resources)
        return compact

    def save(self, path: FilePath) -> None:
        """Write the model's file, atomically. Every host of libdpl can load it."""
        self._model.save(path)

    def to_onnx(self, dtype: DTypeLike | None = None) -> "ModelProto":
        """The model as an ONNX model of standard operators. Needs the package `onnx`.

        Its input "X" has the shape (n_samples, n_features) and the type `dtype`. That is float32
        by default, but float64 if a feature is too large for it beside its spread, as a timestamp
        is. Its outputs are "label"; then "probabilities" for a calibrated classifier, or else
        "scores"; then "residuals"; and if the model is calibrated "familiarity".
        """
        from ._onnx.export import export
        from ._onnx.outputs import Outputs

        if dtype is not None and np.dtype(dtype) not in (np.float32, np.float64):
            raise ValueError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
        return export(Outputs(self._model, getattr(self, "offset_", None)), dtype)

    def _settings(self) -> list[str]:
        """The names of the parameters that `settings_` may report."""
        return list(self.get_params(deep=False))

    @property
    def _model(self) -> Model:
        if not self.__sklearn_is_fitted__():  # asked first because scikit-learn's check is slow
            check_is_fitted(self)
        return self._state.model if isinstance(self._state, Stream) else self._state

    @property
    def _schema(self) -> Schema | None:
        """How the command read its table, if it trained the model."""
        state = getattr(self, "_state", None)
        return state.schema if isinstance(state, Model) else None

    @property
    def _resources(self) -> Settings:
        """The parameters that apply to every call, and not only to training."""
        return {"threads": self.threads, "memory_limit": self.memory_limit}

    def _for_training(
        self, X: ArrayLike, groups: ArrayLike | None, at_least: int = 1
    ) -> tuple[Samples, Settings]:
        """The checked samples, and the settings for training on them."""
        x, settings = samples(X, at_least=at_least), named(self.get_params(deep=False), X)
        return x, {**settings, "groups": _labels.groups(groups, x.shape[0])}

    def _like_training(self, X: ArrayLike) -> tuple[Samples, Settings]:
        """The samples, checked against those of training, and the settings for a call on them."""
        schema = self._schema
        if schema and schema.is_table(X):
            return schema.encode(X), self._resources
        x = schema.checked(samples(X)) if schema else samples(X)
        if hasattr(X, "columns"):
            validate_data(self, X, reset=False, skip_check_array=True)
        elif x.shape[1] != self.n_features_in_ or hasattr(self, "feature_names_in_"):
            # The check is slow, so it is made only when it has an error or a warning to give.
            validate_data(self, x, reset=False, skip_check_array=True)
        return x, named(self._resources, X)

    def _adopt(self, state: Model | Stream, X: object = None) -> Self:
        """Take on a new state. Fitting does this last, so that a failed fit changes nothing."""
        validate_data(self, X, skip_check_array=True)
        if isinstance(state, Model):  # a loaded model comes with no X to read these from
            self.n_features_in_ = state.n_features
            if names := state.feature_names:
                self.feature_names_in_ = np.array(names, dtype=object)
        self._state: Model | Stream = state
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = bool(self.fill_missing)
        return tags
