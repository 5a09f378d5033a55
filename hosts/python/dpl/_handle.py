"""The owner of a dpl_model: making, storing and inspecting it. `Model` adds classifying."""

import math
import warnings
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from . import _old
from ._arrays import Array, Floats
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
    file_size,
    from_bytes,
    key,
    lib,
    span,
    text_of,
    texts,
    to_bytes,
)
from ._options import COUNTS, FLAGS, Settings, options
from ._report import DPLWarning, Report
from ._schema import Schema

# The settings for which the library reports 0 when they were not given.
_OPTIONAL = ("atoms", "landmarks", "rank", "max_bytes")


class ModelHandle:
    """Owns a dpl_model. It is immutable, and pickles as the bytes of its file.

    `declared` are the classes that `partial_fit` was told to expect. Results have a column for
    each of them, even if the model has not seen it.
    """

    forgot = False  # whether samples were removed from the gallery that it was trained from

    def __init__(self, handle: CData, declared: Array | None = None) -> None:
        self._handle, self._declared = handle, declared
        shape = ffi.new("size_t[3]")
        check(lib.dpl_model_shape(handle, shape, shape + 1, shape + 2))
        self.n_features, self.n_classes, self.n_atoms = shape
        getters = lib.dpl_model_labels, lib.dpl_model_label_values
        self.classes = Classes(handle, self.n_classes, *getters, declared)
        self.has_probabilities = bool(self.value("temperature"))
        self.has_familiarity = bool(self.value("calibration_samples"))  # the first release had none

    @classmethod
    def trained(cls, handle: CData, declared: Array | None = None) -> Self:
        """Own a model that was just trained or calibrated, and issue each of its warnings."""
        model = cls(handle, declared)
        for warning in model.warnings:
            warnings.warn(warning, DPLWarning, stacklevel=4)
        return model

    @classmethod
    def fit(cls, call: Callable[..., int], *batch: Any) -> Self:
        """Train with the C function `call`. The other arguments are those of `on_batch`."""
        return cls.trained(on_batch(partial(create, "model", call), *batch))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        with options({}) as chosen:  # so that Ctrl-C works
            return cls(create("model", lib.dpl_load_with, c_path(path), chosen))

    def save(self, path: FilePath) -> None:
        with options({}) as chosen:
            check(lib.dpl_save_with(self._handle, c_path(path), chosen))

    def to_bytes(self) -> bytearray:
        return to_bytes(lib.dpl_save_buffer, self._handle)

    def __getstate__(self) -> tuple[bytearray, Array | None]:
        return self.to_bytes(), self._declared

    def __setstate__(self, state: tuple[bytearray, Array | None]) -> None:
        data, declared = _old.model(state)
        ModelHandle.__init__(self, from_bytes("model", lib.dpl_load_buffer, data), declared)

    def compact(self, settings: Settings) -> Self:
        with options(settings) as chosen:
            made = create("model", lib.dpl_compact_with, self._handle, chosen)
        return type(self)(made, self._declared)

    @property
    def feature_names(self) -> list[str] | None:
        return texts(lib.dpl_model_feature_name, self._handle, self.n_features)

    @cached_property
    def schema(self) -> Schema | None:
        return Schema.of(lib.dpl_model_metadata, self._handle, self.n_features, self.feature_names)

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

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(text_of(lib.dpl_model_warning, self._handle).splitlines())

    def report(self) -> Report:
        energy, change = np.empty((2, int(self.value("rounds"))))
        check(lib.dpl_model_history(self._handle, span(energy)[0], *span(change)))
        return Report(
            energy,
            change,
            self.value("stop"),
            self.value("gap"),
            next(iter(self.warnings), None),
            codes=self.n_atoms,
            bits=int(self.value("bits")),
            landmarks=self.value("landmarks") or 0,
            bytes=file_size(lib.dpl_save_buffer, self._handle),
            warnings=self.warnings,
            run_length=int(self.value("run_length")) or None,
            recalls=self._recalls(),
        )

    def _recalls(self) -> dict[Any, float]:
        out = np.empty(self.n_classes)
        check(lib.dpl_model_scores(self._handle, key("class_recalls"), *span(out)))
        found = self.classes.ascending.tolist(), self.classes.arrange(out, unseen=np.nan).tolist()
        return {label: own for label, own in zip(*found, strict=True) if not math.isnan(own)}

    def value(self, name: str) -> Any:
        """One setting or figure of the model, by the name of its DPL_KEY_ constant."""
        out = ffi.new("double *")
        check(lib.dpl_model_value(self._handle, key(name), out))
        if name == "recall" and not math.isnan(out[0]):
            place = self.classes.places[int(self.value("recall_class"))]
            return {self.classes.ascending[place].item(): out[0]}
        return parameter(name, out[0])

    def scores(self, name: str, fold: int = 0) -> Floats:
        """One column of a tuned model's table of scores. Only "fold_accuracy" takes a fold."""
        out = np.empty(int(self.value("candidates")))
        check(lib.dpl_model_scores(self._handle, key(name) + fold, *span(out)))
        return out


def parameter(name: str, number: float) -> Any:
    """A number from the library in the type that estimators take. None if it does not apply."""
    if math.isnan(number) or (number == 0 and name in _OPTIONAL):
        return None
    if name in NAMES:
        return next(word for word, code in NAMES[name].items() if code == number)
    if name in FLAGS or (name == "bias" and number in (0, lib.DPL_BIAS_AUTO)):
        return bool(number)
    return int(number) if name in COUNTS else float(number)
