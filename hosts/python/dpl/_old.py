"""The pickles of earlier releases, turned into today's states as they load.

The files within them are converted by the library. Newer parameters need nothing here, because an
estimator that lacks one finds its default on the class.
"""

from typing import Any


def model(state: Any) -> tuple[Any, ...]:
    """The first release had only the file, with no declared classes."""
    return state if isinstance(state, tuple) else (state, None)


def gallery(state: tuple[Any, ...]) -> tuple[Any, ...]:
    """The first release had no declared classes, and did not say whether anything was forgotten."""
    return state if len(state) == 4 else (*state, None, False)


def report(state: dict[str, Any]) -> dict[str, Any]:
    return {"recalls": {}} | state
