"""The residuals as ONNX nodes, for each way that docs/formats.md stores the dictionaries.

Equation numbers are those of docs/method.md. A model's tensors keep their own types in the graph,
so that a small model stays small.
"""

from collections.abc import Callable

import numpy as np

from .._arrays import Array
from .graph import Value
from .stored import Stored

# These two are part of the definition of an 8-bit model. A sample whose rounded values average
# less than the first gets a second digit, which is finer by a factor of the second.
_COARSE, _BASE = np.float32(10), np.float32(127)


def residuals(y: Value, yy: Value, stored: Stored) -> Value:
    """The residuals (22), (n, K), of mapped samples y whose squared lengths are yy."""
    tensors = stored.tensors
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
    plain = (yy + excess).at_least(0.0)
    return plain + yy * tensors["class_offsets"] if "class_offsets" in tensors else plain  # (24)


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
            y @ graph.double(_columns(rows)) * graph.op("Expand", norms, spread).op("Reshape", [-1])
            for rows, norms in zip(factors, np.hsplit(tensors["norms"], 2), strict=True)
        ]

    # Integer rows act on what is left of a sample without its component along one direction.
    direction = graph.double(tensors["direction"])
    along = (y * direction).sum()
    rest = y - along * direction
    times = _rounded(rest, tensors["gains"]) if "gains" in tensors else _widened(rest)
    return [
        times(_columns(rows)) * graph.double(scales.ravel()) + along * graph.double(offsets.ravel())
        for rows, scales, offsets in zip(
            factors, tensors["scales"], tensors["offsets"], strict=True
        )
    ]


def _widened(samples: Value) -> Callable[[Array], Value]:
    """The function that multiplies these samples by a matrix of 16-bit integers."""
    return lambda matrix: samples @ samples.graph.double(matrix)


def _rounded(samples: Value, gains: Array) -> Callable[[Array], Value]:
    """The function that multiplies these samples by a matrix of 8-bit integers.

    The samples are rounded to 8 bits exactly as the library rounds them, so that labels agree.
    """
    graph, single = samples.graph, np.float32
    values = samples.cast(single) * gains
    # The scale brings the largest pair of neighbours to a sum of 127. Pairs count from the end.
    sizes, odd = values.op("Abs"), len(gains) % 2
    pairs = sizes.op("Pad", [0, odd, 0, 0]).op("Reshape", [0, (len(gains) + odd) // 2, 2])
    largest = pairs.op("ReduceSum", [2], keepdims=0).max().at_least(single(1e-30))
    scaled = values * graph.op("Div", single(127), largest)
    first = scaled.op("Round")
    is_coarse = first.op("Abs").sum().op("Less", sizes.op("Sign").sum() * _COARSE)
    second = ((scaled - first) * _BASE).op("Round") * is_coarse.cast(single)
    # Both operands are shifted to be unsigned. With one signed and one unsigned, ONNX Runtime
    # uses an instruction that saturates on processors without VNNI.
    zero = graph.constant(np.uint8(128))
    digits = [(digit + single(128)).cast(np.uint8) for digit in (first, second)]
    step = (largest / single(127)).cast(np.float64)

    def times(matrix: Array) -> Value:
        shifted = graph.constant((matrix.astype(np.int16) + 128).astype(np.uint8))
        high, low = (d.op("MatMulInteger", shifted, zero, zero).cast(np.float64) for d in digits)
        return (high + low / float(_BASE)) * step

    return times
