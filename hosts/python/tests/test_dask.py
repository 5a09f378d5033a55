"""Dask on a real cluster of processes."""

import os

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from distributed import Client, LocalCluster, get_worker
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import dpl.dask
from dpl import DPLClassifier, DPLClassifierCV


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path_factory.mktemp("dask"),
    )
    with cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize("mapping", [{}, {"kernel": "rbf"}, {"standardize": True, "tau": 0.05}])
@pytest.mark.parametrize("labels", ["y", "words"])
def test_fit_equals_a_single_fit(client, digits, labels, mapping, assert_same):
    order = np.argsort(digits.y)  # so that each block lacks most classes
    X, y = digits.X[order], getattr(digits, labels)[order]
    weights = np.random.default_rng(0).random(len(y))
    params = mapping and {**mapping, "landmarks": X[::10]}
    blocks = da.from_array(X, chunks=((1, 0, 300, 200, 398), 40))
    model = dpl.dask.fit(DPLClassifier(**params), blocks, da.from_array(y, chunks=77), weights)
    assert_same(model, DPLClassifier(**params).fit(X, y, weights))


@pytest.mark.parametrize("mapping", [{}, {"kernel": "rbf"}, {"standardize": True}])
def test_a_stream_with_its_settings_given_is_exact(client, digits, mapping, assert_same):
    order = np.argsort(digits.y)
    X, y = digits.X[order], digits.words[order]
    params = {**mapping, "tau": 0.05, "landmarks": X[::10] if mapping else None}
    model = dpl.dask.fit(DPLClassifier(**params, keep_bytes=40_000), da.from_array(X, (90, 64)), y)
    assert_same(model, DPLClassifier(**params).fit(X, y))


@pytest.mark.parametrize("params", [{}, {"kernel": "rbf"}, {"standardize": True, "tau": 0.05}])
def test_a_stream_chooses_from_all_of_a_sorted_table(client, params):
    """The features are in unlike units, and the last class is too rare for a plain draw."""
    y = np.repeat(["a", "b", "c", "rare"], [3000, 3000, 3000, 15])
    centres, units = 7 * np.eye(4, 6)[np.unique(y, return_inverse=True)[1]], 10.0 ** np.arange(6)
    X, test = (centres + np.random.default_rng(0).normal(size=(2, len(y), 6))) * units
    estimator, blocks = DPLClassifier(**params, keep_bytes=30_000), da.from_array(X, (1000, 6))
    stream = dpl.dask.statistics(estimator, blocks, y).compute()
    assert stream.is_stream
    assert_array_equal(stream.weights, [3000, 3000, 3000, 15])
    model = dpl.dask.fit(estimator, blocks, y)
    assert model.settings_["standardize"]
    assert model.score(test, y) > 0.99
    if "tau" not in params:
        assert model.score(test[-15:], y[-15:]) > 0.8


def test_calibrated_boosted_and_budgeted_models(client, digits, assert_same):
    params = {"probability": True, "boost_rare": True, "max_bytes": 30_000}
    model = dpl.dask.fit(DPLClassifier(**params), da.from_array(digits.X, (200, 64)), digits.words)
    single = DPLClassifier(**params).partial_fit(digits.X, digits.words)
    assert_same(model, single)
    assert_allclose(model.familiarity(digits.test), single.familiarity(digits.test))


def test_predictions_are_lazy_and_the_same(client, digits):
    model = DPLClassifierCV(kernel="linear", folds=2).fit(digits.X, digits.words)
    blocks = da.from_array(digits.test, chunks=((400, 0, 498), 32))
    labels, residuals = dpl.dask.predict(model, blocks), dpl.dask.residuals(model, blocks)
    assert labels.chunks == ((400, 0, 498),)
    assert residuals.shape == (898, 10)
    assert_array_equal(labels.compute(), model.predict(digits.test), strict=True)
    assert_allclose(residuals.compute(), model.residuals(digits.test), atol=1e-12)


@pytest.mark.filterwarnings("ignore:Dask currently has limited support")
def test_data_frames(client, digits, fitted):
    frame = pd.DataFrame(digits.X).add_prefix("pixel").assign(word=digits.words)
    X = dd.from_pandas(frame, npartitions=3)
    X, y = X.drop(columns="word"), X.word
    model = dpl.dask.fit(DPLClassifier(), X, y)
    assert_array_equal(dpl.dask.predict(model, X).compute(), digits.names[fitted.predict(digits.X)])
    with pytest.raises(ValueError, match="same order"):
        dpl.dask.predict(model, X[list(X.columns[::-1])])


def test_a_frame_that_the_cluster_shuffles(client, digits, fitted):
    frame = pd.DataFrame(digits.X).add_prefix("pixel")
    table = frame.assign(y=digits.y, expected=fitted.predict(digits.X), day=np.arange(899) % 7)
    table = dd.from_pandas(table, npartitions=3).shuffle("day")
    X = table[list(frame.columns)]
    model = dpl.dask.fit(DPLClassifier(), X, table.y)
    assert (dpl.dask.predict(model, X, as_frame=True) == table.expected).all().compute()


def test_a_sparse_matrix_in_memory(client, digits, fitted, assert_same):
    X = sparse.coo_matrix(digits.X)
    assert_same(dpl.dask.fit(DPLClassifier(), X, digits.y), fitted)
    assert_array_equal(dpl.dask.predict(fitted, X).compute(), fitted.predict(digits.X))


def test_pandas_data_in_memory(client, digits, assert_same):
    model = dpl.dask.fit(DPLClassifier(), pd.DataFrame(digits.X), pd.Series(digits.words))
    assert_same(model, DPLClassifier().fit(digits.X, digits.words))


@pytest.mark.filterwarnings("ignore:Dask currently has limited support")
@pytest.mark.parametrize(
    "hold",
    [
        lambda table: dd.from_pandas(table, npartitions=3),
        lambda table: table,
        pl.from_pandas,
    ],
    ids=["dask", "pandas", "polars"],
)
def test_nullable_columns_and_large_ids(client, digits, fitted, hold):
    frame = pd.DataFrame(digits.X).add_prefix("pixel").astype({"pixel3": "Int8"})
    table = hold(frame.assign(id=pd.array(digits.y + 2**53)))
    X = table[list(frame.columns)]
    model = dpl.dask.fit(DPLClassifier(), X, table["id"])
    labels = dpl.dask.predict(model, X).compute()
    assert_array_equal(labels, fitted.predict(digits.X) + 2**53, strict=True)
    assert list(model.feature_names_in_) == list(frame.columns)


def test_a_partition_with_its_columns_in_another_order(client, digits):
    frame = pd.DataFrame(digits.X).add_prefix("pixel")
    parts = [frame[:400], frame[400:].iloc[:, ::-1]]
    X = dd.from_map(lambda i: parts[i], [0, 1], meta=frame[:0], enforce_metadata=False)
    with pytest.raises(ValueError, match=r"partition of X has the columns \['pixel63'"):
        dpl.dask.fit(DPLClassifier(), X, da.from_array(digits.y, chunks=((400, 499),)))


def test_statistics_keep_the_names_of_the_columns(client, digits):
    frame = pd.DataFrame(digits.X).add_prefix("pixel").assign(y=digits.y)
    table = dd.from_pandas(frame, npartitions=3)
    X = table.drop(columns="y")
    ours, theirs = (
        dpl.dask.statistics(DPLClassifier(), columns, table.y).compute()
        for columns in (X, X[list(X.columns[::-1])])
    )
    with pytest.raises(ValueError, match="pixel63"):
        ours.merge(theirs)


def test_masked_values_are_refused(client, digits):
    masked = np.ma.masked_equal(digits.X, 16)
    for X in masked, da.from_array(masked, chunks=(300, 64), asarray=False):
        with pytest.raises(ValueError, match="masked"):
            dpl.dask.fit(DPLClassifier(), X, digits.y)


def test_errors(client, digits, fitted):
    X = da.from_array(digits.X, chunks=(300, 64))
    with pytest.raises(ValueError, match="y has 5 values for 899 samples"):
        dpl.dask.fit(DPLClassifier(), X, digits.y[:5])
    with pytest.raises(ValueError, match="NaN"):
        dpl.dask.fit(DPLClassifier(), X * np.nan, digits.y)
    with pytest.raises(ValueError, match="features"):
        dpl.dask.predict(fitted, X[:, :9])
    with pytest.raises(TypeError, match="only a DPLClassifier"):
        dpl.dask.fit(DPLClassifierCV(), X, digits.y)


def test_a_worker_killed_part_way(client, digits, tmp_path, assert_same):
    def read(block):
        """The first worker to hold a gallery is killed, and the gallery is lost with it."""
        if any(isinstance(value, dpl.Statistics) for value in get_worker().data.values()):
            try:
                (tmp_path / "killed").mkdir()
            except FileExistsError:
                return block
            os._exit(1)
        return block

    before = set(client.run(os.getpid).values())
    X = da.from_array(digits.X, chunks=(30, 64)).map_blocks(read, meta=digits.X[:0])
    model = dpl.dask.fit(DPLClassifier(tau=0.05, keep_bytes=50_000), X, digits.words)
    assert (tmp_path / "killed").exists()
    client.wait_for_workers(2, timeout=120)
    assert len(before - set(client.run(os.getpid).values())) == 1
    assert_same(model, DPLClassifier(tau=0.05).fit(digits.X, digits.words))
