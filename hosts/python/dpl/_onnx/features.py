"""Scaling and kernels as ONNX nodes, in the steps that docs/formats.md gives."""

import numpy as np

from .._arrays import Array
from .graph import Value
from .stored import Stored


def filled(x: Value, stored: Stored) -> Value:
    """The samples with the feature's mean for each NaN, if the model fills gaps."""
    if "fill" not in stored.tensors:
        return x
    return x.op("Equal", x).op("Where", x, stored.tensors["fill"])


def scaled(x: Value, stored: Stored) -> Value:
    """Filled samples after the rest of the model's scaling, (n, q)."""
    fields, tensors = stored.fields, stored.tensors
    if "center" in tensors:
        x = (x - tensors["center"]) * tensors["factor"]
    if fields["bias"] > 0:
        x = x.op("Pad", [0, 0, 0, 1], float(fields["bias"]))
    if fields["normalize"]:
        x = x.unit()
    return x - tensors["origin"] if "origin" in tensors else x


def mapped(y: Value, stored: Stored) -> tuple[Value, Value]:
    """Scaled samples as the dictionaries take them, (n, d), and each one's κ(y, y), (n, 1)."""
    if not (kernel := stored.fields["kernel"]):
        return y, (y * y).sum()
    # In units of the spread, squares stay within the range of single precision.
    width, y = float(kernel["width"]), y * float(kernel["spread"]) ** -0.5
    # The runtime evaluates constant expressions once, when it loads the model.
    points = y.graph.widened(landmarks(stored).T)
    if "landmark_scales" in stored.tensors:
        points = points * y.graph.widened(stored.tensors["landmark_scales"])
    xy, yy = y @ points, (y * y).sum()
    if kernel["kind"] == "polynomial":
        k, own = (
            ((dot + width) / (width + 1)).op("Pow", float(kernel["degree"])) for dot in (xy, yy)
        )
        return k, own
    distances = (yy + (points * points).op("ReduceSum", [0]) - xy * 2.0).at_least(0.0)
    return (distances / -width).op("Exp"), y.graph.constant(1.0)


def landmarks(stored: Stored) -> Array:
    """The landmarks over the root of the spread, in their stored type, before any scales."""
    points = stored.tensors["landmarks"]
    return (
        points * stored.fields["kernel"]["spread"] ** -0.5 if points.dtype == np.float64 else points
    )
