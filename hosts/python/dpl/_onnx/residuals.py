"""The residuals as ONNX nodes, for each way that docs/formats.md stores the dictionaries.

Equation numbers are those of docs/method.md. A model's tensors keep their own types in the graph,
so that a small model stays small.
"""

from typing import NamedTuple

import numpy as np

from .._arrays import Array
from .features import mapped
from .graph import Value
from .stored import Stored

# These two are part of the definition of an 8-bit model. A sample whose rounded values average
# less than the first gets a second digit, which is finer by a factor of the second.
_COARSE, _BASE = 10.0, 127.0


class Residuals(NamedTuple):
    """Each sample's κ(y, y), (n, 1), and how much of it each class explains, (n, K).

    The residuals are their difference. Far from all its landmarks, a sample's residuals differ by
    too little for single precision, so decisions are made from `explained`.
    """

    yy: Value
    explained: Value

    @property
    def values(self) -> Value:
        return self.yy - self.explained


def residuals(scaled: Value, stored: Stored) -> Residuals:
    """The residuals (22) of scaled samples."""
    tensors, (y, yy) = stored.tensors, mapped(scaled, stored)
    if "synthesis" in tensors:
        # With c = P y, |R c|^2 - 2 c . D'y is the same as c . (R'R P - 2 D') y.
        shape, analysis, root = tensors["analysis"].shape, tensors["analysis"], tensors["root"]
        other = root @ (root.swapaxes(1, 2) @ analysis) - 2 * tensors["synthesis"]
        terms = (y @ _columns(analysis)) * (y @ _columns(other))
    else:
        shape = tensors["filters"].shape
        z, w = _codes(y * yy.op("Sqrt").inverse(), stored)
        terms = z * (z - w * 2.0) * yy
    excess = terms.op("Reshape", [0, *shape[:2]]).op("ReduceSum", [2], keepdims=0)
    if "boosts" in tensors:  # only files of format 3 have these
        excess = excess * tensors["boosts"]
    # A sum with this loses just the digits that the library's sum with κ(y, y) loses, so the same
    # classes tie.
    part = yy * float(np.finfo(np.float64).eps / np.finfo(y.graph.real).eps)
    explained = (part - (part + excess)).op("Min", yy)
    if "class_offsets" in tensors:
        explained = explained - yy * tensors["class_offsets"]  # (24)
    return Residuals(yy, explained)


def _columns(rows: Array) -> Array:
    """Every class's rows, (K, j, d), as the columns of one matrix, (d, K j)."""
    return rows.reshape(-1, rows.shape[2]).T


def _codes(y: Value, stored: Stored) -> list[Value]:
    """A small model's z = G y and w = Q'y, each (n, K j), for samples of unit length."""
    tensors, graph = stored.tensors, y.graph
    factors = tensors["filters"], tensors["bases"]
    if "norms" in tensors:
        # Each class has one norm for all its rows. The runtime spreads it over them at loading.
        spread = np.array(factors[0].shape[:2])
        return [
            y
            @ graph.widened(_columns(rows))
            * graph.op("Expand", norms, spread).op("Reshape", [-1])
            for rows, norms in zip(factors, np.hsplit(tensors["norms"], 2), strict=True)
        ]

    # Integer rows act on what is left of a sample without its component along one direction.
    direction = graph.widened(tensors["direction"])
    along = (y * direction).sum()
    rest = y - along * direction
    if "gains" in tensors:
        rest = _rounded(rest, tensors["gains"])
    return [
        rest @ graph.widened(_columns(rows)) * graph.widened(scales.ravel())
        + along * graph.widened(offsets.ravel())
        for rows, scales, offsets in zip(
            factors, tensors["scales"], tensors["offsets"], strict=True
        )
    ]


def _rounded(samples: Value, gains: Array) -> Value:
    """The samples times the gains, rounded to 8 bits as in the library, so that labels agree.

    The digits stay in floating point, because WebGPU and OpenCV cannot multiply integer matrices.
    """
    values = samples * samples.graph.widened(gains)
    # The step brings the largest pair of neighbours to a sum of 127. Pairs count from the end.
    sizes, odd = values.op("Abs"), len(gains) % 2
    pairs = sizes.op("Pad", [0, odd, 0, 0]).op("Reshape", [0, (len(gains) + odd) // 2, 2])
    step = pairs.op("ReduceSum", [2], keepdims=0).max().at_least(1e-30) / 127.0
    scaled = values / step
    first = scaled.op("Round")
    is_coarse = first.op("Abs").sum().op("Less", sizes.op("Sign").sum() * _COARSE)
    second = ((scaled - first) * _BASE).op("Round") * is_coarse.cast(samples.graph.real)
    return (first + second / _BASE) * step
