"""What training says of itself."""

from dataclasses import dataclass

from ._arrays import Floats


class DPLWarning(UserWarning):
    """Training ended without an error, but the model is of little use."""


@dataclass(frozen=True, eq=False)
class Report:
    """How training went.

    Attributes
    ----------
    energy : ndarray of shape (rounds,)
        The energy after each round.
    change : ndarray of shape (rounds,)
        Each round's |dP| + |dD| + |dA|.
    stop : {"energy", "change", "round_limit", "imported"}
        The rule that ended training.
    gap : float or None
        No dictionaries have an energy below ``energy[-1] * (1 - gap)``. None if there is no
        certificate.
    warning : str or None
        If the model cannot tell its own training classes apart, the likely cure.
    """

    energy: Floats
    change: Floats
    stop: str
    gap: float | None
    warning: str | None = None
