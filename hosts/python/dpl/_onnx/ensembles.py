"""What skl2onnx's converters for ensembles expect of a member.

They are written for members that have probabilities, and need some help with one that has none.
"""

from typing import Any

from onnx import TensorProto
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.pipeline import Pipeline


def as_member(scope: Any, estimator: Any) -> Any:
    """What an ensemble holds: the pipeline that ends in this estimator, or else the estimator.

    skl2onnx takes any other pipeline apart, so only a member has an operator of its own.
    """
    for operator in scope.operators.values():
        model = operator.raw_operator
        if isinstance(model, Pipeline) and model.steps[-1][1] is estimator:
            return as_member(scope, model)
    return estimator


def holder(scope: Any, member: Any) -> Any:
    """The ensemble that has this among its `estimators_`, or None."""
    models = (operator.raw_operator for operator in scope.operators.values())
    holders = (m for m in models if any(own is member for own in getattr(m, "estimators_", ())))
    return next(holders, None)


def takes_one_score(ensemble: Any) -> bool:
    """Whether the ensemble was trained on `decision_function` for two classes: a single column."""
    return (
        isinstance(ensemble, StackingClassifier)
        and len(ensemble.classes_) == 2
        and "decision_function" in ensemble.stack_method_
    )


def admit_without_probabilities(ensemble: Any, label: str, scope: Any, container: Any) -> None:
    """Fit in a member whose second output is only scores. `label` is the name of its first."""
    if isinstance(ensemble, BaggingClassifier):
        # From opset 13 on, skl2onnx adds up the members' votes along the axis of the samples.
        node = _reader(container, label)
        while node.op_type != "ReduceSum":
            node = _reader(container, node.output[0])
        node.input[1] = scope.get_unique_variable_name("members_axis")
        container.add_initializer(node.input[1], TensorProto.INT64, [1], [0])
    elif not isinstance(ensemble, StackingClassifier | VotingClassifier):
        raise ValueError(
            f"skl2onnx converts {type(ensemble).__name__} from its members' probabilities: give "
            "them probability=True"
        )


def _reader(container: Any, name: str) -> Any:
    return next(node for node in container.nodes if name in node.input)
