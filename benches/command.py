"""The `dpl` command on Fashion-MNIST, against LIBLINEAR's programs, each at its defaults.

Times are those of whole processes, on files that are in the page cache. The LIBSVM files hold
samples of unit length, to six digits. The CSV holds the bytes, eight times over.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

from . import datasets
from .datasets import Array, Split
from .run import Run
from .tables import header, percent, row, seconds, size
from .timing import best_of, timer

CSV_COPIES = 8

# A child's peak counts what its parent held at the fork, so a small parent stands between.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_and_peak(*command: str | Path) -> tuple[float, float]:
    elapsed, peak = output(sys.executable, "-S", "-c", METER, *command).split()
    return float(elapsed), float(peak)


def libsvm_file(path: Path, x: Array, y: Array) -> Path:
    with path.open("w") as file:
        for sample, label in zip(x, y, strict=True):
            used = np.flatnonzero(sample)
            pairs = np.column_stack([used + 1, sample[used]]).ravel().tolist()
            print(label, " ".join(["%d:%g"] * len(used)) % tuple(pairs), file=file)
    return path


def against_liblinear(run: Run, dpl: Path, data: Split) -> None:
    train = libsvm_file(run.scratch / "train", data.x, data.y)
    test = libsvm_file(run.scratch / "test", data.test_x, data.test_y)
    ours, theirs, labels = (run.scratch / name for name in ("ours", "theirs", "labels"))
    header(f"{size(train.stat().st_size)} in LIBSVM's format", "`dpl`", "LIBLINEAR")

    trainers = (
        partial(time_and_peak, dpl, "train", train, ours),
        partial(time_and_peak, "liblinear-train", "-q", train, theirs),
    )
    turns = [[trainer() for trainer in trainers] for _ in range(run.repeats)]
    times, peaks = np.min(turns, axis=0).T
    row("Training", *map(seconds, times))
    row("Its peak memory", *map(size, peaks))

    predict = partial(output, dpl, "predict", ours, test)
    peer = partial(output, "liblinear-predict", test, theirs, labels)
    row("Predicting", *map(seconds, best_of(run.repeats, timer(predict), timer(peer))))
    found = (np.array(printed.split(), int) for printed in (predict(), labels.read_text()))
    row("Accuracy", *(percent(np.mean(own == data.test_y)) for own in found))


def long_csv(run: Run, dpl: Path, data: Split) -> None:
    path, model = run.scratch / "long.csv", run.scratch / "streamed"
    np.savetxt(path, np.column_stack([data.x, data.y]), "%d", ",")
    path.write_bytes(path.read_bytes() * CSV_COPIES)
    header(f"A CSV of {size(path.stat().st_size)}", "Time", "Peak memory")
    for name, files in [("train --stream", (path, model)), ("predict", (model, path))]:
        elapsed, peak = time_and_peak(dpl, *name.split(), *files)
        row(f"`{name}`", seconds(elapsed), size(peak))


def measure(run: Run) -> None:
    data, dpl = datasets.fashion(run), run.probe.parent.absolute() / "bin" / "dpl"
    against_liblinear(run, dpl, data.unit())
    long_csv(run, dpl, data)
