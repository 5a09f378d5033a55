"""DPLClassifier: training with given settings, at once or in batches."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from . import _labels
from ._arrays import Array, Floats, borrowed, plain, samples
from ._base import UNCALIBRATED, BaseDPL
from ._library import FilePath, check, create, lib, span
from ._model import Model
from ._options import named, options
from ._parameters import documented
from ._statistics import Statistics
from ._stream import Stream

_NO_SAMPLES = "has no samples to hold out for probability=True: call calibrate(X, y) afterwards"


@documented
@dataclass(repr=False, eq=False, kw_only=True)
class DPLClassifier(BaseDPL):
    """Projective dictionary pair learning (Gu, Zhang, Zuo and Feng, NIPS 2014).

    Each class learns a synthesis dictionary D and an analysis dictionary P, and a sample y goes
    to the class with the least |y - D P y|^2. A parameter left at None takes the library's
    default, which `settings_` shows after fitting.

    With ``probability=True``, `fit` also calibrates the model from held-out residuals, which gives
    it `predict_proba` and `familiarity`.
    """

    probability: bool = False

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train on the rows of X. A weight of 2 equals a repeated sample, and 0 an absent one."""
        x, settings = samples(X, at_least=1), named(self.get_params(deep=False), X)
        return self._adopt(Model.fit(lib.dpl_train_weighted, x, y, sample_weight, settings), X)

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Add a batch. The model is solved when next needed, and equals a `fit` on every batch.

        Without `classes`, new classes may come at any time. With it, `classes_` is fixed, and
        results have a place for classes that are yet to come. A later batch that brings another
        class widens `classes_`, with a warning. A rejected batch changes nothing.

        A kernel, ``standardize=True`` and ``bias=True`` are fitted once: on `landmarks` if those
        are samples, and otherwise on the first batch.
        """
        settings, state = self.get_params(deep=False), getattr(self, "_state", None)
        if settings.pop("probability") and not isinstance(state, Stream):
            warnings.warn(f"partial_fit {_NO_SAMPLES}", stacklevel=2)
        if isinstance(state, Stream):
            x = self._like_training(X)[0]
            state.add(x, y, sample_weight, named(settings, X), classes)
            return self
        if state is not None:
            warnings.warn(
                "partial_fit is starting afresh: this model was not made by partial_fit, so it "
                "has no statistics to add to. Give every batch to partial_fit, the first included",
                stacklevel=2,
            )
        batch = samples(X), y, sample_weight, named(settings, X)
        stream = Stream(*batch)
        stream.add(*batch, classes)
        return self._adopt(stream, X)

    def fit_statistics(self, statistics: Statistics) -> Self:
        """Train the model that `fit` would give on all the samples in `statistics`.

        Normalising, bias and kernel come from the statistics. It is an error if a parameter
        contradicts them. Those from `Statistics.like` also supply every parameter left at None.
        """
        if not isinstance(statistics, Statistics):
            raise TypeError(f"expected Statistics, not {type(statistics).__name__}")
        self._refuse_probability("fit_statistics")
        return self._adopt(statistics._train(self.get_params(deep=False)))

    def predict(self, X: ArrayLike) -> Array:
        """The class of each sample: that of its least residual, and of the lowest id in a tie."""
        state = getattr(self, "_state", None)
        if isinstance(state, Stream) and (sole := state.sole_class) is not None:
            return sole.repeat(len(self._like_training(X)[0]))
        return super().predict(X)

    def held_out_residuals(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Each sample's residuals under a model with these parameters, trained without it.

        The columns are the sorted labels of y, and a class's only sample has an infinite residual
        there. A sample that fits another class better than its own may be mislabelled. The
        estimator need not be fitted, and does not change.
        """
        x, (classes, index) = samples(X, at_least=1), _labels.split(y)
        out = np.empty((len(x), len(classes)))
        with options(named(self.get_params(deep=False), X)) as chosen, borrowed(x) as matrix:
            check(lib.dpl_held_out_residuals(matrix, *span(index), chosen, *span(out)))
        return out

    def _refuse_probability(self, caller: str) -> None:
        if self.probability:
            raise ValueError(f"{caller} {_NO_SAMPLES}")

    # A property, so that `hasattr` tells scikit-learn whether there are probabilities.
    @property
    def predict_proba(self) -> Callable[[ArrayLike], Floats]:
        """``predict_proba(X)``: calibrated probabilities. The largest is the predicted class's."""
        state = getattr(self, "_state", None)
        calibrated = isinstance(state, Model) and state.value("temperature")
        if not (self.probability if state is None else calibrated):
            raise AttributeError(f"predict_proba {UNCALIBRATED}")

        def predict_proba(X: ArrayLike) -> Floats:
            return self._apply(Model.probabilities, X)

        return predict_proba

    @property
    def statistics_(self) -> Statistics:
        """What `partial_fit` has seen. The model follows any change to it, such as `drop`."""
        state = getattr(self, "_state", None)
        if not isinstance(state, Stream):
            raise AttributeError("only partial_fit keeps statistics_")
        return state.statistics

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a model that any host of libdpl saved. Its settings become the parameters."""
        loaded = cls()._adopt(Model.load(path))
        loaded.set_params(**loaded.settings_)
        return loaded

    @classmethod
    def from_dictionaries(
        cls, synthesis: ArrayLike, analysis: ArrayLike, classes: ArrayLike, **params: Any
    ) -> Self:
        """A linear classifier from dictionaries that were trained elsewhere.

        They are shaped like `synthesis_` and `analysis_`, in the order of `classes`. Pass
        ``normalize=False`` if samples are not to be scaled to unit length.
        """
        D, P = np.asarray(plain(synthesis, "synthesis")), np.asarray(plain(analysis, "analysis"))
        ascending, index = _labels.split(classes, "classes")
        if D.ndim != 3 or len(D) != len(index) or D.swapaxes(1, 2).shape != P.shape:
            raise ValueError(
                "synthesis, analysis and classes must have shapes (K, p, m), (K, m, p) and (K,), "
                f"not {D.shape}, {P.shape} and {index.shape}"
            )
        labels, legend = _labels.encode(ascending)
        made = cls(**params)
        made._refuse_probability("from_dictionaries")
        with (
            options(made.get_params(deep=False), legend) as chosen,
            borrowed(samples(np.concatenate(D.swapaxes(1, 2)), "synthesis")) as atoms,
            borrowed(samples(np.concatenate(P), "analysis")) as filters,
        ):
            handle = create("model", lib.dpl_import, atoms, filters, *span(labels[index]), chosen)
        return made._adopt(Model(handle))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # Lines through the origin separate scikit-learn's two-dimensional blobs poorly.
        tags.classifier_tags.poor_score = True
        return tags
