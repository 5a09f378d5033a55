"""Markdown tables, printed a row at a time."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from .run import Run

Format = Callable[[float], str]
RELATIONS = {"≥": operator.ge, ">": operator.gt, "≤": operator.le, "<": operator.lt}


class Target(NamedTuple):
    relation: str
    bound: float


def digits(value: float) -> str:
    """Three significant digits, with no exponent for large values."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def seconds(value: float) -> str:
    scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
    return f"{digits(value * scale)} {unit}"


def size(value: float) -> str:
    scale, unit = (1e6, "MB") if value >= 1e6 else (1e3, "kB") if value >= 1e3 else (1, "B")
    return f"{digits(value / scale)} {unit}"


def rate(value: float) -> str:
    return f"{digits(value / 1e9)} GFLOP/s"


def percent(value: float) -> str:
    return f"{value:.2%}"


def points(value: float) -> str:
    return f"{100 * value:+.2f} points"


def times(value: float) -> str:
    return f"{digits(value)}×"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|" + "---|" * len(names), flush=True)


class Scoreboard:
    """Our figures beside their references. A target applies to the comparison, if there is one."""

    def __init__(self, run: Run) -> None:
        self.quick = run.quick
        header("Figure", "libdpl", "Reference", "Comparison", "Target", "Result")

    def figure(self, name: str, ours: float, show: Format, target: Target | None = None) -> None:
        row(name, show(ours), "", "", *self._judge(ours, show, target))

    def ratio(
        self,
        name: str,
        ours: float,
        reference: tuple[str, float],
        show: Format,
        target: Target | None = None,
    ) -> None:
        """Ours as a multiple of the reference."""
        self._compare(name, ours, reference, show, ours / reference[1], times, target)

    def speedup(
        self, name: str, ours: float, reference: tuple[str, float], target: Target | None = None
    ) -> None:
        """The reference's time as a multiple of ours."""
        factor = reference[1] / ours
        self._compare(name, ours, reference, seconds, factor, _as_fast, target)

    def margin(
        self, name: str, ours: float, reference: tuple[str, float], target: Target | None = None
    ) -> None:
        """Our accuracy less the reference's."""
        self._compare(name, ours, reference, percent, ours - reference[1], points, target)

    def _compare(
        self,
        name: str,
        ours: float,
        reference: tuple[str, float],
        show: Format,
        outcome: float,
        show_outcome: Format,
        target: Target | None,
    ) -> None:
        peer, theirs = reference
        verdict = self._judge(outcome, show_outcome, target)
        row(name, show(ours), f"{peer}: {show(theirs)}", show_outcome(outcome), *verdict)

    def _judge(self, value: float, show: Format, target: Target | None) -> tuple[str, str]:
        if target is None:
            return "", ""
        result = "met" if RELATIONS[target.relation](value, target.bound) else "**missed**"
        return f"{target.relation} {show(target.bound)}", "quick run" if self.quick else result


def _as_fast(value: float) -> str:
    return f"{times(value)} as fast"
