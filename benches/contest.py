"""One classifier on one data set, measured the same way for libdpl and for its peers.

A peer's training time is that of its search and its final fit. That fit, and its batch of 1,000
test samples, each get the faster of one thread and every core. Its size is its pickle's. libdpl
always has every core, as it does by default.
"""

import pickle
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from threadpoolctl import ThreadpoolController

import dpl

from . import machine, peers
from .datasets import Array, Split
from .timing import SETTLE_SECONDS, timed

BATCH = 1000
# Work that takes longer than this is timed only once.
BRIEF_SECONDS = 0.3
PLAIN, TUNED = "libdpl, plain call", "libdpl, tuned"
LOGISTIC, SVM = "Logistic regression", "RBF SVM"
OURS = {PLAIN: dpl.DPLClassifier, TUNED: dpl.DPLClassifierCV}
PEERS: dict[str, Callable[[Split], Any]] = {
    LOGISTIC: peers.logistic,
    SVM: peers.svm,
    "Random forest": peers.forest,
    "Gradient boosting": peers.boosting,
}
# Trees take too long to train twice, so a fit that is cut short like this chooses their threads.
SHORTENED = {"n_estimators": 20, "max_iter": 5}
POOLS = ThreadpoolController()


class Result(NamedTuple):
    data: str
    classifier: str
    accuracy: float
    train_seconds: float
    final_fit_seconds: float
    sample_seconds: float
    size: float
    settings: str


def on_threads(count: int, model: Any, method: str, *arguments: Array) -> float:
    """The time that a method takes: the least of three calls, if it is brief."""
    model.set_params(**{key: count for key in ("threads", "n_jobs") if key in model.get_params()})
    work = partial(getattr(model, method), *arguments)
    with POOLS.limit(limits=count):
        first = timed(work)
        return min(first, timed(work), timed(work)) if first < BRIEF_SECONDS else first


def fastest(model: Any, method: str, *arguments: Array) -> tuple[float, int]:
    """The lesser time, and the threads that gave it."""
    return min((on_threads(n, model, method, *arguments), n) for n in sorted({1, machine.cores()}))


def final_fit(model: Any, data: Split) -> float:
    cuts = {key: value for key, value in SHORTENED.items() if key in model.get_params()}
    if not cuts:
        return fastest(model, "fit", data.x, data.y)[0]
    _, count = fastest(clone(model).set_params(**cuts), "fit", data.x, data.y)
    return on_threads(count, model, "fit", data.x, data.y)


def chosen(model: Any) -> str:
    best = model.settings_
    keys = ["width", "lam", "gamma", "bias", "rare_offset", "atoms", "rank", "landmarks"]
    numbers = (f"{key} {best[key]:.4g}" for key in keys if best[key])
    return ", ".join([*["standardised"] * best["standardize"], best["kernel"], *numbers])


def result(name: str, data: Split) -> Result:
    batch = np.resize(data.test_x, (BATCH, data.x.shape[1]))
    time.sleep(SETTLE_SECONDS)
    with warnings.catch_warnings(action="ignore"):
        if name in OURS:
            model = OURS[name]()
            fit = train = on_threads(machine.cores(), model, "fit", data.x, data.y)
            classify = on_threads(machine.cores(), model, "predict", batch)
            size, settings = model.report_.bytes, chosen(model)
        else:
            start = time.perf_counter()
            model = PEERS[name](data)
            search = time.perf_counter() - start
            steps = model.named_steps.values() if isinstance(model, Pipeline) else [model]
            settings = " ".join(", ".join(map(str, steps)).split())
            fit = final_fit(model, data)
            size, train = len(pickle.dumps(model)), search + fit
            classify, _ = fastest(model, "predict", batch)
    return Result(
        data.name, name, data.accuracy(model), train, fit, classify / BATCH, size, settings
    )
