"""After a drop, nothing that is saved or pickled holds the class."""

import copy
import pickle

import numpy as np
import pytest
from safetensors.numpy import load_file

from dpl import DPLClassifier, Statistics

NAME = "a person who left"


@pytest.fixture(scope="module")
def people():
    """Samples whose every value is unique, so that its bytes can be searched for."""
    rng = np.random.default_rng(0)
    X = np.repeat(rng.random((3, 12)), 6, axis=0) + rng.random((18, 12)) / 4
    return X, np.repeat([NAME, "bob", "zoe"], 6)


def traces(data, values):
    found = [code for code in ("utf-8", "utf-32-le") if NAME.encode(code) in data]
    return found + [value for value in values.ravel() if value and value.tobytes() in data]


def saved(thing, tmp_path):
    thing.save(tmp_path / "file")
    return (tmp_path / "file").read_bytes()


@pytest.mark.filterwarnings("ignore:the model was calibrated on")
@pytest.mark.parametrize("forget", ["drop", "remove"])
@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
@pytest.mark.parametrize("given", [False, True], ids=["first batch", "landmarks"])
def test_no_trace_is_left(people, tmp_path, kernel, given, forget):
    X, y = people
    model = DPLClassifier(kernel=kernel, normalize=False, landmarks=X if given else None)
    model.partial_fit(X, y, classes=y).save(tmp_path / "model")
    hasattr(model, "synthesis_")  # fills the caches
    secrets = np.append(X[:6], load_file(tmp_path / "model")["synthesis"][0])
    assert len(traces(pickle.dumps(model), secrets)) > 12

    stats = model.statistics_
    stats.drop(NAME) if forget == "drop" else stats.remove(X[:6], y[:6])
    stale = pickle.dumps(model)
    retrained = copy.copy(model).set_params(landmarks=model.landmarks).fit_statistics(stats)
    kept = [model, stats, retrained, model.calibrate(X[6:], y[6:]), pickle.loads(stale)]
    for data in stale, *map(pickle.dumps, kept), *(saved(thing, tmp_path) for thing in kept):
        assert not traces(data, secrets)
    assert model.settings_["landmarks"] == (
        None if kernel == "linear" else 12 if given else 12 // 3
    )

    assert model.landmarks is (X if given else None)
    for resumed in model, pickle.loads(stale):
        assert resumed.partial_fit(X[6:], y[6:]).score(X[6:], y[6:]) == 1
    assert resumed.landmarks == (18 if given else None)


def test_landmarks_are_pickled_until_something_is_dropped(people):
    X, y = people
    model = DPLClassifier(kernel="rbf", landmarks=X).partial_fit(X, y)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).landmarks, X)


def test_a_gallery_has_nothing_of_the_models_other_classes(people, tmp_path):
    X, y = people
    model = DPLClassifier(kernel="rbf", normalize=False, samples_per_landmark=1).fit(X, y)
    stats = Statistics.like(model).add(X[6:], y[6:])
    later = DPLClassifier().fit_statistics(stats)
    assert not traces(saved(stats, tmp_path) + saved(later, tmp_path), X[:6])
    assert later.report_.landmarks == 12
