"""libdpl_lite learning nine classes from five samples each, over ten random draws. Each draw of the
spoken digits is of one speaker. The other samples of the drawn classes are the test set. The
nearest class mean gets whichever of unit length and standardising is better for it on that set.
The firmware runs under QEMU, and needs the tools that docs/lite.md names.
"""

import ctypes
import re
import subprocess
from collections.abc import Iterator
from ctypes import byref, c_int32, c_size_t, c_ssize_t, c_void_p
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import Normalizer, StandardScaler, normalize

from . import datasets
from .datasets import ROOT, Array, Split
from .run import Run
from .tables import Scoreboard, Target, percent, size

CLASSES, EACH, DRAWS = 9, 5, 10
ALPHA = 0.05
DPL_F64 = 1
# What a NumPy trial of the closed form reached, on draws of its own.
TRIAL = {"Spoken digits": 0.978, "YaleB": 0.815, "AR": 0.923, "ISOLET": 0.928, "banking": 0.941}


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


def trial(data: Split) -> float:
    """The accuracy of the closed form (30) in NumPy, chosen by leave-one-out Brier score."""
    classes, y = np.unique(data.y, return_inverse=True)
    scaler, found = StandardScaler().fit(data.x), []
    plain = [np.asarray(a, float) for a in (data.x, data.test_x)]
    bias = np.sqrt(np.count_nonzero(scaler.var_))
    biased = [np.pad(scaler.transform(a), ((0, 0), (0, 1)), constant_values=bias) for a in plain]
    for x, test_x in (map(normalize, pair) for pair in (plain, biased)):
        gram, across = x @ x.T, x @ test_x.T
        for rho, ratio in product([1e-4, 1e-3, 1e-2, 0.1, 1], [1, 0.1]):
            held: list[Array] = []
            test: list[Array] = []
            for own in (y == k for k in range(len(classes))):
                inverse = np.linalg.inv(gram + np.diag(rho * np.where(own, ratio, 1)))
                without = (np.eye(len(y)) - inverse / inverse.diagonal())[own]
                for out, c, kernel in (held, without, gram), (test, inverse[own] @ across, across):
                    out.append((c * (2 * kernel[own] - gram[own][:, own] @ c)).sum(axis=0))
            chances = softmax(np.geomspace(1, 1e5, 50)[:, None, None] * np.array(held), axis=1)
            brier = ((chances - np.eye(len(classes))[:, y]) ** 2).sum(axis=(1, 2)).min()
            found.append((brier, np.mean(classes[np.argmax(test, axis=0)] == data.test_y)))
    return float(min(found, key=lambda scores: scores[0])[1])


def accuracy(run: Run, board: Scoreboard, lite: ctypes.CDLL, name: str) -> None:
    ours, trials, peers, rejected = [], [], [], []
    for data in draws(run, name):
        labels, familiarity = decide(lite, data)
        ours.append(np.mean(labels == data.test_y))
        rejected.append(np.mean(familiarity <= ALPHA))
        trials.append(trial(data))
        peers.append(nearest_mean(data))
    score, peer = float(np.mean(ours)), float(np.mean(peers, axis=0).max())
    board.margin(name, score, ("NumPy, other draws", TRIAL[name]), Target("≥", -0.015))
    board.margin(name, score, ("NumPy, these draws", float(np.mean(trials))))
    board.margin(name, score, ("nearest class mean", peer))
    board.figure(f"{name}: known rejected at {ALPHA}", float(np.mean(rejected)), percent)


def firmware(run: Run, board: Scoreboard) -> None:
    data, build = next(draws(run, "Spoken digits")), ROOT / "build" / "m4"
    rows = [np.column_stack(part) for part in ((data.x, data.y), (data.test_x, data.test_y))]
    np.vstack(rows).astype("<f4").tofile(run.scratch / "words.f32")
    toolchain = f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/tests/platforms/cortex-m4.cmake"
    command("cmake", "-S", "examples_c/cortex-m4", "-B", build, toolchain)
    command("cmake", "--build", build, "--target", "learn")
    qemu = ["qemu-system-arm", "-machine", "mps2-an386", "-display", "none", "-semihosting"]
    printed = command(*qemu, "-kernel", build / "learn", folder=run.scratch)
    right, tried, saved, ram = map(int, re.findall(r"\d+", printed))
    text, constants = command("arm-none-eabi-size", build / "learn").split()[6:8]
    board.figure("Cortex-M4: code", int(text) + int(constants), size, Target("≤", 96_000))
    board.figure("Cortex-M4: RAM, with the samples", ram, size, Target("≤", 96_000))
    board.figure("Cortex-M4: the model's file", saved, size)
    board.figure("Cortex-M4: accuracy", right / tried, percent)


def measure(run: Run) -> None:
    library, wasm = ROOT / "target/lite/libdpl_lite.so", ROOT / "build/js/dpl_lite.wasm"
    command("make", "lite", wasm.relative_to(ROOT))
    board, lite = Scoreboard(run), ctypes.CDLL(str(library))
    for name in TRIAL:
        accuracy(run, board, lite, name)
    firmware(run, board)
    stripped = run.scratch / "stripped.so"
    command("strip", "-o", stripped, library)
    board.figure("The shared library", stripped.stat().st_size, size, Target("≤", 200_000))
    board.figure("The WebAssembly", wasm.stat().st_size, size, Target("≤", 110_000))
