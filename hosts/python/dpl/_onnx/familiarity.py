"""The familiarity as ONNX nodes. Equation numbers are those of docs/method.md."""

import numpy as np

from .._arrays import Array
from .graph import Value
from .residuals import Residuals
from .stored import Stored


def familiarity(x: Value, r: Residuals, stored: Stored) -> Value:
    """The familiarity, (n, 1), of the samples x, whose residuals are r."""
    return _p_value(_typicality(x, r, stored), stored.tensors["typicalities"])


def _typicality(x: Value, r: Residuals, stored: Stored) -> Value:
    """How well each sample fits its best class (36). A sample of zeros gets -1, below any other."""
    inverse = r.yy.inverse()
    explained = r.explained.at_least(0.0) * inverse
    odds = explained / (1.0 - explained).at_least(1e-14)
    each = explained * explained.sum().inverse() * odds.op("Sqrt")
    if "class_scales" in stored.tensors:
        each = each * x.graph.widened(stored.tensors["class_scales"])
    # A sample that no class explains gets a value from 0 down towards -1.
    beyond = (0.0 - r.explained.max() * inverse).at_least(0.0)
    typicality = each.max() - (beyond / (beyond + 1.0)).op("Sqrt")
    is_blank = x.op("Abs").sum().op("Equal", 0.0)
    return is_blank.op("Where", np.float32(-1), typicality.cast(np.float32))


def _p_value(typicality: Value, held_out: Array) -> Value:
    """The familiarity (37): (1 + the held-out typicalities at or below a sample's) / (1 + all).

    They are counted by an unrolled binary search. Comparing every sample with every one of them
    would take gigabytes for a large batch.
    """
    graph, count = typicality.graph, len(held_out)
    # Entry i is the i-th smallest. The last is above any typicality, so a search stops before it.
    table = graph.constant(np.pad(held_out, 1, constant_values=np.finfo(np.float32).max))
    below = graph.constant(0.0)  # counts are in floating point, which every runtime can add
    for power in reversed(range(count.bit_length())):
        trial = (below + float(1 << power)).op("Min", count + 1.0)
        is_below = table.op("Gather", trial.cast(np.int64)).op("LessOrEqual", typicality)
        below = is_below.op("Where", trial, below)
    return (below + 1.0) / (count + 1.0)
