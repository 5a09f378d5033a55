"""What plain training chooses, and how the estimators show it."""

import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_wine

from dpl import DPLClassifier, DPLClassifierCV, DPLWarning

CHOSEN = "standardize", "normalize", "bias", "lam", "gamma", "rare_offset"


@pytest.fixture(scope="module")
def faults():
    """Every tenth row is a fault, which is 3 higher in its first feature."""
    i = np.arange(100)
    is_fault = i % 10 == 0
    X = np.column_stack([5 + 3 * is_fault + 7 * i % 11 / 10, 5 + 5 * i % 13 / 10])
    return X, np.where(is_fault, "fault", "fine")


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_unset_parameters_are_left_to_the_library(faults, method):
    temperatures = [[1], [2], [3], [31], [32], [33]], ["cold"] * 3 + ["hot"] * 3
    for X, y in temperatures, faults:
        model = getattr(DPLClassifier(), method)(X, y)
        assert_array_equal(model.predict(X), y)
        assert model.get_params() == DPLClassifier().get_params()


def test_off_is_not_unset():
    X, y = load_wine(return_X_y=True)
    assert DPLClassifier().fit(X, y).settings_["standardize"] is True
    off = DPLClassifier(standardize=False, bias=False, rare_offset=0).fit(X, y).settings_
    assert (off["standardize"], off["bias"], off["rare_offset"]) == (False, False, 0)


@pytest.mark.parametrize("given", [{"tau": 0.05}, {"lam": 3e-3}, {"gamma": 1e-4}])
def test_a_weight_of_the_energy_asks_for_the_papers_model(given):
    settings = DPLClassifier(**given).fit(*load_wine(return_X_y=True)).settings_
    assert [settings[name] for name in CHOSEN] == [False, True, False, 3e-3, 1e-4, 0]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_what_was_chosen_trains_the_same_model_again(digits, tmp_path, kernel, assert_same):
    rows = np.flatnonzero((digits.y[:400] > 2) | (np.arange(400) < 50))  # three classes are rare
    X, y = digits.X[rows], digits.words[rows]
    model = DPLClassifier(kernel=kernel, balanced=True).fit(X, y)
    assert model.settings_["rare_offset"] > 0
    model.save(tmp_path / "model")
    for again in (
        clone(model).set_params(**{name: model.settings_[name] for name in CHOSEN}),
        DPLClassifier(**model.settings_),
        clone(DPLClassifier.load(tmp_path / "model")),
    ):
        assert_same(again.fit(X, y), model)


def test_an_offset_follows_the_size_of_each_class(digits):
    X, y = digits.X[:100], np.where(digits.y[:100] == 0, "zero", "others")
    plain, offset = (DPLClassifier(3, 0.05, rare_offset=o).fit(X, y) for o in (None, 0.25))
    sizes = np.unique(y, return_counts=True)[1]
    growth = pickle.loads(pickle.dumps(offset)).residuals(X) - plain.residuals(X)
    assert_allclose(growth, np.tile(0.25 * np.log(sizes / sizes.min()), (100, 1)), atol=1e-9)


def test_equal_classes_do_not_fix_the_offset_of_a_later_fit(digits, tmp_path):
    rows = np.concatenate([np.flatnonzero(digits.y == k)[:20] for k in range(10)])
    tuned = DPLClassifierCV(kernel="linear", boost_rare=True).fit(digits.X[rows], digits.y[rows])
    tuned.save(tmp_path / "model")
    for later in DPLClassifier(**tuned.best_params_), DPLClassifier.load(tmp_path / "model"):
        assert later.fit(digits.X[rows[:-17]], digits.y[rows[:-17]]).settings_["rare_offset"] > 0


def test_each_warning_is_issued_by_itself():
    X, y = np.tile([[1.0], [2], [3], [31], [32], [33]], 2), [0, 0, 0, 1, 1, 1]
    fixed = {"tau": 0.05, "lam": 3e-3, "gamma": 1e-4, "standardize": False, "bias": False}
    with warnings.catch_warnings(action="ignore"):
        useless = DPLClassifier(**fixed).fit(X, y)
    for call in (
        DPLClassifier(**fixed, probability=True).fit,
        DPLClassifierCV(**fixed, kernel="linear").fit,
        lambda X, y: useless.calibrate(X + np.array([0.5, 0]), y),
    ):
        with pytest.warns(DPLWarning) as caught:
            report = call(X, y).report_
        assert tuple(str(warning.message) for warning in caught) == report.warnings
        assert {warning.filename for warning in caught} == {__file__}
        assert "cannot tell" in report.warning
        assert any("fewer than 19" in text for text in report.warnings)


def test_the_report_says_that_rows_in_time_order_were_held_out_in_runs():
    rng, y = np.random.default_rng(0), np.repeat(range(4), 100)
    noise = rng.normal(size=(400, 20))
    for i in range(1, 400):
        noise[i] = 0.9 * noise[i - 1] + np.sqrt(1 - 0.9**2) * noise[i]
    X, shuffled = rng.normal(0, 0.3, (4, 20))[y] + noise, rng.permutation(400)
    model = DPLClassifier(probability=True)
    with warnings.catch_warnings(action="ignore", category=DPLWarning):
        assert pickle.loads(pickle.dumps(model.fit(X, y))).report_.run_length > 1
        assert model.fit(X[shuffled], y[shuffled]).report_.run_length is None
