"""What a graph gives: its outputs in order, and the decisions that they are made of."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from .._arrays import Array
from .._model import Model, ranked
from .familiarity import familiarity
from .features import filled, scaled
from .graph import Value
from .residuals import residuals
from .stored import Stored


@dataclass(frozen=True)
class Outputs:
    """The outputs for a model. The last three fields are skl2onnx's options of those names."""

    model: Model
    threshold: float | None = None  # a detector's `offset_`
    one_score: bool = False  # whether two classes' scores are only the second's column
    nocl: bool = False
    output_class_labels: bool = False
    raw_scores: bool = False

    @property
    def labels(self) -> Array:
        """The values that "label" takes."""
        if self.threshold is not None:
            return np.array([-1, 1], np.int64)
        ascending = self.model.classes.ascending
        return np.arange(len(ascending), dtype=np.int64) if self.nocl else ascending

    def types(self, real: type) -> dict[str, tuple[Any, ...]]:
        """For each output, its type and then its shape, in which "n" is the number of samples.

        As for any converted classifier, the second output is largest for the predicted class.
        """
        labels, count = self.labels, len(self.model.classes.ascending)
        found: dict[str, tuple[Any, ...]] = {"label": (labels.dtype, "n")}
        second = "probabilities" if self._has_probabilities else "scores"
        found[second] = real, "n", 1 if self.one_score and second == "scores" else count
        if self.output_class_labels:
            found["class_labels"] = labels.dtype, len(labels)
        found["residuals"] = real, "n", count
        if self.model.has_familiarity:
            found["familiarity"] = real, "n"
        return found

    @property
    def _has_probabilities(self) -> bool:
        return self.model.has_probabilities and not self.raw_scores and self.threshold is None

    def values(self, x: Value, stored: Stored) -> dict[str, Value]:
        """The value of each output, for the samples x."""
        graph, complete = x.graph, filled(x, stored)
        r = residuals(scaled(complete, stored), stored)
        # A graph cannot refuse a sample as the library does. This is NaN for a sample with NaN or
        # infinity, or whose squares overflow, and otherwise 0. Every output depends on it.
        fault = (complete * 0.0).sum() + r.yy * 0.0
        found = {"residuals": self._arranged(r.values, np.inf) + fault}
        if self.model.has_familiarity:
            familiar = familiarity(x, r, stored) + fault
            found["familiarity"] = familiar.op("Reshape", [-1])
        if self.output_class_labels:
            found["class_labels"] = graph.verbatim(self.labels)

        if self.threshold is not None:
            found["scores"] = ranked(familiar, r.values, self.model) - self.threshold
            labels, best = self.labels, familiar.op("Greater", self.threshold)
        else:
            # The columns are in the library's order, so a tie goes to the same class.
            labels, best = self.labels[self.model.classes.places], r.explained.op("ArgMax", axis=1)
            if self._has_probabilities:
                found["probabilities"] = self._arranged(self._softmax(r.explained), 0) + fault
            elif len(self.labels) == 2:  # `decision_function`, beside its negative
                pair = self._arranged(r.explained, np.finfo(np.float32).min)
                signs = np.array([[1.0, -1.0], [-1.0, 1.0]])[:, int(self.one_score) :]
                found["scores"] = pair @ signs + fault
            else:
                found["scores"] = self._arranged(0.0 - r.values, np.finfo(np.float32).min) + fault
        place = fault.op("Equal", 0.0).op("Where", best.cast(graph.real), float(len(labels)))
        table = graph.verbatim(np.concatenate([labels, _no_label(self.labels)]))
        return found | {"label": table.op("Gather", place.op("Reshape", [-1]).cast(np.int64))}

    def _softmax(self, explained: Value) -> Value:
        """The probabilities (35). OpenCV's own Softmax fails unless it can infer the shape."""
        temperature = float(self.model.value("temperature"))
        powers = ((explained - explained.max()) / temperature).op("Exp")
        return powers / powers.sum()

    def _arranged(self, columns: Value, unseen: Any) -> Value:
        """The columns in the order of `classes_`, with `unseen` for a class without samples."""
        count = self.model.n_classes
        order = self.model.classes.arrange(np.arange(count), unseen=count).astype(np.int64)
        if np.array_equal(order, np.arange(count)):
            return columns
        return columns.op("Pad", [0, 0, 0, 1], float(unseen)).op("Gather", order, axis=1)


def _no_label(labels: Array) -> Array:
    """The label for a sample that has no answer: one value that is plainly no class.

    Booleans have none to spare. The index is then past the end, and the runtime raises an error.
    """
    kind, taken = labels.dtype.kind, set(labels.tolist())
    if kind == "f":
        return np.array([np.nan], labels.dtype)
    if kind == "U":
        return np.array(
            [next(text for n in range(len(taken) + 1) if (text := "?" * n) not in taken)]
        )
    if kind == "b":
        return labels[:0]
    ends = np.iinfo(labels.dtype)
    inwards = range(ends.min, ends.max + 1) if kind == "i" else range(ends.max, -1, -1)
    return np.array([*islice((value for value in inwards if value not in taken), 1)], labels.dtype)
