"""Whether single precision is enough for a model's input, and for its arithmetic.

Browsers and small runtimes often have no double precision, so it is used only where it is needed.
"""

import numpy as np
from onnx.reference import ReferenceEvaluator

from .._arrays import Array, Floats
from .._model import Model
from .features import landmarks
from .graph import Graph
from .residuals import residuals
from .stored import Stored

_SINGLE = np.finfo(np.float32)
# The most that rounding the input may move a feature, as a fraction of its spread. Few samples lie
# so near a boundary, and most values are rounded by far less.
_INPUT_DRIFT = 1e-3
# The most that rounding may move the best class's lead on average, as a fraction of the median
# lead. About that fraction of the labels then change. One in a thousand may, and the rest of that
# allowance is for real samples being harder than the probes.
_DRIFT = 3e-4
_PROBES, _ROUNDS = 128, 64


def input_needs_double(stored: Stored) -> bool:
    """Whether the scaling takes away an offset that dwarfs the spread, as a timestamp's does."""
    fields, tensors, sizes = stored.fields, stored.tensors, [stored.fields["bias"]]
    offsets = [0.0]  # in units of the spread
    if "center" in tensors:
        factors = tensors["factor"]
        offsets.append(np.abs(tensors["center"] * factors).max())
        sizes += [np.abs(tensors["center"]).max(), *factors, *1 / factors[factors > 0]]
    if "origin" in tensors:
        offsets.append(np.linalg.norm(tensors["origin"]) / fields["kernel"]["spread"] ** 0.5)
    if fields["kernel"]:
        sizes += [fields["kernel"]["spread"] ** power for power in (0.5, -0.5)]
    return bool(max(offsets) * _SINGLE.eps / 2 > _INPUT_DRIFT or max(sizes) > _SINGLE.max)


def in_single(model: Model, exact: Stored) -> Stored | None:
    """The model's tensors for a graph in single precision, unless that would change its answers."""
    try:
        compact = Stored(model.compact({}).to_bytes())
    except NotImplementedError:  # the library has found that rounding changes the labels
        return None
    with np.errstate(all="ignore"):  # an overflow gives NaN, which fails the comparison
        return compact if _drift(exact, compact) <= _DRIFT else None


def _drift(exact: Stored, compact: Stored) -> float:
    """How far single precision moves the residuals, beside the differences that decide answers."""
    probes = _probes(compact)
    before, after = _tried(exact, probes, np.float64), _tried(compact, probes, np.float32)
    best = np.argsort(before, axis=1)[:, :2]
    before, errors = (np.take_along_axis(r, best, axis=1) for r in (before, after - before))
    drifts = [0.0]
    if best.shape[1] == 2:
        drifts.append(np.mean(np.abs(np.diff(errors))) / np.median(np.diff(before)))
    if len(exact.tensors.get("typicalities", ())):
        # Familiarity ranks the least residual itself, whose usual size follows from (36).
        usual = 1 / (1 + float(np.median(exact.tensors["typicalities"])) ** 2)
        drifts.append(np.mean(np.abs(errors[:, 0])) / usual)
    return float(np.max(drifts))


def _probes(compact: Stored) -> Floats:
    """Scaled samples to stand in for those of training, which the model does not hold.

    A linear model has no landmarks for this. Its probes are noise that a class has reconstructed
    many times over. Leads are small if all samples lie near one direction, and then so do these.
    """
    tensors, random = compact.tensors, np.random.default_rng(0)
    if kernel := compact.fields["kernel"]:
        points = landmarks(compact) * tensors.get("landmark_scales", np.ones(1))[:, None]
        return np.asarray(random.permutation(points)[:_PROBES] * kernel["spread"] ** 0.5)
    classes, _, length = tensors["filters"].shape
    probes = []
    for k in random.permutation(classes)[:_PROBES]:
        filters, bases = _pair(compact, k)
        y = random.normal(size=(-(-_PROBES // classes), length))
        for _ in range(_ROUNDS):
            y = y @ filters.T @ bases
            y /= np.linalg.norm(y, axis=1, keepdims=True)
        probes.append(y)
    return np.concatenate(probes)


def _pair(compact: Stored, k: int) -> list[Array]:
    """One class's G and Q' of (22), each up to a factor."""
    tensors = compact.tensors
    pair = [tensors[name][k].astype(float) for name in ("filters", "bases")]
    if "norms" in tensors:
        return pair
    u = tensors["direction"]
    for rows, scales, offsets in zip(pair, tensors["scales"], tensors["offsets"], strict=True):
        rows *= scales[k][:, None] * tensors.get("gains", 1)
        rows += np.outer(offsets[k] - rows @ u, u)  # (28)
    return pair


def _tried(stored: Stored, probes: Floats, real: type) -> Floats:
    """The residuals that a graph of this precision gives the probes, over their κ(y, y)."""
    graph = Graph(real)
    r = residuals(graph.input("y", real, probes.shape[1]), stored)
    graph.output("r", r.values / r.yy, real, "n", len(stored.tensors["labels"]))
    (found,) = ReferenceEvaluator(graph.model()).run(None, {"y": probes.astype(real)})
    return np.asarray(found, float)
