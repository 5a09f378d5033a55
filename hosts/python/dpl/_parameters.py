"""The parameters that the two estimators share."""

from dataclasses import KW_ONLY, dataclass
from inspect import cleandoc
from typing import TypeVar

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

_Class = TypeVar("_Class", bound=type)


def documented(estimator: _Class) -> _Class:
    """Ends an estimator's docstring with that of the parameters, which stands beside them."""
    estimator.__doc__ = (
        f"{cleandoc(estimator.__doc__ or '')}\n\n{cleandoc(Parameters.__doc__ or '')}"
    )
    return estimator


# A dataclass writes the very `__init__` that scikit-learn asks for: one that only stores.
@dataclass(repr=False, eq=False)
class Parameters(ClassifierMixin, BaseEstimator):
    """
    Parameters
    ----------
    atoms : int
        Atoms in each class's dictionaries.
    tau : float
        The weight that ties the codes to the analysis dictionary.
    lam : float
        The weight that silences a class's analysis dictionary on the other classes.
    gamma : float
        The ridge on the analysis dictionary. It is not a kernel parameter: see `width`.
    solver : {"optimal", "paper"}
        The deterministic solver, or the paper's Algorithm 1 from a seeded start.
    max_iterations : int
        The round limit.
    tolerance : float
        Stop when a round lowers the energy by at most this fraction.
    change_tolerance : float
        Stop when a round's |dP| + |dD| + |dA| is at most this.
    seed : int
        The seed of Algorithm 1's start and of the landmarks.
    standardize : bool
        Centre each feature and divide it by its spread, for features in different units. RBF
        then does not normalize by default, and other kernels get the bias.
    normalize : bool
        Scale samples to unit length, in training and prediction alike.
    bias : bool or float
        Append a constant feature: True sizes it from the data. Without it the linear method
        cannot tell y from -y, and does badly on centred data such as `StandardScaler` gives.
    balanced : bool
        Give every class the same total weight.
    kernel : {"linear", "polynomial", "rbf"}
        The kernel.
    width : float
        The kernel's width, relative to the spread of the data.
    degree : int
        The polynomial kernel's degree.
    landmarks : int or array-like of shape (n_landmarks, n_features)
        The most samples that a kernel draws as its landmarks, or the landmarks themselves.
    threads : int
        The most threads that a call uses. Results do not depend on it.
    memory_limit : int
        Refuse, with MemoryError, a job estimated to need more bytes than this.
    verbose : bool
        Show a progress bar while training.

    Attributes
    ----------
    classes_, ids_, synthesis_, analysis_, report_, settings_, statistics_
        See each property.
    n_features_in_ : int
        The number of features.
    feature_names_in_ : ndarray of shape (n_features,)
        The column names, if X was a data frame.
    """

    atoms: int | None = None
    tau: float | None = None
    lam: float | None = None
    gamma: float | None = None
    _: KW_ONLY
    solver: str | None = None
    max_iterations: int | None = None
    tolerance: float | None = None
    change_tolerance: float | None = None
    seed: int | None = None
    standardize: bool | None = None
    normalize: bool | None = None
    bias: bool | float | None = None
    balanced: bool | None = None
    kernel: str | None = None
    width: float | None = None
    degree: int | None = None
    landmarks: int | ArrayLike | None = None
    threads: int | None = None
    memory_limit: int | None = None
    verbose: bool = False
