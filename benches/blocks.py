"""Dask beside the plain call, at the defaults, on the panel. Each set is sorted by class and cut
into eight blocks. The sets are small, so `keep_bytes` is lowered to make streams of them.
"""

import dask.array as da
import numpy as np

import dpl
import dpl.dask

from . import datasets
from .run import Run
from .tables import header, row

# The share of a set's bytes that may be kept. Dask draws at least 200 rows, whatever it is.
SHARES = {"Dask, keeping half": 0.5, "Dask, keeping a quarter": 0.25}


def measure(run: Run) -> None:
    plain, scores, streams = [], {name: list[float]() for name in SHARES}, dict.fromkeys(SHARES, 0)
    for data in datasets.panel(run):
        order = np.argsort(data.y, kind="stable")
        x, y = data.x[order].astype(np.float32), data.y[order]
        blocks = da.from_array(x, chunks=(-(-len(x) // 8), -1))
        plain.append(dpl.DPLClassifier().fit(data.x, data.y).score(data.test_x, data.test_y))
        for name, share in SHARES.items():
            estimator = dpl.DPLClassifier(keep_bytes=int(share * (x.nbytes + 32 * len(x))))
            total = dpl.dask.statistics(estimator, blocks, y).compute(scheduler="sync")
            scores[name].append(estimator.fit_statistics(total).score(data.test_x, data.test_y))
            streams[name] += total.is_stream
    header("Training", "Streams", "Mean accuracy", "Largest loss on a set")
    row("fit", "", f"{np.mean(plain):.1%}", "")
    for name, own in scores.items():
        loss = 100 * np.max(np.subtract(plain, own))
        row(name, f"{streams[name]} of {len(own)}", f"{np.mean(own):.1%}", f"{loss:.1f} points")
