"""DPLClassifierCV: training with settings chosen by cross-validation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import GroupKFold, check_cv

from . import _labels
from ._arrays import Integers, Samples, samples
from ._base import BaseDPL
from ._classifier import DPLClassifier
from ._handle import parameter
from ._library import FilePath, lib, span
from ._model import Model
from ._options import SEARCHABLE, named
from ._statistics import Statistics, gallery


@dataclass(repr=False, eq=False, kw_only=True)
class DPLClassifierCV(BaseDPL):
    """DPL that chooses its own settings by cross-validation, and gives calibrated probabilities.

    It takes every parameter of `DPLClassifier` but `probability`. Of `lam`, `gamma`, `standardize`,
    `bias`, `kernel`, `width`, `atoms`, `rank`, `landmarks` and `rare_offset`, those left at None
    are searched and the others stay fixed. The smallest model that scores as well as the best is
    then trained on all the samples. With `max_bytes`, only models that fit are searched.

    Parameters
    ----------
    grid : dict of lists
        The values to try for any of "atoms", "tau", "lam", "gamma", "kernel", "width", "bias" and
        "standardize". An empty list asks for the library's own, which is how tau joins the search.
    grid_only : bool
        Make a plain sweep: score every combination in `grid` on real folds, and search nothing
        else. `cv_results_` then has exactly those rows, and other parameters keep their defaults.
    folds : int
        The number of folds. They are stratified, and drawn with `seed`.
    cv : int, scikit-learn splitter, or iterable of (train, test) indices
        Folds in scikit-learn's terms, instead of `folds`. Each sample must be held out exactly
        once, and each split must train on all the others.
    search_samples : int
        The most samples that are cross-validated.

    Attributes
    ----------
    best_params_, best_score_, best_index_, cv_results_
        See each property. The attributes of a `DPLClassifier` after `fit` are here too.
    """

    grid: Mapping[str, Iterable[Any]] | None = None
    grid_only: bool | None = None
    folds: int | None = None
    cv: Any = None
    search_samples: int | None = None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Search, then train on all the rows of X.

        Samples with the same value in `groups`, such as the frames of one clip, are held out
        together. The library deals the groups into folds. With `folds`, `GroupKFold` does.
        """
        x, (settings, cv) = samples(X, at_least=1), self._settings_and_splitter()
        groups = _labels.groups(groups, x.shape[0])
        if groups is not None and settings["folds"] is not None:
            cv = GroupKFold(settings["folds"])
        folds = span(None if cv is None else _assign_folds(cv, x, y, groups))
        settings["groups"] = groups
        model = Model.fit(lib.dpl_tune, x, y, sample_weight, named(settings, X), *folds)
        return self._adopt(model, X)

    def fit_statistics(self, statistics: Statistics) -> Self:
        """Search afresh on the samples that a gallery keeps. The gallery does not change.

        The scaling and the kernel are searched too. Settings that no search chooses, such as
        `boost_rare` and `max_bytes`, default to those that the gallery remembers. A stream has no
        samples to search on.
        """
        settings, cv = self._settings_and_splitter()
        if cv is not None:
            raise ValueError("a gallery has no rows for cv to split: give a number of folds")
        return self._adopt(gallery(statistics)._train(settings, call=lib.dpl_stats_tune))

    def _settings_and_splitter(self) -> tuple[dict[str, Any], Any]:
        """The settings for the library, and `cv` unless that is only a number of folds."""
        settings = self.get_params(deep=False)
        cv = settings.pop("cv")
        if cv is not None and self.folds is not None:
            raise ValueError("give folds or cv, not both")
        return (settings | {"folds": cv}, None) if isinstance(cv, Integral) else (settings, cv)

    def compact(self) -> DPLClassifier:
        """A calibrated `DPLClassifier` of half the size. It leaves the table of scores behind."""
        compact = DPLClassifier(**self.settings_, **self._resources)
        if hasattr(self, "feature_names_in_"):
            compact.feature_names_in_ = self.feature_names_in_
        compact._state = self._model.compact(self._resources)
        compact.n_features_in_ = self.n_features_in_
        return compact

    @property
    def best_params_(self) -> dict[str, Any]:
        """The settings that won, as `DPLClassifier` takes them to train the same model.

        `rare_offset`, `max_bytes`, `boost_rare`, `recall` and `fill_missing` are included if they
        are on. Any other parameter that is never searched, such as `seed`, must be given again.
        `settings_` has them all.
        """
        value = self._model.value
        best = {name: value(name) for name in (*SEARCHABLE, "rank")}
        landmarks = parameter("landmarks", self._model.scores("landmarks")[self.best_index_])
        if landmarks and self.landmarks is None:
            best["landmarks"] = landmarks
        optional = "rare_offset", "max_bytes", "boost_rare", "recall", "fill_missing"
        return best | {name: value(name) for name in optional if value(name)}

    @property
    def best_score_(self) -> float:
        """The winner's accuracy on the held-out folds."""
        return float(self._model.value("accuracy"))

    @property
    def best_index_(self) -> int:
        """The winner's row in `cv_results_`."""
        return int(self._model.value("chosen"))

    @property
    def cv_results_(self) -> dict[str, Any]:
        """The table of scores as a dict of columns, simplest candidate first.

        The columns are "params", one such as "param_lam" for each setting, "mean_test_score" (the
        held-out accuracy), "std_test_score" (its standard deviation over the folds),
        "split0_test_score" and so on (the accuracy on each fold), "mean_test_recall_macro" (the
        mean of the classes' recalls), "mean_test_log_loss" and "mean_test_brier". Scores are NaN
        where training failed, and for a fold on which a candidate was not scored.
        "estimate" marks the rows that were scored by a formula instead of by training on folds.
        They have no scores for single folds, and there are none with ``grid_only=True``.
        """
        scores = self._model.scores
        names = (*SEARCHABLE, "rank", "rare_offset") + ("landmarks",) * (self.landmarks is None)
        columns = {name: [parameter(name, v) for v in scores(name)] for name in names}
        rows, folds = zip(*columns.values(), strict=True), range(self._model.value("folds"))
        return {
            "params": [dict(zip(columns, row, strict=True)) for row in rows],
            **{f"param_{name}": np.array(column, object) for name, column in columns.items()},
            **{f"split{fold}_test_score": scores("fold_accuracy", fold) for fold in folds},
            "mean_test_score": scores("accuracy"),
            "std_test_score": scores("accuracy_spread"),
            "mean_test_recall_macro": scores("mean_recall"),
            "mean_test_log_loss": scores("log_loss"),
            "mean_test_brier": scores("brier"),
            "estimate": scores("estimate") > 0,
        }

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a tuned model that any host of libdpl saved, with its table of scores."""
        model = Model.load(path)
        if not model.value("candidates"):
            raise ValueError(
                f"{path} holds a model that was not tuned, or is compact: use DPLClassifier.load"
            )
        return cls()._adopt(model)


def _assign_folds(cv: Any, x: Samples, y: ArrayLike, groups: ArrayLike | None) -> Integers:
    """For each sample, the number of the split of `cv` that holds it out."""
    folds, everyone = np.full(x.shape[0], -1, np.int64), np.arange(x.shape[0])
    for fold, (train, test) in enumerate(check_cv(cv).split(x, _labels.clean(y), groups)):
        together = np.sort(np.concatenate([everyone[train], everyone[test]]))
        if np.any(folds[test] >= 0) or not np.array_equal(together, everyone):
            break
        folds[test] = fold
    else:
        if np.all(folds >= 0):
            return folds
    raise ValueError("cv must hold out each sample exactly once, and train on all the others")
