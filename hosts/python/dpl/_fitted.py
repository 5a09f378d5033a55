"""The attributes of a fitted classifier, and how one is pickled."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from sklearn.utils.validation import check_is_fitted

from ._arrays import Array, Floats
from ._parameters import Parameters
from ._stream import Stream, counted
from ._trained import Trained


class Fitted(Parameters, Trained):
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

    def _settings(self) -> list[str]:
        return [field.name for field in fields(Parameters)]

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
