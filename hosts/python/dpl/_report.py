"""The plain values that estimators return, and the warning that training gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _old
from ._arrays import Array, Floats


class DPLWarning(UserWarning):
    """A call succeeded, but its result may mislead. The message names the cause and a cure."""


@dataclass(frozen=True, eq=False)
class Report:
    """How training went, and what the model keeps.

    Attributes
    ----------
    energy : ndarray of shape (rounds,)
        The energy, which is the objective that training minimises, after each round.
    change : ndarray of shape (rounds,)
        How far each round moved the dictionaries and codes: |dP| + |dD| + |dA|.
    stop : {"energy", "change", "round_limit", "imported"}
        The rule that ended training.
    gap : float or None
        The certificate of convergence: no dictionaries have an energy below
        ``energy[-1] * (1 - gap)``. None if the model has no certificate.
    warning : str or None
        The most serious of `warnings`.
    codes : int
        The number of codes that each class keeps.
    bits : {64, 32, 16, 8}
        The precision in which the model's numbers are stored.
    landmarks : int
        The number of landmarks, which is 0 for a linear model.
    bytes : int
        The size of the file that `save` writes.
    warnings : tuple of str
        The text of each `DPLWarning` about the model, the most serious first.
    run_length : int or None
        If the rows were found to be in time order, runs of consecutive rows were held out
        together, and this is the length of an average run.
    recalls : dict
        For each label, the fraction of its held-out samples that got it. Empty unless the model
        was tuned, calibrated or given a `recall`.
    """

    energy: Floats
    change: Floats
    stop: str
    gap: float | None
    warning: str | None = None
    codes: int = 0
    bits: int = 0
    landmarks: int = 0
    bytes: int = 0
    warnings: tuple[str, ...] = ()
    run_length: int | None = None
    recalls: Mapping[Any, float] = field(default_factory=dict)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(_old.report(state))


class Decisions(NamedTuple):
    """What `decide` returns.

    Attributes
    ----------
    labels : ndarray of shape (n_samples, k)
        The k best labels of each sample, best first.
    probabilities : ndarray of shape (n_samples, k), or None
        The probability of each of those labels. None unless the model is calibrated.
    familiarity : ndarray of shape (n_samples,), or None
        A p-value that is low for a sample of no known class. None unless the model is calibrated.
    """

    labels: Array
    probabilities: Floats | None
    familiarity: Floats | None
