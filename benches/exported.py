"""Models from `to_onnx`, run by ONNX Runtime on the test samples in single precision. Every model
is calibrated.
"""

from typing import Any

import numpy as np
import onnx
import onnxruntime

import dpl

from . import datasets
from .run import Run
from .tables import header, row, size

RBF = {"kernel": "rbf", "landmarks": 1000}
# For each set, the settings of its models.
CASES: dict[str, list[dict[str, Any]]] = {
    "yaleb": [{}, {"max_bytes": 350_000}, {**RBF, "max_bytes": 2_000_000}],
    "ar": [{"max_bytes": 500_000}],
    "isolet": [{"max_bytes": 300_000, "standardize": True}, {**RBF, "rank": 8}],
    "banking": [{"max_bytes": 500_000}, {**RBF, "max_bytes": 2_000_000}],
}


def measure(run: Run) -> None:
    header("Data", "Settings", "Bits", "Its file", "In ONNX", "Same label", "Probabilities within")
    for stem, models in CASES.items():
        data = (datasets.intents if stem == "banking" else datasets.mat)(run, stem)
        x = data.test_x.astype(np.float32)
        for settings in models:
            model = dpl.DPLClassifier(**settings, probability=True).fit(data.x, data.y)
            exported, report = model.to_onnx(), model.report_
            onnx.checker.check_model(exported, full_check=True)
            session = onnxruntime.InferenceSession(exported.SerializeToString())
            labels, probabilities = session.run(["label", "probabilities"], {"X": x})
            row(
                data.name,
                ", ".join(f"{name} {value}" for name, value in settings.items()) or "defaults",
                report.bits,
                size(report.bytes),
                size(exported.ByteSize()),
                f"{np.sum(labels == model.predict(x))} of {len(x)}",
                f"{np.abs(probabilities - model.predict_proba(x)).max():.0e}",
            )
