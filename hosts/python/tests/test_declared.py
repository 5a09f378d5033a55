"""partial_fit(classes=...) fixes classes_, as in scikit-learn."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import top_k_accuracy_score
from sklearn.naive_bayes import GaussianNB

from dpl import DPLClassifier


@pytest.fixture
def early(digits):
    """A model that was told of ten classes, and has seen four."""
    rows = digits.y < 4
    return DPLClassifier(5).partial_fit(digits.X[rows], digits.words[rows], digits.names)


def test_results_have_a_place_for_classes_yet_to_come(digits, early):
    X, y, test = digits.X[digits.y < 4], digits.words[digits.y < 4], digits.test
    assert_array_equal(early.classes_, GaussianNB().partial_fit(X, y, digits.names).classes_)
    plain, seen = DPLClassifier(5).fit(X, y), np.isin(early.classes_, y)
    residuals, scores = early.residuals(test), early.decision_function(test)
    assert_allclose(residuals[:, seen], plain.residuals(test), atol=1e-6)
    assert np.all(residuals[:, ~seen] == np.inf)
    assert_array_equal(early.classes_[scores.argmax(1)], early.predict(test))
    truth = digits.names[digits.truth]
    assert top_k_accuracy_score(truth, scores, k=1) == early.score(test, truth)
    assert_allclose(early.synthesis_[seen], plain.synthesis_, atol=1e-6)
    assert not early.codes(test)[:, ~seen].any()
    assert list(early.ids_) == list(plain.classes_)

    known = digits.truth < 4
    calibrated = early.calibrate(test[known], truth[known]).compact()
    probabilities = pickle.loads(pickle.dumps(calibrated)).predict_proba(test)
    assert_allclose(probabilities[:, seen].sum(1), 1)
    assert_array_equal(early.classes_[probabilities.argmax(1)], calibrated.predict(test))


def test_the_rest_may_come_without_classes(digits, early, assert_same):
    rows = digits.y >= 4
    resumed = pickle.loads(pickle.dumps(early)).partial_fit(digits.X[rows], digits.words[rows])
    assert_same(resumed, DPLClassifier(5).fit(digits.X, digits.words))


def test_another_label_is_refused(digits, early):
    with pytest.raises(ValueError, match=r"not in classes: \['ten'\]"):
        early.partial_fit(digits.X[:1], ["ten"], digits.names)
    for y, classes in (["ten"], None), (["ten"], ["ten"]), (["one"], [*digits.names, "ten"]):
        with pytest.raises(ValueError, match=r"\['ten'\] are not among the classes"):
            early.partial_fit(digits.X[:1], y, classes)
    assert len(early.classes_) == 10
    assert early.statistics_.weights.sum() == np.sum(digits.y < 4)


def test_it_predicts_from_the_first_sample_on(digits):
    model = DPLClassifier().partial_fit(digits.X[1:2], digits.y[1:2], classes=range(10))
    assert_array_equal(model.predict(digits.test[:3]), digits.y[[1, 1, 1]], strict=True)


@pytest.mark.parametrize("name", ["two", "seven"], ids=["seen", "unseen"])
def test_a_dropped_class_is_no_longer_declared(digits, early, name):
    early.statistics_.drop(name)
    assert set(early.classes_) == set(digits.names) - {name}
    assert early.residuals(digits.test).shape[1] == 9
    assert name.encode() not in pickle.dumps(early)
    assert name.encode("utf-32-le") not in pickle.dumps(early)


def test_fit_starts_again(digits, early):
    assert list(early.fit(digits.X, digits.y % 2).classes_) == [0, 1]
