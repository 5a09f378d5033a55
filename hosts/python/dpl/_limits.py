"""When `partial_fit` and Dask stop keeping samples, and what is at stake at that moment."""

import numpy as np

from ._options import Settings, are_samples

# Enough samples to choose settings from, and little beside what Python itself takes.
_LOW = 16 << 20
# Calibrating and an operating point hold samples out, so they are possible only until then.
_HIGH = 256 << 20


def limited(settings: Settings) -> Settings:
    """The settings, with a `keep_bytes` if they have none."""
    if settings["keep_bytes"] is not None:
        return settings
    needs_samples = settings["probability"] or settings["recall"]
    return {**settings, "keep_bytes": _HIGH if needs_samples else _LOW}


def depends_on_samples(settings: Settings) -> bool:
    """Whether a stream would choose or measure anything on the samples that it is made from."""
    is_exact = any(settings[name] is not None for name in ("tau", "lam", "gamma"))
    chooses = not (is_exact or settings["solver"] == "paper") or settings.get("boost_rare")
    is_automatic = isinstance(settings["bias"], bool | np.bool_) and settings["bias"]
    measures = settings["standardize"] or is_automatic or settings["kernel"] not in (None, "linear")
    measures = measures or settings.get("fill_missing")
    return bool(chooses or (measures and not are_samples(settings["landmarks"])))
