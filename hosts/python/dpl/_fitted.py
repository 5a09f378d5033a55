"""The fitted state of both estimators: adopting it, pickling it, and the attributes it gives."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _labels
from ._arrays import Array, Floats, Samples, samples
from ._library import has_key
from ._model import Model
from ._options import Settings, named
from ._parameters import Parameters
from ._report import Report
from ._stream import Stream, counted


class Fitted(Parameters):
    """Holds `_state`: a trained `Model`, or the `Stream` of `partial_fit`."""

    @property
    def classes_(self) -> Array:
        """The labels, sorted. Every result has its classes in this order."""
        check_is_fitted(self)
        return self._state.classes.ascending

    @property
    def ids_(self) -> dict[Any, int]:
        """For each label, the int64 that its class has in C and in files. It never changes."""
        check_is_fitted(self)
        return dict(self._state.classes.ids)

    @property
    def synthesis_(self) -> Floats:
        """The synthesis dictionaries D: (n_classes, n_features, atoms). A bias adds a feature."""
        return self._model.synthesis

    @property
    def analysis_(self) -> Floats:
        """The analysis dictionaries P: (n_classes, atoms, n_features). A bias adds a feature."""
        return self._model.analysis

    @property
    def report_(self) -> Report:
        """How training converged, and the codes, precision, landmarks and bytes that were kept."""
        return self._model.report()

    @property
    def settings_(self) -> dict[str, Any]:
        """The parameters, with all that the library chose. They train the same model again."""
        names = (field.name for field in fields(Parameters))
        return {name: self._model.value(name) for name in names if has_key(name)}

    @property
    def _model(self) -> Model:
        if not self.__sklearn_is_fitted__():  # asked first because scikit-learn's check is slow
            check_is_fitted(self)
        return self._state.model if isinstance(self._state, Stream) else self._state

    @property
    def _resources(self) -> Settings:
        """The parameters that apply to every call, and not only to training."""
        return {"threads": self.threads, "memory_limit": self.memory_limit}

    def _for_training(self, X: ArrayLike, groups: ArrayLike | None) -> tuple[Samples, Settings]:
        """The checked samples, and the settings for training on them."""
        x, settings = samples(X, at_least=1), named(self.get_params(deep=False), X)
        return x, {**settings, "groups": _labels.groups(groups, x.shape[0])}

    def _like_training(self, X: ArrayLike) -> tuple[Samples, Settings]:
        """The samples, checked against those of training, and the settings for a call on them."""
        x = samples(X)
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

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = super().__getstate__()
        # If `landmarks` was given as samples, it may hold some that the gallery has forgotten.
        return counted(state) if "_state" in state and self._state.forgot else state

    def __dir__(self) -> Iterable[str]:
        # scikit-learn and notebooks read every attribute that is listed. After `partial_fit` that
        # must not start training, so the attributes that would are hidden until it has happened.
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
