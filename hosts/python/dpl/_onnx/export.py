"""A model as an ONNX model: its input, its precision, its outputs and its metadata."""

import json

import numpy as np
from numpy.typing import DTypeLike
from onnx import ModelProto, checker, helper

from .._library import VERSION
from .graph import Graph
from .outputs import Outputs
from .precision import in_single, input_needs_double
from .stored import Stored


def export(outputs: Outputs, given: DTypeLike | None = None) -> ModelProto:
    """The ONNX model. Its input has the type `given`, or else the narrowest that is enough."""
    model = outputs.model
    stored = Stored(model.to_bytes())
    needs_double = input_needs_double(stored)
    given = np.dtype((np.float64 if needs_double else np.float32) if given is None else given)
    real = np.float64 if given == np.float64 else np.float32
    single = None if needs_double or real is np.float64 else in_single(model, stored)
    stored, graph = single or stored, Graph(np.float32 if single else np.float64)
    if sum(tensor.nbytes for tensor in stored.tensors.values()) > checker.MAXIMUM_PROTOBUF:
        raise ValueError("an ONNX model holds at most 2 GB: train with max_bytes or rank")

    values = outputs.values(graph.input("X", given, model.n_features).cast(graph.real), stored)
    for name, (dtype, *shape) in outputs.types(real).items():
        graph.output(
            name, values[name].cast(real) if dtype is real else values[name], dtype, *shape
        )
    exported = graph.model(producer_name="libdpl", producer_version=VERSION)
    lists = {"classes": outputs.labels.tolist(), "feature_names": model.feature_names}
    helper.set_model_props(exported, {key: json.dumps(own) for key, own in lists.items() if own})
    return exported
