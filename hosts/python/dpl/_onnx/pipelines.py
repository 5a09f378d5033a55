"""How skl2onnx converts our estimators: alone, in pipelines or in ensembles."""

import warnings
from typing import Any

import numpy as np
from skl2onnx import update_registered_converter
from skl2onnx.common.data_types import DoubleTensorType, guess_data_type, guess_numpy_type
from skl2onnx.common.utils import check_input_and_output_numbers
from skl2onnx.helpers.integration import add_onnx_graph

from .._report import DPLWarning
from . import ensembles
from .export import export
from .outputs import Outputs
from .precision import input_needs_double
from .stored import Stored

_ALIAS = "Libdpl"
_OPTIONS = "nocl", "output_class_labels", "raw_scores"


def register(estimator: type) -> None:
    # A pipeline sets `zipmap` for every classifier in it, so the option has to be accepted. It
    # changes nothing: the outputs are always tensors.
    options = {name: [True, False] for name in (*_OPTIONS, "zipmap")}
    update_registered_converter(
        estimator, _ALIAS, _infer_types, _convert, parser=_parse, options=options
    )


def _outputs(scope: Any, estimator: Any, asked: Any) -> Outputs:
    """The outputs, under the options that `asked` has: the scope or the container."""
    member = ensembles.as_member(scope, estimator)
    given = asked.get_options(member, {}) | asked.get_options(estimator, {})
    options = {name: given.get(name, False) for name in _OPTIONS}
    if member is not estimator and estimator._model.classes.ascending.dtype.kind == "U":
        options["nocl"] = True  # skl2onnx casts a member pipeline's label to an integer
    one_score = ensembles.takes_one_score(ensembles.holder(scope, member))
    return Outputs(estimator._model, getattr(estimator, "offset_", None), one_score, **options)


def _types(scope: Any, estimator: Any, inputs: list[Any]) -> dict[str, Any]:
    """skl2onnx's type for each output."""
    real = np.float64 if isinstance(inputs[0].type, DoubleTensorType) else np.float32
    outputs, types = _outputs(scope, estimator, scope), {}
    for name, (dtype, *shape) in outputs.types(real).items():
        ((_, like),) = guess_data_type(np.empty(0, dtype))
        types[name] = type(like)([None if size == "n" else size for size in shape])
    return types


def _parse(scope: Any, model: Any, inputs: list[Any], custom_parsers: object = None) -> Any:
    operator = scope.declare_local_operator(_ALIAS, model)
    operator.inputs = inputs
    outputs = list(_types(scope, model, inputs).items())
    for output in outputs if ensembles.as_member(scope, model) is model else outputs[:2]:
        operator.outputs.append(scope.declare_local_variable(*output))
    return operator.outputs


def _infer_types(operator: Any) -> None:
    check_input_and_output_numbers(operator, input_count_range=1)
    types = _types(operator.scope_inst, operator.raw_operator, operator.inputs).values()
    # An ensemble declares its members' outputs itself, and only the first two.
    for output, own in zip(operator.outputs, types, strict=False):
        output.type = own


def _convert(scope: Any, operator: Any, container: Any) -> None:
    estimator, given = operator.raw_operator, guess_numpy_type(operator.inputs[0].type)
    if given == np.float32 and input_needs_double(Stored(estimator._model.to_bytes())):
        warnings.warn(
            "float32 cannot hold this model's features, which are large beside their spread, so "
            "rounding them to it changes labels: convert with an input of float64",
            DPLWarning,
            stacklevel=2,
        )
    outputs = _outputs(scope, estimator, container)
    ensemble = ensembles.holder(scope, ensembles.as_member(scope, estimator))
    if ensemble is not None and not (outputs.model.has_probabilities or outputs.raw_scores):
        label = operator.outputs[0].onnx_name
        ensembles.admit_without_probabilities(ensemble, label, scope, container)
    add_onnx_graph(scope, operator, container, export(outputs, given))
