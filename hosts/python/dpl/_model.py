"""A trained model applied to samples: the calls to C, with results in the user's class order."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, Floats, Integers, Samples, borrowed
from ._handle import ModelHandle
from ._library import check, create, lib, span
from ._options import Settings, options, set_recall
from ._report import Decisions, Report
from ._sparse import counted_from, dense_blocks, on_whole

__all__ = ["Model", "Report"]  # old pickles look for Report in this module

_Values = TypeVar("_Values", bound=Any)


def ranked(familiarity: _Values, residual: _Values, model: ModelHandle) -> _Values:
    """A detector's scores. Familiarity rises in steps, so samples with the same one are lowered
    by up to half a step, in order of their residuals. The values are arrays, or those of a graph.
    """
    step = 1 / (model.value("calibration_samples") + 1)
    scores: _Values = familiarity - residual / (residual + 1.0) * (step / 2)
    return scores


class Model(ModelHandle):
    """A model that classifies. Its methods take checked samples, and settings such as `threads`."""

    def predict(self, x: Samples, settings: Settings) -> Array:
        labels = np.empty(x.shape[0], np.int64)
        return self.classes.of(self._fill(lib.dpl_predict, x, settings, labels))

    def residuals(self, x: Samples, settings: Settings) -> Floats:
        out = self._fill(lib.dpl_residuals, x, settings, np.empty((x.shape[0], self.n_classes)))
        return self.classes.arrange(out, axis=1, unseen=np.inf)

    def probabilities(self, x: Samples, settings: Settings) -> Floats:
        out = self._fill(lib.dpl_probabilities, x, settings, np.empty((x.shape[0], self.n_classes)))
        return self.classes.arrange(out, axis=1)

    def familiarity(self, x: Samples, settings: Settings) -> Floats:
        return self._fill(lib.dpl_familiarity, x, settings, np.empty(x.shape[0]))

    def codes(self, x: Samples, settings: Settings) -> Floats:
        out = np.empty((x.shape[0], self.n_classes, self.n_atoms))
        return self.classes.arrange(self._fill(lib.dpl_codes, x, settings, out), axis=1)

    def reconstruct(self, x: Samples, settings: Settings, label: Any) -> Floats:
        (own,) = self.classes.ids_for([label])

        def call(model: object, matrix: object, *rest: object) -> int:
            return int(lib.dpl_reconstruct(model, matrix, own, *rest))

        return self._fill(call, x, settings, np.empty(x.shape))

    def top(self, x: Samples, settings: Settings, k: int) -> tuple[Array, Floats]:
        labels = self._room_for_top(x, k)
        residuals = np.empty(labels.shape)

        def outputs(rows: slice) -> tuple[object, ...]:
            return k, span(labels[rows])[0], *span(residuals[rows])

        self._each_block(lib.dpl_predict_top, x, settings, outputs)
        return self.classes.of(labels), residuals

    def decide(self, x: Samples, settings: Settings, k: int) -> Decisions:
        labels = self._room_for_top(x, k)
        probabilities = np.empty(labels.shape) if self.has_probabilities else None
        familiarity = np.empty(len(labels)) if self.has_familiarity else None

        def outputs(rows: slice) -> tuple[object, ...]:
            p, f = (None if out is None else out[rows] for out in (probabilities, familiarity))
            return k, span(labels[rows])[0], span(p)[0], labels[rows].size, *span(f)

        self._each_block(lib.dpl_decide, x, settings, outputs)
        return Decisions(self.classes.of(labels), probabilities, familiarity)

    def calibrated(self, x: Samples, settings: Settings, y: ArrayLike | None) -> Self:
        refusal = "y has labels that are not classes of the model: {}"
        labels = span(None if y is None else self.classes.ids_for(y, refusal))
        with options(settings) as chosen:
            set_recall(chosen, settings, self.classes.ids)
            made = on_whole(
                lambda m: create("model", lib.dpl_calibrate, self._handle, m, *labels, chosen),
                x,
                settings.get("memory_limit"),
            )
        return self.trained(made, self._declared)

    def _room_for_top(self, x: Samples, k: int) -> Integers:
        if not 1 <= k <= self.n_classes:
            raise ValueError(f"k is {k}, but must be from 1 to the {self.n_classes} classes")
        return np.empty((x.shape[0], k), np.int64)

    def _fill(self, call: Callable[..., int], x: Samples, settings: Settings, out: Array) -> Array:
        """`_each_block` for the calls that have one output, whose first axis is the samples."""
        self._each_block(call, x, settings, lambda rows: span(out[rows]))
        return out

    def _each_block(
        self,
        call: Callable[..., int],
        x: Samples,
        settings: Settings,
        outputs: Callable[[slice], tuple[object, ...]],
    ) -> None:
        """`call(model, block, options, *outputs(rows))` for each dense block of rows of x."""
        with options(settings) as chosen:
            for rows, block in dense_blocks(x, settings.get("memory_limit")):
                with borrowed(block) as matrix, counted_from(rows):
                    check(call(self._handle, matrix, chosen, *outputs(rows)))
