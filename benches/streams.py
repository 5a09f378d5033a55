"""What a stream costs, and what it loses by choosing its settings from only some of the samples.

The cost is measured through the C API, on memory-mapped Fashion-MNIST bytes in batches of 10,000,
with the paper's settings. Peak memory is the whole process's, with the file and the training.

`partial_fit` gets each set of the panel shuffled, in eight batches. Dask gets it sorted by class,
in eight blocks. Few of these sets pass the default `keep_bytes`, so each is also tried with a limit
of a quarter of its size. `partial_fit` then chooses from the first three batches, and Dask from a
quarter of the samples, or 200 if that is more.
"""

import warnings

import dask.array as da
import numpy as np

import dpl
import dpl.dask

from . import datasets
from .datasets import Array, Split
from .models import SETTINGS
from .native import probe, samples_file
from .run import Run
from .tables import header, percent, row, seconds, size

PARTS = 8


def streamed(data: Split, x: Array, limit: int | None) -> list[dpl.DPLClassifier]:
    (n, p), batched = x.shape, dpl.DPLClassifier(keep_bytes=limit)
    for rows in np.array_split(np.random.default_rng(0).permutation(n), PARTS):
        batched.partial_fit(x[rows], data.y[rows])
    order, block = np.argsort(data.y, kind="stable"), -(-n // PARTS)
    blocks = da.from_array(x[order], (block, p)), da.from_array(data.y[order], block)
    return [batched, dpl.dask.fit(dpl.DPLClassifier(keep_bytes=limit), *blocks)]


def accuracies(data: Split) -> list[float]:
    single = data.x.astype(np.float32)
    x = single if np.array_equal(data.x, single) else data.x
    quarter = (x.nbytes + 32 * len(x)) // 4
    models = (
        dpl.DPLClassifier().fit(x, data.y),
        *streamed(data, x, None),
        *streamed(data, x, quarter),
    )
    return [data.accuracy(model) for model in models]


def cost(run: Run) -> None:
    data = datasets.fashion(run)
    samples = samples_file(run, "train", data.x, data.y)
    header("Samples", "Adding them", "Training", "Peak memory")
    for passes in 1, 10:
        got = probe(run, "stream", samples, SETTINGS["fashion"], batch=10_000, passes=passes)
        times = (seconds(got[key]) for key in ("seconds", "train_seconds"))
        row(f"{passes * len(data.y):,}", *times, size(got["peak"]))


def loss(run: Run) -> None:
    header(
        "Panel", "One call", "`partial_fit`", "Dask", "`partial_fit`, a quarter", "Dask, a quarter"
    )
    found = []
    for data in datasets.panel(run):
        found.append(accuracies(data))
        row(data.name, *map(percent, found[-1]))
    row("Mean", *map(percent, np.mean(found, axis=0)))


def measure(run: Run) -> None:
    cost(run)
    with warnings.catch_warnings(action="ignore", category=dpl.DPLWarning):
        loss(run)
