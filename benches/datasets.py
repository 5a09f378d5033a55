"""Data sets, as training and test samples in rows with labels 0..K-1."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat
from sklearn.preprocessing import normalize

from .run import Run

Array = NDArray[Any]
ROOT = Path(__file__).parent.parent
TITLES = {"yaleb": "YaleB", "ar": "AR", "isolet": "ISOLET"}
INTENTS = "banking", "clinc"
KINDS = "Tables", "Wide tables", "Faces and speech", "Embeddings"
QUICK_CLASSES = 5
QUICK_SETS = 2


@dataclass(frozen=True)
class Split:
    name: str
    x: Array
    y: Array
    test_x: Array
    test_y: Array

    def unit(self) -> "Split":
        """The same samples in float64 and of unit length, as every peer gets them."""
        x, test_x = (normalize(np.ascontiguousarray(a, float)) for a in (self.x, self.test_x))
        return replace(self, x=x, test_x=test_x)

    def subset(self, train: Array | slice, test: Array | slice = slice(None)) -> "Split":
        return Split(self.name, self.x[train], self.y[train], self.test_x[test], self.test_y[test])

    def resplit(self, seed: int) -> "Split":
        """A random split of all the samples that leaves each class as many to train on."""
        x, y = np.vstack([self.x, self.test_x]), np.concatenate([self.y, self.test_y])
        rng, train = np.random.default_rng(seed), np.zeros(len(y), bool)
        for label, count in enumerate(np.bincount(self.y)):
            train[rng.choice(np.flatnonzero(y == label), count, replace=False)] = True
        return Split(self.name, x[train], y[train], x[~train], y[~train])

    def accuracy(self, model: Any) -> float:
        return float(np.mean(model.predict(self.test_x) == self.test_y))


def mat_arrays(run: Run, stem: str) -> dict[str, Array]:
    return _arrays(run.data / f"{stem}.mat")


def _arrays(path: Path) -> dict[str, Array]:
    with path.open("rb") as file:
        return dict(loadmat(file))


def mat_labels(labels: Array) -> Array:
    return labels.ravel().astype(np.int64) - 1


def table(path: Path) -> Split:
    """A file in the authors' layout, in its own units."""
    file = _arrays(path)
    x, test_x = (np.ascontiguousarray(file[name].T, float) for name in ("TrData", "TtData"))
    y, test_y = mat_labels(file["TrLabel"]), mat_labels(file["TtLabel"])
    return Split(TITLES.get(path.stem, path.stem), x, y, test_x, test_y)


def _shrunk(run: Run, data: Split) -> Split:
    """A quick run keeps a few of the classes."""
    return data.subset(data.y < QUICK_CLASSES, data.test_y < QUICK_CLASSES) if run.quick else data


def unscaled(run: Run, stem: str) -> Split:
    """One of the folder's own .mat files, in its own units."""
    return _shrunk(run, table(run.data / f"{stem}.mat"))


def mat(run: Run, stem: str, whole: bool = False) -> Split:
    """The same at unit length. With `whole`, even a quick run has every class."""
    return (table(run.data / f"{stem}.mat") if whole else unscaled(run, stem)).unit()


def intents(run: Run, stem: str, train: str = "train") -> Split:
    """Sentence embeddings of users' requests, at unit length. `train` names the training set."""
    with np.load(run.data / "intents" / f"{stem}.npz") as file:
        y, test_y = (file[f"{name}_labels"].astype(np.int64) for name in (train, "test"))
        return _shrunk(run, Split(stem, file[train], y, file["test"], test_y)).unit()


def named(run: Run, stem: str) -> Split:
    """A set of sentence embeddings or a .mat file, whichever has this name, as the panel has it."""
    return intents(run, stem) if stem in INTENTS else unscaled(run, stem)


def _files(run: Run, folder: str, pattern: str) -> list[Path]:
    paths = sorted((run.data / folder).glob(pattern))
    if not paths:
        raise FileNotFoundError(f"no {pattern} in {run.data / folder}")
    return sorted(paths, key=lambda path: path.stat().st_size)[:QUICK_SETS] if run.quick else paths


def archives(run: Run, folder: str) -> Iterator[Split]:
    """A folder's .npz files, in their own units. A quick run takes the smallest few."""
    for path in _files(run, folder, "*.npz"):
        with np.load(path) as file:
            x, test_x = (np.ascontiguousarray(file[name], float) for name in ("train", "test"))
            data = Split(path.stem, x, file["train_labels"], test_x, file["test_labels"])
        yield data


def panel(run: Run) -> Iterator[Split]:
    """Small sets of every kind: tables, words, genes, faces, speech and sentence embeddings."""
    yield from archives(run, "panel")
    yield from map(table, _files(run, "tables", "*.mat"))
    yield from (unscaled(run, stem) for stem in TITLES)
    for stem in INTENTS:
        for count in 5, 10:
            yield replace(intents(run, stem, f"train_{count}"), name=f"{stem}, {count} a class")


def kind(data: Split) -> str:
    """Which of `KINDS` a set of the panel is."""
    tables, wide, faces, embeddings = KINDS
    if data.name in TITLES.values():
        return faces
    if data.name.startswith(INTENTS):
        return embeddings
    return wide if data.x.shape[1] >= 500 else tables


def fashion(run: Run) -> Split:
    """Fashion-MNIST, in bytes."""

    def read(name: str, header: int) -> Array:
        return np.frombuffer(gzip.decompress((run.fashion / name).read_bytes()), "u1", -1, header)

    def part(name: str) -> tuple[Array, Array]:
        labels = read(f"{name}-labels-idx1-ubyte.gz", 8).astype(np.int64)
        return read(f"{name}-images-idx3-ubyte.gz", 16).reshape(len(labels), -1), labels

    data = Split("Fashion-MNIST", *part("train"), *part("t10k"))
    return data.subset(slice(600), slice(200)) if run.quick else data


def generated(n: int, p: int, classes: int) -> tuple[Array, Array]:
    """Samples and labels: each class lies near a subspace of its own, with full-rank noise."""
    rng, dimensions = np.random.default_rng(0), 20
    x, y = rng.standard_normal((n, p)), np.arange(n) % classes
    for label in range(classes):
        members = x[label::classes]
        basis = rng.standard_normal((dimensions, p))
        members += 0.5 * rng.standard_normal((len(members), dimensions)) @ basis
    return x, y
