"""Models from `to_onnx`, run by ONNX Runtime on the test samples. Every model is calibrated."""

from typing import Any

import numpy as np
import onnx
import onnxruntime

import dpl

from . import datasets
from .run import Run
from .tables import header, row, size

RBF = {"kernel": "rbf", "landmarks": 1000}
PANEL: dict[str, dict[str, Any]] = {"Defaults": {}, "RBF": RBF}
# For each set, the settings of its models.
CASES: dict[str, list[dict[str, Any]]] = {
    "yaleb": [{}, {"max_bytes": 350_000}, {**RBF, "max_bytes": 2_000_000}],
    "ar": [{"max_bytes": 500_000}],
    "isolet": [{"max_bytes": 300_000, "standardize": True}, {**RBF, "rank": 8}],
    "banking": [{"max_bytes": 500_000}, {**RBF, "max_bytes": 2_000_000}],
}


def compare(model: Any, x: Any) -> tuple[int, int, int, float]:
    """The graph's bytes and precision, its right labels, and its probabilities' error."""
    exported = model.to_onnx()
    onnx.checker.check_model(exported, full_check=True)
    double = onnx.TensorProto.DOUBLE
    bits = 64 if any(own.data_type == double for own in exported.graph.initializer) else 32
    given = (
        np.float64 if exported.graph.input[0].type.tensor_type.elem_type == double else np.float32
    )
    session = onnxruntime.InferenceSession(exported.SerializeToString())
    labels, probabilities = session.run(["label", "probabilities"], {"X": x.astype(given)})
    error = np.abs(probabilities - model.predict_proba(x)).max()
    return exported.ByteSize(), bits, int(np.sum(labels == model.predict(x))), float(error)


def measure(run: Run) -> None:
    header(
        *("Data", "Settings", "Bits", "Its file", "In ONNX", "Computes in"),
        *("Same label", "Probabilities within"),
    )
    for stem, models in CASES.items():
        data = (datasets.intents if stem == "banking" else datasets.mat)(run, stem)
        for settings in models:
            model = dpl.DPLClassifier(**settings, probability=True).fit(data.x, data.y)
            length, bits, same, error = compare(model, data.test_x)
            row(
                data.name,
                ", ".join(f"{name} {value}" for name, value in settings.items()) or "defaults",
                model.report_.bits,
                size(model.report_.bytes),
                size(length),
                f"float{bits}",
                f"{same} of {len(data.test_x)}",
                f"{error:.0e}",
            )

    header("On the panel", "Graphs in float32", "Same label", "On the worst set")
    for name, settings in PANEL.items():
        results = []
        for data in datasets.panel(run):
            model = dpl.DPLClassifier(**settings, probability=True).fit(data.x, data.y)
            results.append((*compare(model, data.test_x)[1:3], len(data.test_x)))
        precisions, agreed, counts = np.array(results).T
        row(
            name,
            f"{np.sum(precisions == 32)} of {len(results)}",
            f"{agreed.sum()} of {counts.sum()}",
            f"{np.min(agreed / counts):.2%}",
        )
