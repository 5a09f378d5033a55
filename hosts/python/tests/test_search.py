"""DPLClassifierCV."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.metrics import log_loss, recall_score
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)

from dpl import DPLClassifier, DPLClassifierCV, DPLWarning

FIXED = {"atoms": 12, "kernel": "linear", "bias": False, "gamma": 1e-3}
GRID = {"lam": [1e-3, 3.0]}


@pytest.fixture(scope="module")
def tuned(digits):
    return DPLClassifierCV().fit(digits.X, digits.words)


def test_the_default_search_beats_the_defaults(digits, fitted, tuned):
    ours = tuned.score(digits.test, digits.names[digits.truth])
    assert ours > fitted.score(digits.test, digits.truth)


def test_best_params_refit_the_same_model(digits, tuned, assert_same):
    assert_same(DPLClassifier(**tuned.best_params_).fit(digits.X, digits.words), tuned)


def test_the_table_holds_the_winner(tuned):
    table = pd.DataFrame(tuned.cv_results_)
    assert {"linear", "rbf"} <= set(table.param_kernel)
    winner = table.iloc[tuned.best_index_]
    assert winner.mean_test_score == tuned.best_score_
    assert winner.params["lam"] == winner.param_lam == tuned.best_params_["lam"]


def test_probabilities_are_calibrated_and_agree_with_labels(digits, tuned):
    probabilities = tuned.predict_proba(digits.test)
    assert_allclose(probabilities.sum(1), 1)
    assert_array_equal(tuned.classes_[probabilities.argmax(1)], tuned.predict(digits.test))
    assert log_loss(digits.names[digits.truth], probabilities) < 0.15


def test_a_file_keeps_probabilities_and_scores(digits, fitted, tuned, tmp_path):
    tuned.save(tmp_path / "tuned")
    loaded = DPLClassifierCV.load(tmp_path / "tuned")
    assert_array_equal(loaded.predict_proba(digits.test), tuned.predict_proba(digits.test))
    assert pd.DataFrame(loaded.cv_results_).equals(pd.DataFrame(tuned.cv_results_))
    fitted.save(tmp_path / "plain")
    with pytest.raises(ValueError, match="not tuned"):
        DPLClassifierCV.load(tmp_path / "plain")


def test_a_grid_takes_names_flags_and_the_librarys_own_lists(digits):
    grid = {"kernel": ["linear", "rbf"], "bias": [False, True], "tau": []}
    search = DPLClassifierCV(lam=0.01, gamma=0.001, width=1, grid=grid, folds=2)
    table = search.fit(digits.X[:200], digits.y[:200]).cv_results_
    assert set(table["param_kernel"]) == {"linear", "rbf"}
    assert set(table["param_lam"]) == {0.01}
    assert len(set(table["param_bias"])) == 2
    assert len(set(table["param_tau"])) > 1


@pytest.mark.parametrize(
    ("params", "splitter"),
    [
        ({}, LeaveOneGroupOut()),
        ({"folds": 2}, GroupKFold(2)),
        ({"cv": 2}, GroupKFold(2)),
        ({"cv": GroupKFold(3)}, GroupKFold(3)),
    ],
)
def test_grouped_scores_are_those_of_scikit_learn(digits, params, splitter):
    X, y, groups = digits.X, digits.y, digits.names[np.arange(len(digits.y)) // 200]
    search = DPLClassifierCV(**FIXED, **params, grid=GRID).fit(X, y, groups=groups)
    table = search.cv_results_
    assert len(table["params"]) == 2
    for candidate, score in zip(table["params"], table["mean_test_score"], strict=True):
        held_out = cross_val_predict(DPLClassifier(**candidate), X, y, groups=groups, cv=splitter)
        assert score == pytest.approx(np.mean(held_out == y))


def test_a_plain_sweep_has_just_its_own_rows_and_their_spread(digits):
    grid, cv = {"lam": [1e-4, 1e-3, 0.01, 0.1], "tau": [0.01, 0.05, 0.25]}, KFold(3)
    X, y = digits.X[:150], digits.y[:150]
    table = pd.DataFrame(DPLClassifierCV(grid=grid, grid_only=True, cv=cv).fit(X, y).cv_results_)
    assert sorted(zip(table.param_lam, table.param_tau, strict=True)) == [*product(*grid.values())]
    assert not table.estimate.any()
    for row in table.itertuples():
        scores = cross_val_score(DPLClassifier(**row.params), X, y, cv=cv)
        assert row.mean_test_score == pytest.approx(scores.mean())
        assert row.std_test_score == pytest.approx(scores.std())
        assert_allclose([getattr(row, f"split{fold}_test_score") for fold in range(3)], scores)
        held_out = cross_val_predict(DPLClassifier(**row.params), X, y, cv=cv)
        recall = recall_score(y, held_out, average="macro")
        assert row.mean_test_recall_macro == pytest.approx(recall)
    assert "split3_test_score" not in table


def test_groups_keep_near_copies_from_flattering_any_score(digits):
    rng = np.random.default_rng(0)
    order = rng.permutation(len(digits.y))
    clips = np.repeat(order[:200], 3)
    X, test = (x + rng.normal(0, 2, x.shape) for x in (digits.X[clips], digits.X[order[200:]]))
    y = digits.y[clips]
    own = np.arange(600)  # a group for each sample says that they are independent
    for model in DPLClassifier(kernel="rbf", probability=True), DPLClassifierCV(kernel="rbf"):
        rejected = [
            np.mean(model.fit(X, y, groups=groups).familiarity(test) <= 0.05)
            for groups in (own, clips.astype(str))
        ]
        assert rejected[1] < 0.1 < rejected[0] / 2
    held_out = [DPLClassifier(kernel="rbf").held_out_residuals(X, y, g) for g in (own, clips)]
    assert held_out[1][own, y].mean() > 1.3 * held_out[0][own, y].mean()
    with pytest.raises(ValueError, match="2 groups for 600 samples"):
        DPLClassifier(probability=True).fit(X, y, groups=[1, 2])


@pytest.mark.parametrize(
    ("params", "error", "message"),
    [
        ({"grid": {"lambda": [1]}}, ValueError, "only these can be searched"),
        ({"grid": {"kernel": "rbf"}}, TypeError, "must be a list"),
        ({"grid": [GRID]}, TypeError, "dict of lists"),
        ({"grid": {"gamma": [-1]}}, ValueError, "gamma"),
        ({"folds": 1}, ValueError, "folds"),
        ({"folds": 3, "cv": 3}, ValueError, "not both"),
        ({"cv": ShuffleSplit(random_state=0)}, ValueError, "exactly once"),
        ({"cv": TimeSeriesSplit()}, ValueError, "exactly once"),
    ],
)
def test_a_bad_search_is_explained(digits, params, error, message):
    with pytest.raises(error, match=message):
        DPLClassifierCV(**params).fit(digits.X, digits.y)


def test_a_table_in_unlike_units_is_standardised():
    X, y = load_wine(return_X_y=True)
    X = np.column_stack([X, 1e6 * np.random.default_rng(0).random(len(y))])
    search = DPLClassifierCV().fit(X[::2], y[::2])
    assert search.best_params_["standardize"] is True
    assert search.score(X[1::2], y[1::2]) > 0.95


def test_groups_that_are_the_labels_are_refused(digits):
    with pytest.raises(ValueError, match="groups are the labels"):
        DPLClassifierCV().fit(digits.X, digits.y, groups=digits.words)


def test_every_way_of_training_warns_of_a_useless_model(digits, fitted):
    X, y = digits.X + 1e4, digits.y
    fixed = {"standardize": False, "kernel": "linear", "bias": False, "lam": 3e-3, "gamma": 1e-4}
    for train in [
        DPLClassifier(tau=0.05).fit,
        DPLClassifier(tau=0.05).partial_fit,
        DPLClassifierCV(**fixed).fit,
    ]:
        with pytest.warns(DPLWarning, match="cannot tell"):
            assert "cannot tell" in train(X, y).report_.warning
    assert (fitted.report_.warning, fitted.report_.warnings) == (None, ())
    assert DPLClassifier().fit(X, y).score(digits.test + 1e4, digits.truth) > 0.95
