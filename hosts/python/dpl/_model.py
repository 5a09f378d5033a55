"""A trained model's handle, and everything that can be read from it."""

import math
import warnings
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, Floats, borrowed
from ._batch import on_batch
from ._classes import Classes
from ._library import (
    NAMES,
    CData,
    FilePath,
    c_path,
    check,
    create,
    ffi,
    from_bytes,
    key,
    lib,
    span,
    text,
    texts,
    to_bytes,
)
from ._options import COUNTS, FLAGS, Settings, options
from ._report import DPLWarning, Report

__all__ = ["DPLWarning", "Model", "Report", "parameter"]  # pickles name Report here


class Model:
    """Owns a dpl_model. It is immutable, and pickles as the bytes of its file.

    `declared` are classes that results have a place for, whether or not they had samples.
    """

    forgot = False  # whether samples were taken out of the statistics that it was trained from

    def __init__(self, handle: CData, declared: Array | None = None) -> None:
        self._handle, self._declared = handle, declared
        shape = ffi.new("size_t[3]")
        check(lib.dpl_model_shape(handle, shape, shape + 1, shape + 2))
        self.n_features, self.n_classes, self.n_atoms = shape
        self.classes = Classes(
            handle, self.n_classes, lib.dpl_model_labels, lib.dpl_model_legend, declared
        )

    @classmethod
    def trained(cls, handle: CData, declared: Array | None = None) -> Self:
        """Owns a model that was just trained, and gives its warning."""
        model = cls(handle, declared)
        if warning := model.report().warning:
            warnings.warn(warning, DPLWarning, stacklevel=4)
        return model

    @classmethod
    def fit(cls, call: Callable[..., int], *batch: Any) -> Self:
        """Trains by `call`, on the arguments of `on_batch`."""
        return cls.trained(on_batch(partial(create, "model", call), *batch))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        return cls(create("model", lib.dpl_load, c_path(path)))

    def save(self, path: FilePath) -> None:
        check(lib.dpl_save(self._handle, c_path(path)))

    def __getstate__(self) -> tuple[bytearray, Array | None]:
        return to_bytes(lib.dpl_save_buffer, self._handle), self._declared

    def __setstate__(self, state: tuple[bytearray, Array | None] | bytearray) -> None:
        data, declared = state if isinstance(state, tuple) else (state, None)
        Model.__init__(self, from_bytes("model", lib.dpl_load_buffer, data), declared)

    def predict(self, x: Array, settings: Settings) -> Array:
        labels = self._apply(lib.dpl_predict, x, settings, np.empty(len(x), np.int64))
        return self.classes.of(labels)

    def residuals(self, x: Array, settings: Settings) -> Floats:
        out = self._apply(lib.dpl_residuals, x, settings, np.empty((len(x), self.n_classes)))
        return self.classes.arrange(out, axis=1, unseen=np.inf)

    def probabilities(self, x: Array, settings: Settings) -> Floats:
        out = self._apply(lib.dpl_probabilities, x, settings, np.empty((len(x), self.n_classes)))
        return self.classes.arrange(out, axis=1)

    def familiarity(self, x: Array, settings: Settings) -> Floats:
        return self._apply(lib.dpl_familiarity, x, settings, np.empty(len(x)))

    def top(self, x: Array, settings: Settings, k: int) -> tuple[Array, Floats]:
        if not 1 <= k <= self.n_classes:
            raise ValueError(f"k is {k}, but must be from 1 to the {self.n_classes} classes")
        labels, residuals = np.empty((len(x), k), np.int64), np.empty((len(x), k))
        with options(settings) as chosen, borrowed(x) as matrix:
            outputs = span(labels)[0], *span(residuals)
            check(lib.dpl_predict_top(self._handle, matrix, chosen, k, *outputs))
        return self.classes.of(labels), residuals

    def calibrated(self, x: Array, settings: Settings, y: ArrayLike) -> Self:
        labels = span(self.classes.ids_for(y, "y has labels that are not classes of the model: {}"))
        with options(settings) as chosen, borrowed(x) as matrix:
            made = create("model", lib.dpl_calibrate, self._handle, matrix, *labels, chosen)
        return type(self)(made, self._declared)

    def reconstruct(self, x: Array, settings: Settings, label: Any) -> Floats:
        (own,), out = self.classes.ids_for([label]), np.empty(x.shape)
        with options(settings) as chosen, borrowed(x) as matrix:
            check(lib.dpl_reconstruct(self._handle, matrix, own, chosen, *span(out)))
        return out

    def compact(self) -> Self:
        return type(self)(create("model", lib.dpl_compact, self._handle), self._declared)

    def codes(self, x: Array, settings: Settings) -> Floats:
        out = np.empty((len(x), self.n_classes, self.n_atoms))
        return self.classes.arrange(self._apply(lib.dpl_codes, x, settings, out), axis=1)

    def _apply(self, call: Callable[..., int], x: Array, settings: Settings, out: Array) -> Array:
        with options(settings) as chosen, borrowed(x) as matrix:
            check(call(self._handle, matrix, chosen, *span(out)))
        return out

    @property
    def feature_names(self) -> list[str] | None:
        return texts(lib.dpl_model_feature_name, self._handle, self.n_features)

    @cached_property
    def synthesis(self) -> Floats:
        return self._dictionaries(lib.dpl_model_synthesis, self.n_atoms, self._dimension)

    @cached_property
    def analysis(self) -> Floats:
        return self._dictionaries(lib.dpl_model_analysis, self._dimension, self.n_atoms)

    @property
    def _dimension(self) -> int:
        return int(self.n_features + (self.value("bias") != 0))

    def _dictionaries(self, read: Callable[..., int], columns: int, rows: int) -> Floats:
        out = np.empty((self.n_classes, columns, rows))
        try:
            for k, matrix in enumerate(out):
                check(read(self._handle, k, *span(matrix)))
        except NotImplementedError as error:
            raise AttributeError(str(error)) from None  # so that `hasattr` works
        out = self.classes.arrange(out)
        out.flags.writeable = False  # writing to this copy would not change the model
        return out.transpose(0, 2, 1)

    def report(self) -> Report:
        energy, change = np.empty((2, int(self.value("rounds"))))
        check(lib.dpl_model_history(self._handle, span(energy)[0], *span(change)))
        warning = ffi.new("const char **")
        check(lib.dpl_model_warning(self._handle, warning))
        return Report(
            energy, change, self.value("stop"), self.value("gap"), text(warning[0]) or None
        )

    def value(self, name: str) -> Any:
        out = ffi.new("double *")
        check(lib.dpl_model_value(self._handle, key(name), out))
        return parameter(name, out[0])

    def scores(self, name: str) -> Floats:
        out = np.empty(int(self.value("candidates")))
        check(lib.dpl_model_scores(self._handle, key(name), *span(out)))
        return out


def parameter(name: str, number: float) -> Any:
    """A number from the library as an estimator takes it, or None where it does not apply."""
    if math.isnan(number) or (number == 0 and name in ("atoms", "landmarks")):
        return None
    if name in NAMES:
        return next(word for word, code in NAMES[name].items() if code == number)
    if name in FLAGS or (name == "bias" and number in (0, lib.DPL_BIAS_AUTO)):
        return bool(number)
    return int(number) if name in COUNTS else float(number)
