"""libdpl_lite learning nine classes from five samples each, over ten random draws. Each draw of the
spoken digits is of one speaker. The other samples of the drawn classes are the test set. The
nearest class mean gets whichever of unit length and standardising is better for it on that set.
The firmware runs under QEMU, and needs the tools that docs/lite.md names.
"""

import ctypes
import re
import subprocess
import time
from collections.abc import Iterator
from ctypes import byref, c_int32, c_size_t, c_ssize_t, c_void_p
from pathlib import Path

import numpy as np
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import Normalizer, StandardScaler

import dpl

from . import datasets
from .datasets import ROOT, Array, Split
from .run import Run
from .tables import header, percent, row, seconds, size

CLASSES, EACH, DRAWS = 9, 5, 10
ALPHA = 0.05
DPL_F64 = 1
SETS = ["Spoken digits", "YaleB", "AR", "ISOLET", "banking"]
# QEMU then spends 8 ns of real time on each instruction.
PACE = ["-icount", "shift=3,align=on"]


class Matrix(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("n_samples", c_size_t),
        ("n_features", c_size_t),
        ("sample_stride", c_ssize_t),
        ("feature_stride", c_ssize_t),
        ("dtype", c_int32),
    )


def command(*words: str | Path, folder: Path = ROOT) -> str:
    return subprocess.check_output(words, cwd=folder, text=True, stdin=subprocess.DEVNULL)


def decide(lite: ctypes.CDLL, data: Split) -> tuple[Array, Array]:
    """Train, and give each test sample's label and familiarity."""
    x, test_x = (np.ascontiguousarray(a, float) for a in (data.x, data.test_x))
    train, test = (Matrix(a.ctypes.data, *a.shape, a.shape[1], 1, DPL_F64) for a in (x, test_x))
    y, model, count = data.y.astype(np.int64), c_void_p(), c_size_t(len(test_x))
    labels, familiarity = np.zeros(len(test_x), np.int64), np.zeros(len(test_x))
    outputs = (labels.ctypes, None, count, familiarity.ctypes, count)
    status = lite.dpl_train(byref(train), y.ctypes, c_size_t(len(y)), None, byref(model))
    status = status or lite.dpl_decide(model, byref(test), None, c_size_t(1), *outputs)
    lite.dpl_free(model)
    if status:
        raise RuntimeError(f"libdpl_lite returned the status {status}")
    return labels, familiarity


def draws(run: Run, name: str) -> Iterator[Split]:
    if name == "Spoken digits":
        with np.load(run.data / "spoken-digits.npz") as file:
            x, y, sources = file["samples"], file["labels"], file["speakers"]
    else:
        stem = name.lower()
        data = datasets.intents(run, stem) if name == "banking" else datasets.unscaled(run, stem)
        x, y = np.vstack([data.x, data.test_x]), np.concatenate([data.y, data.test_y])
        sources = np.zeros(len(y), int)
    for seed in range(run.size(DRAWS)):
        rng, source = np.random.default_rng(seed), sources == seed % (sources.max() + 1)
        classes = rng.permutation(np.unique(y))[:CLASSES]
        rows = [rng.permutation(np.flatnonzero(source & (y == label))) for label in classes]
        train = np.concatenate([own[:EACH] for own in rows])
        test = np.concatenate([own[EACH:] for own in rows])
        yield Split(name, x[train], y[train], x[test], y[test])


def nearest_mean(data: Split) -> list[float]:
    """Its accuracy under each scaling."""
    classes, scores = np.unique(data.y), []
    for scaler in Normalizer(), StandardScaler():
        x = scaler.fit_transform(data.x)
        means = np.array([x[data.y == label].mean(axis=0) for label in classes])
        nearest = pairwise_distances_argmin(scaler.transform(data.test_x), means)
        scores.append(float(np.mean(classes[nearest] == data.test_y)))
    return scores


def accuracy(run: Run, lite: ctypes.CDLL, name: str) -> None:
    ours, peers, rejected = [], [], []
    for data in draws(run, name):
        labels, familiarity = decide(lite, data)
        ours.append(np.mean(labels == data.test_y))
        rejected.append(np.mean(familiarity <= ALPHA))
        peers.append(nearest_mean(data))
    means = np.mean(ours), np.mean(peers, axis=0).max(), np.mean(rejected)
    row(name, *(percent(float(mean)) for mean in means))


def firmware(run: Run) -> None:
    data, build = next(draws(run, "Spoken digits")), ROOT / "build" / "m4"
    # One test sample is enough, and leaves nearly all of the time to training.
    rows = np.column_stack([np.vstack([data.x, data.test_x[0]]), [*data.y, data.test_y[0]]])
    rows.astype("<f4").tofile(run.scratch / "words.f32")
    digits = np.loadtxt(ROOT / "data" / "digits.csv", delimiter=",", dtype=np.int64)[::2]
    model = dpl.DPLClassifier(max_bytes=16_000, probability=True).fit(digits[:, :-1], digits[:, -1])
    model.save(path := run.scratch / "digits.dpl")
    toolchain = f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/tests/platforms/cortex-m4.cmake"
    command("cmake", "-S", "examples_c/cortex-m4", "-B", build, toolchain, f"-DMODEL_FILE={path}")
    command("cmake", "--build", build)

    qemu = ["qemu-system-arm", "-machine", "mps2-an386", "-display", "none", "-semihosting"]
    for name, pace in ("digits", []), ("learn", PACE):
        start = time.perf_counter()
        printed = command(*qemu, *pace, "-kernel", build / name, folder=run.scratch)
        elapsed = seconds(time.perf_counter() - start) if pace else ""
        (ram,) = re.findall(r"RAM used: (\d+)", printed)
        sections = command("arm-none-eabi-size", "-A", build / name)
        code = sum(map(int, re.findall(r"(?m)^\.(?:text|data|ARM\.ex\w+) +(\d+)", sections)))
        row(f"Cortex-M4, `{name}`", size(code), size(int(ram)), elapsed)


def measure(run: Run) -> None:
    library, wasm = ROOT / "target/lite/libdpl_lite.so", ROOT / "build/js/dpl_lite.wasm"
    command("make", "lite", wasm.relative_to(ROOT))
    header("Data", "libdpl_lite", "Nearest class mean", f"Known rejected at {ALPHA}")
    for name in SETS:
        accuracy(run, ctypes.CDLL(str(library)), name)
    header("Build", "Code", "RAM", "At 125 million instructions a second")
    command("strip", "-o", stripped := run.scratch / "stripped.so", library)
    row("The shared library", size(stripped.stat().st_size), "", "")
    row("WebAssembly", size(wasm.stat().st_size), "", "")
    firmware(run)
