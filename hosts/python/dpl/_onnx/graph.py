"""An ONNX graph that is built by writing ordinary arithmetic on its values."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

# Only operators whose inputs and attributes are the same in every later opset are used, because
# skl2onnx may place the graph in a model of any of them.
OPSET = 13

Operand: TypeAlias = "Value | ArrayLike"


def element(dtype: DTypeLike) -> int:
    """ONNX's code for a NumPy type."""
    return int(helper.np_dtype_to_tensor_dtype(_held_as(np.dtype(dtype))))


def _held_as(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype(object) if dtype.kind == "U" else dtype  # as onnx wants text


class Graph:
    """Collects nodes and constants, and names them. It computes in the type `real`."""

    def __init__(self, real: DTypeLike) -> None:
        self.real: np.dtype[Any] = np.dtype(real)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []

    def input(self, name: str, dtype: DTypeLike, *shape: int) -> "Value":
        """An input with any number of rows, each of this shape."""
        self._inputs.append(helper.make_tensor_value_info(name, element(dtype), ["n", *shape]))
        return Value(self, name)

    def output(self, name: str, value: "Value", dtype: DTypeLike, *shape: int | str) -> None:
        self._outputs.append(helper.make_tensor_value_info(name, element(dtype), shape))
        self._nodes.append(helper.make_node("Identity", [value.name], [name], name))

    def constant(self, values: Operand) -> "Value":
        """A constant in the type that it has in NumPy, except that a double becomes `real`."""
        if isinstance(values, Value):
            return values
        array = np.asarray(values)
        return self.verbatim(array.astype(self.real) if array.dtype == np.float64 else array)

    def verbatim(self, array: NDArray[Any]) -> "Value":
        """A constant of exactly this type."""
        name = f"dpl_c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array.astype(_held_as(array.dtype)), name))
        return Value(self, name)

    def widened(self, values: NDArray[Any]) -> "Value":
        """A constant that stays in its own narrow type in the file, and is `real` in use."""
        if values.dtype == np.int16:  # the WebGPU build of ONNX Runtime cannot convert this type
            high, low = (values >> 8).astype(np.int8), ((values & 255) - 128).astype(np.int8)
            return self.widened(high) * 256.0 + self.widened(low) + 128.0
        value = self.constant(values)
        return value if values.dtype in (self.real, np.float64) else value.cast(self.real)

    def op(self, kind: str, *inputs: Operand, **attributes: Any) -> "Value":
        names, name = [self.constant(value).name for value in inputs], f"dpl_v{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [name], name, **attributes))
        return Value(self, name)

    def model(self, **fields: Any) -> ModelProto:
        opsets = [helper.make_opsetid("", OPSET)]
        graph = helper.make_graph(self._nodes, "dpl", self._inputs, self._outputs, self._constants)
        # The default is the newest version of the file format, which older runtimes refuse.
        version = helper.find_min_ir_version_for(opsets)
        return helper.make_model(graph, opset_imports=opsets, ir_version=version, **fields)


@dataclass(frozen=True)
class Value:
    """A tensor in a graph. Operators and methods add a node, and return its result."""

    graph: Graph
    name: str

    def op(self, kind: str, *more: Operand, **attributes: Any) -> "Value":
        return self.graph.op(kind, self, *more, **attributes)

    def cast(self, dtype: DTypeLike) -> "Value":
        return self.op("Cast", to=element(dtype))

    def sum(self) -> "Value":
        """The sum of each row, as a column."""
        return self.op("ReduceSum", [1])

    def max(self) -> "Value":
        """The largest value of each row, as a column. ReduceMax would tie the graph to an opset."""
        return self.op("GatherElements", self.op("ArgMax", axis=1), axis=1)

    def at_least(self, floor: Operand) -> "Value":
        return self.op("Max", floor)

    def unit(self) -> "Value":
        """Each row at unit length. It is divided by its largest value first, lest it overflow."""
        tame = self / self.op("Abs").max().at_least(np.finfo(self.graph.real).tiny)
        return tame * (tame * tame).sum().op("Sqrt").inverse()

    def inverse(self) -> "Value":
        """One over a value that is 0 or more. It stays finite, so that 0 times it is 0."""
        return self.graph.op("Div", 1.0, self.at_least(np.finfo(self.graph.real).tiny))

    def __add__(self, other: Operand) -> "Value":
        return self.op("Add", other)

    def __sub__(self, other: Operand) -> "Value":
        return self.op("Sub", other)

    def __rsub__(self, other: float) -> "Value":
        return self.graph.op("Sub", other, self)

    def __mul__(self, other: Operand) -> "Value":
        return self.op("Mul", other)

    def __truediv__(self, other: Operand) -> "Value":
        return self.op("Div", other)

    def __matmul__(self, other: Operand) -> "Value":
        return self.op("MatMul", other)
