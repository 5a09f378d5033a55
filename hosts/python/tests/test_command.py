"""A model that the command trained takes the frame of the file that the command would read."""

import json
import os
import subprocess

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

import dpl.dask
from dpl import DPLClassifier, DPLWarning, Statistics
from dpl._library import check, lib


@pytest.fixture
def command(tmp_path, monkeypatch, root):
    built = [root / folder / "bin/dpl" for folder in ("build/dev", "build")]
    path = os.environ.get("DPL_COMMAND") or next(filter(os.path.exists, built), None)
    if not path:
        pytest.skip("the command has not been built: run make cli")
    monkeypatch.chdir(tmp_path)
    return lambda *args: subprocess.check_output([path, *args], text=True).splitlines()


@pytest.fixture
def table():
    """Every column matters to the label, so that one read wrongly changes some labels."""
    random, n = np.random.default_rng(0), 400
    region, month, member, dose = (random.integers(k, size=n) for k in (3, 12, 2, 3))
    size, vector = random.normal(size=n), random.normal(size=(n, 2)).round(3)
    total = size + vector[:, 1] + region + month % 2 + member + dose
    frame = pd.DataFrame({"id": range(n), "size": size.round(3).astype(object)})
    frame["outcome"] = np.array(["low", "mid", "high"])[np.digitize(total, [2, 4])]
    frame["region"] = np.array(["EU", "NA", "AS"])[region]
    frame["month"] = pd.array(month + 1, "Int64")
    frame["member"] = member > 0
    frame["dose"] = np.array(["none", "some", "much"], object)[dose]
    frame["embedding"] = [str(row) for row in vector.tolist()]
    frame.loc[::17, "size"], frame.loc[::19, "month"], frame.loc[::23, "dose"] = "?", pd.NA, None
    return frame


def test_the_same_labels_from_the_same_file(command, table):
    table.to_csv("t.csv", index=False)
    command("train", "t.csv", "m.dpl", "--label", "outcome", "--categorical", "month")
    model, frame = DPLClassifier.load("m.dpl"), pd.read_csv("t.csv")
    expected = command("predict", "m.dpl", "t.csv")
    lists = table.assign(embedding=table.embedding.map(json.loads))
    inputs = frame.drop(columns=["id", "outcome"]).iloc[:, ::-1]
    typed = frame.astype({"month": "Int64", "dose": "category"})
    for held in frame, lists, inputs, typed, pl.read_csv("t.csv", infer_schema_length=0):
        assert_array_equal(model.predict(held), expected)
    assert model.score(frame, frame.outcome) > 0.75
    blocks = dd.from_pandas(frame, 3)
    for as_frame in False, True:
        assert_array_equal(dpl.dask.predict(model, blocks, as_frame=as_frame).compute(), expected)

    with pytest.warns(DPLWarning, match=r"'region': training did not see \['OC'\]"):
        new = model.predict(frame.assign(region="OC"))
    frame.assign(region="OC").to_csv("new.csv", index=False)
    assert_array_equal(new, command("predict", "m.dpl", "new.csv"))
    for bad, message in [
        (frame.drop(columns="dose"), r"no column for \['dose'\]"),
        (frame.assign(size="big"), "'size' holds 'big'"),
        (frame.assign(embedding="[1, 2, 3]"), "3 values, not 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(bad)


def test_a_table_without_a_header(command, table):
    table = table[["id", "size", "member", "outcome"]].assign(member=table.member * 1 + 1)
    table.to_csv("t.csv", index=False, header=False)
    command("train", "t.csv", "m.dpl", "--ignore", "1", "--categorical", "3")
    model, frame = DPLClassifier.load("m.dpl"), pd.read_csv("t.csv", header=None, na_values="?")
    for held in frame, frame[[0, 1, 2]], frame[[1, 2]]:
        assert_array_equal(model.predict(held), command("predict", "m.dpl", "t.csv"))
    with pytest.raises(ValueError, match="not one-hot"):  # it is as wide as the model
        model.predict(frame[[0, 1, 2]].to_numpy())


def test_a_gallery_takes_the_frame_too(command, table):
    table.to_csv("t.csv", index=False)
    command("enrol", "g.dpl", "t.csv", "--label", "outcome")
    frame, gallery = pd.read_csv("t.csv"), Statistics.load("g.dpl")
    gallery.add(frame[1:5], ["new"] * 4)
    assert_array_equal(
        gallery.samples("new")[0],
        gallery.samples(frame.outcome[1])[int(frame.outcome[0] == frame.outcome[1])],
    )
    assert gallery.nearest(frame[1:5], "new")[0].ravel().tolist() == [0, 1, 2, 3]
    assert "new" not in gallery.remove(frame[1:5], ["new"] * 4).ids


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_the_schema_of_an_earlier_release():
    """Its categories are in the order of their text, and it has the means that fill gaps."""
    frame = pd.DataFrame({"month": np.arange(200) % 12 + 1, "rain": np.arange(200) % 7 / 7})
    months = sorted(map(str, range(1, 13)))
    hot = {f"month={month}": (frame.month == int(month)) * 1.0 for month in months}
    encoded = pd.DataFrame(hot).assign(rain=frame.rain)
    gallery = Statistics().add(encoded, frame.month + 4 * frame.rain > 8)
    columns = [{"at": 0, "name": "month", "role": {"category": months}}]
    schema = json.dumps({"columns": columns, "missing": "mean", "means": list(encoded.mean())})
    check(lib.dpl_stats_set_metadata(gallery._handle, b"schema", schema.encode()))
    model = DPLClassifier().fit_statistics(gallery)
    assert_array_equal(model.residuals(frame), model.residuals(encoded))
    mean = model.residuals(encoded.mean().to_frame().T.to_numpy() * np.nan)
    np.testing.assert_allclose(mean, model.residuals(frame[:1] * np.nan))
    np.testing.assert_allclose(mean, model.residuals(encoded.mean().to_frame().T))
