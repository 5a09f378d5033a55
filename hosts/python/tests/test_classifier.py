"""Parameters, results and errors of DPLClassifier."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

from dpl import DPLClassifier


def test_digits_are_recognised(digits, fitted):
    assert fitted.score(digits.test, digits.truth) > 0.95


@pytest.mark.parametrize("bias", [False, 3.0])
def test_codes_and_residuals_follow_from_the_dictionaries(digits, bias):
    model = DPLClassifier(7, tau=0.05, bias=bias).fit(digits.X, digits.y)
    y = np.column_stack([digits.test, np.full(len(digits.test), bias)]) if bias else digits.test
    y = y / np.linalg.norm(y, axis=1, keepdims=True)
    assert model.synthesis_.shape == (10, y.shape[1], 7)
    codes = np.einsum("kmp,np->nkm", model.analysis_, y)
    residuals = np.square(y[:, None] - np.einsum("kpm,nkm->nkp", model.synthesis_, codes)).sum(2)
    assert_allclose(model.codes(digits.test), codes, atol=1e-9)
    assert_allclose(model.residuals(digits.test), residuals, atol=1e-9)
    assert_allclose(model.decision_function(digits.test), -residuals, atol=1e-9)
    assert_array_equal(model.predict(digits.test), residuals.argmin(1))


def test_every_setting_reaches_the_library_and_a_loaded_model(digits, tmp_path, assert_same):
    settings = {
        **{"atoms": 6, "tau": 0.1, "lam": 0.01, "gamma": 0.002, "solver": "paper", "seed": 7},
        **{"max_iterations": 3, "tolerance": 1e-9, "change_tolerance": 1e-8, "balanced": True},
        **{"kernel": "polynomial", "width": 0.5, "degree": 3, "landmarks": 40, "bias": 2.0},
        **{"normalize": False, "standardize": True},
        **{"rank": None, "max_bytes": None, "boost_rare": False},
        **{"rare_offset": 0.125, "samples_per_landmark": 4, "fill_missing": True, "recall": None},
    }
    model = DPLClassifier(**settings).fit(digits.X, digits.y)
    assert model.settings_ == settings
    assert model.report_.stop == "round_limit"
    assert len(model.report_.energy) == len(model.report_.change) == 3
    model.save(tmp_path / "model")
    assert_same(clone(DPLClassifier.load(tmp_path / "model")).fit(digits.X, digits.y), model)


def test_the_report_has_a_certificate_only_when_atoms_cover_the_rank(digits):
    report = DPLClassifier().fit(digits.X[:200], digits.y[:200]).report_
    assert report.stop == "energy"
    assert np.all(np.diff(report.energy) <= 1e-12)
    assert report.gap < 1e-3
    assert DPLClassifier(2).fit(digits.X, digits.y).report_.gap is None


def test_a_kernel_model_says_why_it_has_no_dictionaries(digits):
    model = DPLClassifier(kernel="rbf", landmarks=digits.X[:150]).fit(digits.X, digits.y)
    assert model.settings_["landmarks"] == 150
    assert model.score(digits.test, digits.truth) > 0.95
    with pytest.raises(AttributeError, match="kernel"):
        _ = model.synthesis_


def test_weights_equal_repeats_and_a_weightless_class_is_absent(digits, assert_same):
    counts = np.random.default_rng(0).integers(0, 3, len(digits.y)) * (digits.words != "five")
    weighted = DPLClassifier().fit(digits.X, digits.words, counts)
    assert "five" not in weighted.classes_
    repeated = DPLClassifier().fit(digits.X.repeat(counts, 0), digits.words.repeat(counts))
    assert_same(weighted, repeated)
    assert_array_equal(weighted.predict(digits.test), repeated.predict(digits.test))


def test_dictionaries_are_imported_in_any_order(digits, assert_same):
    model = DPLClassifier(9, tau=0.05).fit(digits.X, digits.words)
    parts = model.synthesis_[::-1], model.analysis_[::-1], model.classes_[::-1]
    imported = DPLClassifier.from_dictionaries(*parts)
    assert_same(imported, model)
    assert imported.report_.stop == "imported"
    with pytest.raises(ValueError, match="shapes"):
        DPLClassifier.from_dictionaries(parts[0], parts[0], parts[2])


@pytest.mark.parametrize(
    ("params", "error", "message"),
    [
        ({"atoms": 0}, ValueError, "atoms"),
        ({"atoms": -1}, ValueError, "atoms is -1"),
        ({"atoms": 2.5}, TypeError, "atoms must be an integer"),
        ({"tau": float("nan")}, ValueError, "tau"),
        ({"lam": "0.1"}, TypeError, "lam must be a number"),
        ({"bias": -2}, ValueError, "bias is -2"),
        ({"seed": 2**32}, ValueError, "seed"),
        ({"kernel": "{cubic}"}, ValueError, "kernel must be one of .*rbf.*{cubic}"),
        ({"normalize": "no"}, TypeError, "normalize must be True or False"),
        ({"memory_limit": 1000}, MemoryError, "limit"),
    ],
)
def test_a_bad_parameter_is_named(digits, params, error, message):
    with pytest.raises(error, match=message):
        DPLClassifier(**params).fit(digits.X, digits.y)


def test_a_failed_fit_leaves_the_old_model(digits, fitted, assert_same):
    model = DPLClassifier().fit(digits.X, digits.y)
    with pytest.raises(ValueError, match="NaN"):
        model.fit([[1, np.nan], [1, 2]], ["a", "b"])
    assert_same(model, fitted)
