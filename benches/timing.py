"""Timing on a noisy machine: contenders take turns, and each keeps its best."""

import time
from collections.abc import Callable

Timer = Callable[[], float]

# BLAS threads spin for a while after a call, and would take a core from the next contender.
SETTLE_SECONDS = 0.15


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def timer(work: Callable[[], object], calls: int = 1) -> Timer:
    """One turn: the least time of `calls` calls in a row."""

    def turn() -> float:
        time.sleep(SETTLE_SECONDS)
        return min(timed(work) for _ in range(calls))

    return turn


def best_of(turns: int, *timers: Timer) -> list[float]:
    """Each timer's least time over alternating turns."""
    times = [[turn() for turn in timers] for _ in range(turns)]
    return [min(column) for column in zip(*times, strict=True)]
