"""How good a model's probabilities are on test data."""

from typing import Any

import numpy as np
from sklearn.metrics import log_loss

from .datasets import Split

BINS = 15


def calibration(model: Any, data: Split) -> tuple[float, float]:
    """The log-loss, and the expected calibration error over equal bins of confidence."""
    probabilities = model.predict_proba(data.test_x)
    confidence = probabilities.max(axis=1)
    right = model.classes_[probabilities.argmax(axis=1)] == data.test_y
    excess, _ = np.histogram(confidence, BINS, range=(0, 1), weights=confidence - right)
    loss = log_loss(data.test_y, probabilities, labels=model.classes_)
    return float(loss), float(np.abs(excess).sum() / len(right))
