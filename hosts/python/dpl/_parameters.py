"""The parameters that the two classifiers share, and their documentation."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from inspect import cleandoc
from typing import Any, TypeVar

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

_Class = TypeVar("_Class", bound=type)


def documented(estimator: _Class) -> _Class:
    """A class decorator that appends the docstring of `Parameters` to an estimator's own."""
    estimator.__doc__ = (
        f"{cleandoc(estimator.__doc__ or '')}\n\n{cleandoc(Parameters.__doc__ or '')}"
    )
    return estimator


# A dataclass generates the `__init__` that scikit-learn asks for: one that only stores its
# arguments. Its defaults are class attributes, so old pickles get them for newer parameters.
@dataclass(repr=False, eq=False)
class Parameters(ClassifierMixin, BaseEstimator):
    """
    Parameters
    ----------
    atoms : int
        The number of atoms (dictionary columns) that are trained for each class.
    tau : float
        How strongly the codes are tied to what the analysis dictionary computes from a sample.
        Setting `tau`, `lam` or `gamma` asks for the paper's model, so `DPLClassifier` then chooses
        nothing. ``tau=0.05`` alone gives the paper's settings for faces.
    lam : float
        How strongly a class's analysis dictionary is made to ignore the other classes.
    gamma : float
        The ridge penalty on the analysis dictionary. It is not a kernel parameter: see `width`.
    rank : int
        Keep only this many principal codes in each class: the combinations of its atoms that
        matter most. The model is smaller and faster, and still has dictionaries.
    max_bytes : int
        Return the best model whose saved file has at most this many bytes. The library chooses
        the codes, precision and landmarks, and `report_` shows them. Such a model only classifies.
    solver : {"optimal", "paper"}
        The library's deterministic solver, or the paper's Algorithm 1 from a random start.
    max_iterations : int
        The most rounds that the solver runs.
    tolerance : float
        Stop when a round lowers the energy (the training objective) by at most this fraction.
    change_tolerance : float
        Stop when a round changes the dictionaries and codes by at most this, in total norm.
    seed : int
        The seed for drawing landmarks and folds, and for the start of Algorithm 1.
    fill_missing : bool
        Let NaN stand for a gap, which takes its feature's mean in the training samples.
    standardize : bool
        Centre each feature and divide it by its spread, for features in different units. This
        changes two defaults: `normalize` is off under RBF, and `bias` is on under other kernels.
    normalize : bool
        Scale samples to unit length, in training and prediction alike.
    bias : bool or float
        Append a constant feature with this value, or for True a value chosen from the data.
        Without it a linear model gives x and -x the same label.
    balanced : bool
        Give every class the same total weight, in training and in choosing settings.
    boost_rare : bool
        Help classes that have far fewer samples than the rest, such as newly enrolled ones. It
        is `balanced`, but fits `rare_offset` even when `tau`, `lam` or `gamma` is set.
    rare_offset : float
        The correction for classes of unequal size, from -1 to 1. A class's residual grows by this
        fraction of the sample's squared length for each factor of e in the class's size.
    recall : dict
        An operating point for one class, such as ``{"defect": 0.95}``: the fraction of its
        samples that `predict` must catch. Held-out samples set the class's offset for that.
    kernel : {"linear", "polynomial", "rbf"}
        How samples are compared. "rbf" is usually more accurate than "linear", but larger.
    width : float
        The kernel's width, relative to the spread of the data.
    degree : int
        The polynomial kernel's degree.
    landmarks : int or array-like of shape (n_landmarks, n_features)
        Landmarks are the points that a kernel compares every sample with. Give the most that
        are made from the training samples, or the landmarks themselves.
    samples_per_landmark : int
        The fewest neighbouring samples that each landmark is the mean of. The default of 3 keeps
        the training samples out of the model. With 1, the landmarks are samples.
    threads : int
        The most threads that a call uses: by default OMP_NUM_THREADS if that is set, and
        otherwise every core. Results do not depend on it.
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
    rank: int | None = None
    max_bytes: int | None = None
    solver: str | None = None
    max_iterations: int | None = None
    tolerance: float | None = None
    change_tolerance: float | None = None
    seed: int | None = None
    fill_missing: bool | None = None
    standardize: bool | None = None
    normalize: bool | None = None
    bias: bool | float | None = None
    balanced: bool | None = None
    boost_rare: bool | None = None
    rare_offset: float | None = None
    recall: Mapping[Any, float] | None = None
    kernel: str | None = None
    width: float | None = None
    degree: int | None = None
    landmarks: int | ArrayLike | None = None
    samples_per_landmark: int | None = None
    threads: int | None = None
    memory_limit: int | None = None
    verbose: bool = False
