"""Projective dictionary pair learning, as scikit-learn estimators over libdpl."""

from ._classifier import DPLClassifier
from ._detector import DPLDetector
from ._library import VERSION
from ._report import Decisions, DPLWarning, Report
from ._search import DPLClassifierCV
from ._statistics import Statistics

__version__ = VERSION
__all__ = [
    "DPLClassifier",
    "DPLClassifierCV",
    "DPLDetector",
    "DPLWarning",
    "Decisions",
    "Report",
    "Statistics",
]
