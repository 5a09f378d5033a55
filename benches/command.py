"""The `dpl` command on Fashion-MNIST, against LIBLINEAR's programs, each at its defaults.

Times are those of whole processes, on files that are in the page cache. The LIBSVM files hold
samples of unit length, to six digits. To time reading alone, each trainer gets a setting that it
refuses only once it has read everything. The CSV holds the bytes, repeated until it passes 2 GB.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

from . import datasets
from .datasets import Array, Split
from .run import Run
from .tables import Scoreboard, Target, seconds, size
from .timing import best_of, timer

CSV_BYTES = 2_000_000_000

# A child's peak counts what its parent held at the fork, so a small parent stands between.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def refusal(reason: str, *command: str | Path) -> None:
    message = subprocess.run(command, check=False, capture_output=True, text=True).stderr
    if reason not in message:
        raise RuntimeError(f"{command[0]} did not stop with {reason!r}: {message}")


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


def against_liblinear(run: Run, board: Scoreboard, dpl: Path, data: Split) -> None:
    train = libsvm_file(run.scratch / "train", data.x, data.y)
    test = libsvm_file(run.scratch / "test", data.test_x, data.test_y)
    ours, theirs, labels = (run.scratch / name for name in ("ours", "theirs", "labels"))

    fast, slow = best_of(
        run.repeats,
        timer(partial(refusal, "the limit is", dpl, "train", "--memory-limit=1", train, ours)),
        timer(partial(refusal, "C <= 0", "liblinear-train", "-c", "0", train, theirs)),
    )
    name = f"Read {size(train.stat().st_size)} in LIBSVM's format"
    board.speedup(name, fast, ("LIBLINEAR", slow), Target("≥", 1))

    trainers = (
        partial(time_and_peak, dpl, "train", train, ours),
        partial(time_and_peak, "liblinear-train", "-q", train, theirs),
    )
    turns = [[trainer() for trainer in trainers] for _ in range(run.slow_repeats)]
    (fast, peak), (slow, their_peak) = np.min(turns, axis=0)
    board.speedup("`train`, whole", fast, ("LIBLINEAR", slow))
    board.ratio("`train`: peak memory", peak, ("LIBLINEAR", their_peak), size)

    predict = partial(output, dpl, "predict", ours, test)
    fast, slow = best_of(
        run.repeats,
        timer(predict),
        timer(partial(output, "liblinear-predict", test, theirs, labels)),
    )
    board.speedup("`predict`, whole", fast, ("LIBLINEAR", slow))
    accuracy, their_accuracy = (
        float(np.mean(np.array(printed.split(), int) == data.test_y))
        for printed in (predict(), labels.read_text())
    )
    board.margin("Accuracy", accuracy, ("LIBLINEAR", their_accuracy))


def long_csv(run: Run, board: Scoreboard, dpl: Path, data: Split) -> None:
    path, model = run.scratch / "long.csv", run.scratch / "streamed"
    np.savetxt(path, np.column_stack([data.x, data.y]), "%d", ",")
    once = path.read_bytes()
    with path.open("ab") as file:
        file.writelines([once] * (1 if run.quick else CSV_BYTES // len(once)))
    for name, files in [("train --stream", (path, model)), ("predict", (model, path))]:
        elapsed, peak = time_and_peak(dpl, *name.split(), *files)
        title = f"`{name}` on a CSV of {size(path.stat().st_size)}"
        board.figure(f"{title}: time", elapsed, seconds)
        board.figure(f"{title}: peak memory", peak, size, Target("<", 300e6))


def measure(run: Run) -> None:
    board, data, dpl = Scoreboard(run), datasets.fashion(run), run.probe.parent / "bin" / "dpl"
    against_liblinear(run, board, dpl.absolute(), data.unit())
    long_csv(run, board, dpl.absolute(), data)
