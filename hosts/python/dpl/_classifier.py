"""DPLClassifier: training one model, at once or in batches."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _labels
from ._arrays import Array, Floats, borrowed, dense, plain, samples
from ._base import BaseDPL
from ._batch import on_batch
from ._classes import encode
from ._library import CData, FilePath, check, create, lib, span
from ._model import Model
from ._options import named, options
from ._parameters import documented
from ._statistics import Statistics, gallery
from ._stream import Stream, without_landmarks
from ._trained import UNCALIBRATED


@documented
@dataclass(repr=False, eq=False, kw_only=True)
class DPLClassifier(BaseDPL):
    """Projective dictionary pair learning (Gu, Zhang, Zuo and Feng, NIPS 2014).

    Each class learns to reconstruct its own samples. Its analysis dictionary P turns a sample z
    into a short code, and its synthesis dictionary D turns that back. A sample goes to the class
    with the least residual |z - D P z|^2.

    Training chooses those of `standardize`, `bias`, `lam`, `gamma` and `rare_offset` that are left
    at None, from held-out samples. If `tau`, `lam`, `gamma` or the paper's solver is set, it trains
    the paper's model and chooses nothing. `settings_` shows every value after fitting. The model is
    linear unless `kernel` is set: `DPLClassifierCV` tries kernels too.

    With ``probability=True``, training also calibrates the model on held-out samples, which gives
    it `predict_proba` and `familiarity`. Left at None, only a model from a gallery that was started
    from a calibrated model is calibrated.

    `keep_bytes` is the most bytes of samples that `partial_fit` and `dpl.dask` keep, before they
    go on with only a summary of each class. It is 16 MiB, or 256 MiB with `probability` or
    `recall`, which need the samples.
    """

    probability: bool | None = None
    keep_bytes: int | None = None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train on the rows of X. A weight of 2 equals a repeated sample, and 0 an absent one.

        Samples are held out to choose settings, to calibrate and to spend `max_bytes`. Those with
        the same value in `groups`, such as the frames of one clip, are held out together.
        """
        x, settings = self._for_training(X, groups)
        return self._adopt(Model.fit(lib.dpl_train_weighted, x, y, sample_weight, settings), X)

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Add a batch. The model is trained when next needed, on all the batches so far.

        It is the model of `fit` until the samples pass `keep_bytes`. The settings, the scaling and
        any landmarks are then fixed from the samples so far, which should include every class, and
        only a summary of each class is kept. After that, ``probability=True`` gives an uncalibrated
        model and a warning.

        Without `classes`, new classes may come at any time. With it, `classes_` is fixed, results
        have a place for classes that are yet to come, and any other label is refused. A value in
        `groups` means the same in every batch. A rejected batch changes nothing.
        """
        settings, state = self.get_params(deep=False), getattr(self, "_state", None)
        batch = y, sample_weight, groups
        if isinstance(state, Stream):
            x = self._like_training(X)[0]
            state.add(x, *batch, named(settings, X), classes)
            return self
        if state is not None:
            warnings.warn(
                "partial_fit is starting afresh: this model was not made by partial_fit, so it "
                "has no gallery to add to. Give every batch to partial_fit, the first included",
                stacklevel=2,
            )
        return self._adopt(Stream(samples(X), *batch, named(settings, X), classes), X)

    def fit_statistics(self, statistics: Statistics) -> Self:
        """Train the model that `fit` would give on all the samples in a gallery.

        A parameter left at None takes the value that the gallery remembers, if any. A stream keeps
        the scaling and kernel that it has, and it is an error if a parameter contradicts them.
        """
        settings = self.get_params(deep=False)
        if statistics is getattr(self, "statistics_", None):
            settings = without_landmarks(settings)
        return self._adopt(gallery(statistics)._train(settings))

    def predict(self, X: ArrayLike) -> Array:
        """The label of each sample: that of the class which reconstructs it with least error.

        A tie goes to the class that is lowest in `ids_`.
        """
        state = getattr(self, "_state", None)
        if isinstance(state, Stream) and (sole := state.sole_class) is not None:
            return sole.repeat(self._like_training(X)[0].shape[0])
        return super().predict(X)

    def held_out_residuals(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None
    ) -> Floats:
        """Each sample's residuals under a model with these parameters, trained without it.

        The columns are the sorted labels of y, and a class's only sample has an infinite residual
        there. A sample that fits another class better than its own may be mislabelled. The
        estimator need not be fitted, and does not change. Samples with the same value in `groups`
        are held out together.
        """
        x, settings = self._for_training(X, groups)
        out = np.empty((x.shape[0], len(_labels.split(y)[0])))

        def call(matrix: CData, labels: CData, count: int, *rest: CData) -> None:
            check(lib.dpl_held_out_residuals(matrix, labels, count, rest[-1], *span(out)))

        on_batch(call, x, y, None, settings)
        return out

    # These two are properties, so that `hasattr` tells scikit-learn whether there are
    # probabilities. They return bound methods, which can be pickled.
    @property
    def predict_proba(self) -> Callable[[ArrayLike], Floats]:
        """``predict_proba(X)``: the probability of each class, if the model is calibrated."""
        self._require_calibration("predict_proba")
        return super().predict_proba

    @property
    def predict_log_proba(self) -> Callable[[ArrayLike], Floats]:
        """``predict_log_proba(X)``: the natural logarithm of `predict_proba`."""
        self._require_calibration("predict_log_proba")
        return super().predict_log_proba

    def _require_calibration(self, method: str) -> None:
        state = getattr(self, "_state", None)
        if not (self.probability if state is None else state.has_probabilities):
            raise AttributeError(f"{method} {UNCALIBRATED}")

    @property
    def statistics_(self) -> Statistics:
        """The gallery of `partial_fit`. The model follows any change to it, such as `drop`."""
        state = getattr(self, "_state", None)
        if not isinstance(state, Stream):
            raise AttributeError("only partial_fit keeps statistics_")
        return state.statistics

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a model that any host of libdpl saved. Its settings become the parameters."""
        model = Model.load(path)
        if model.n_classes == 1:
            raise ValueError(f"{path} holds a model of one class: use DPLDetector.load")
        loaded = cls()._adopt(model)
        loaded.set_params(**loaded.settings_)
        if loaded.boost_rare and not loaded.rare_offset:
            loaded.rare_offset = None  # a fixed 0 would keep the next fit from helping rare classes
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
        made = cls(**params)
        if made.probability:
            raise ValueError(
                "from_dictionaries has no samples to hold out for probability=True: call "
                "calibrate(X, y) afterwards"
            )
        with (
            options(made.get_params(deep=False)) as chosen,
            borrowed(dense(np.concatenate(D.swapaxes(1, 2)), "synthesis")) as atoms,
            borrowed(dense(np.concatenate(P), "analysis")) as filters,
        ):
            labels = span(encode(chosen, ascending)[index])
            handle = create("model", lib.dpl_import, atoms, filters, *labels, chosen)
        return made._adopt(Model(handle))
