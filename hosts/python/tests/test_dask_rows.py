"""On Dask's default scheduler, samples stay with their own labels, weights and predictions."""

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import dpl.dask
from dpl import DPLClassifier

COLUMNS = [f"pixel{j}" for j in range(64)]


@pytest.fixture(scope="module")
def table(digits):
    day, weight = np.random.default_rng(0).integers(1, 30, (2, len(digits.y)))
    rest = {"label": digits.words, "day": day, "weight": weight, "row": np.arange(len(day))}
    return pd.DataFrame(digits.X, columns=COLUMNS).assign(**rest)


@pytest.fixture(scope="module")
def folder(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parquet")
    frame = dd.from_pandas(table, npartitions=8)
    frame.to_parquet(folder / "all", write_index=False)
    frame[["label", "weight"]].to_parquet(folder / "labels", write_index=False)
    return folder


@pytest.fixture(scope="module")
def expected(table):
    return DPLClassifier(5).fit(table[COLUMNS], table.label, table.weight)


@pytest.fixture
def assert_fits(table, expected):
    def check(X, y, weights):
        ours = dpl.dask.fit(DPLClassifier(5), X, y, weights).residuals(table[COLUMNS])
        assert_allclose(ours, expected.residuals(table[COLUMNS]), atol=1e-6)

    return check


def days(npartitions):
    return dd.from_pandas(pd.DataFrame({"day": range(30), "rain": 1}), npartitions=npartitions)


PLANS = {
    "plain": lambda t: t,
    "shuffle": lambda t: t.shuffle("day"),
    "empty partitions": lambda t: t.shuffle("label", npartitions=12),
    "merge": lambda t: t.merge(days(4), on="day", broadcast=False),
    "broadcast merge": lambda t: t.merge(days(2), on="day", broadcast=True),
    "set_index": lambda t: t.set_index("day"),
    "sort_values": lambda t: t.sort_values("day"),
    "filtered shuffle": lambda t: (lambda s: s[s.day > 0])(t.shuffle("day")),
    "reset_index": lambda t: t.shuffle("day").reset_index(drop=True),
    "unseeded sample": lambda t: t.map_partitions(lambda part: part.sample(frac=1)),
    "repartition": lambda t: t.repartition(npartitions=3),
    "shuffle by tasks": lambda t: t.shuffle("day", shuffle_method="tasks"),
    "two shuffles": lambda t: t.shuffle("day").shuffle("weight", npartitions=3),
    "concat": lambda t: dd.concat([t[t.day > 9].shuffle("day"), t[t.day <= 9]]),
    "dropna": lambda t: t.shuffle("day").dropna(),
    "drop_duplicates": lambda t: t.drop_duplicates("row"),
}
FROM_FILES = [(plan, "parquet") for plan in ("plain", "merge", "shuffle", "sort_values")]


@pytest.mark.parametrize(("plan", "source"), [*((plan, "pandas") for plan in PLANS), *FROM_FILES])
def test_selections_from_one_frame(table, folder, expected, assert_fits, plan, source):
    read = dd.read_parquet(folder / "all") if source == "parquet" else dd.from_pandas(table, 4)
    t = PLANS[plan](read)
    assert_fits(t[[*COLUMNS, "weight", "label"]], "label", "weight")
    assert_fits(t[COLUMNS], t["label"], t["weight"])

    guessed = t.assign(guess=dpl.dask.predict(expected, t[COLUMNS], as_frame=True))
    found = guessed[["row", "guess"]].compute().sort_values("row")
    assert_array_equal(found.guess, expected.predict(table[COLUMNS]))


def test_selections_that_are_worked_on_separately(table, assert_fits):
    t = PLANS["merge"](dd.from_pandas(table, 8))
    X = t[COLUMNS].fillna(0).astype("float32")[t.day > 0]
    assert_fits(X, t[t.day > 0].label.astype("category"), (t.weight * t.rain)[t.day > 0])


def test_only_the_selected_columns_are_read(table, assert_fits):
    asked, parts = set(), np.array_split(table.index, 4)

    def read(rows, columns=None):
        asked.update(columns or table.columns)
        return table.loc[rows, columns or table.columns]

    t = dd.from_map(read, parts, meta=table[:0])
    assert_fits(t[COLUMNS], t.label, t.weight)
    assert asked == {*COLUMNS, "label", "weight"}


def test_labels_from_other_files_or_arrays(table, folder, assert_fits):
    t, labels = dd.read_parquet(folder / "all"), dd.read_parquet(folder / "labels")
    assert_fits(t[COLUMNS], labels.label, labels.weight)
    lengths = (tuple(t.map_partitions(len).compute()),)
    assert_fits(t[COLUMNS], t.label, da.from_array(table.weight.to_numpy(), chunks=lengths))


def test_an_index_matches_rows_that_positions_do_not(table, assert_fits):
    t, other = dd.from_pandas(table, 8), dd.from_pandas(table, 3)
    assert_fits(t[COLUMNS], other.label, other.weight)
    assert_fits(t[COLUMNS].sample(frac=1, random_state=0), t.label, t.weight)
    mixed = table.sample(frac=1, random_state=0)  # which from_pandas sorts again
    assert_fits(dd.from_pandas(mixed[COLUMNS], 1), mixed.label, mixed.weight)
    shuffled = t.shuffle("day")
    assert_fits(shuffled[COLUMNS].persist(), shuffled.label.persist(), shuffled.weight.persist())


@pytest.mark.parametrize("npartitions", [1, 4])
def test_labels_that_are_only_numbered_go_by_position(table, assert_fits, npartitions):
    t = dd.from_pandas(table.sample(frac=1, random_state=0), npartitions, sort=False)
    assert_fits(t[COLUMNS], t.label.reset_index(drop=True), t.weight.reset_index(drop=True))


def test_rows_that_cannot_be_matched_are_refused(table):
    t = dd.from_pandas(table, 4)
    halves = [t.sample(frac=0.5, random_state=seed) for seed in (0, 1)]
    for X, y, message in [
        (halves[0], halves[1].label, "indexes of X and y show"),
        (t[t.day > 9], t.label, r"a block of X has \d+ rows and that of y has 22."),
        (t, table.label, "X has 4 blocks and y has 1"),
    ]:
        with pytest.raises(ValueError, match=f"{message}.*one Dask frame"):
            dpl.dask.fit(DPLClassifier(), X[COLUMNS], y)


def test_columns_by_name(table, assert_fits):
    t = dd.from_pandas(table, 4).shuffle("day")
    assert_fits(t[["label", *COLUMNS]], "label", t.weight)
    assert_fits(table[["weight", *COLUMNS, "label"]], "label", "weight")
    model = dpl.dask.fit(DPLClassifier(2), t[["label", *COLUMNS]], "label")
    assert list(model.feature_names_in_) == COLUMNS
    for X in t, da.ones((9, 2)):
        with pytest.raises(ValueError, match="y is 'class', but X has no column"):
            dpl.dask.fit(DPLClassifier(), X, "class")


def arrays(t):
    return [t[own].to_dask_array().compute_chunk_sizes() for own in (COLUMNS, "label", "weight")]


@pytest.mark.parametrize("plan", ["shuffle", "merge", "sort_values"])
def test_arrays_from_a_frame_that_is_shuffled_on_disk(table, expected, plan):
    t = PLANS[plan](dd.from_pandas(table, 4))
    X, y, _ = arrays(t)
    for pair in (X, y), (t[COLUMNS], y), (X, t.label), (X, y.compute()):
        with pytest.raises(ValueError, match=r"shuffled or merged apart.*one Dask frame"):
            dpl.dask.fit(DPLClassifier(), *pair)
    for samples in X, t[COLUMNS]:
        with pytest.raises(ValueError, match="as_frame=True"):
            dpl.dask.predict(expected, samples)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_slices_of_one_shuffled_array(table, expected):
    numbered = table[COLUMNS].assign(label=table.label.rank(method="dense"), weight=table.weight)
    whole = dd.from_pandas(numbered, 4).shuffle("weight").to_dask_array(lengths=True)
    model = dpl.dask.fit(DPLClassifier(5), whole[:, :64], whole[:, 64], whole[:, 65])
    X = table[COLUMNS].to_numpy()
    assert_allclose(model.residuals(X), expected.residuals(X), atol=1e-6)


@pytest.mark.filterwarnings("ignore:X has feature names")
@pytest.mark.parametrize("plan", ["merge", "broadcast merge", "sort_values"])
def test_arrays_from_a_frame_that_is_shuffled_by_tasks(table, folder, assert_fits, plan):
    with dask.config.set({"dataframe.shuffle.method": "tasks"}):
        if plan != "sort_values":  # early versions of Dask cut each sort at other values
            assert_fits(*arrays(PLANS[plan](dd.from_pandas(table, 4))))
        # Dask reads fewer, larger partitions for the labels than for the samples.
        with pytest.raises(ValueError, match="shuffled or merged apart"):
            assert_fits(*arrays(PLANS[plan](dd.read_parquet(folder / "all"))))


def test_results_keep_the_order_and_the_index_of_the_rows(table, folder, expected):
    t, X = dd.read_parquet(folder / "all"), table[COLUMNS]
    assert_array_equal(dpl.dask.predict(expected, t[COLUMNS]).compute(), expected.predict(X))
    t = dd.from_pandas(table, 8).shuffle("day")
    residuals, rows = dask.compute(dpl.dask.residuals(expected, t[COLUMNS], as_frame=True), t.row)
    assert list(residuals.columns) == list(expected.classes_)
    assert_allclose(residuals.loc[rows], expected.residuals(X)[rows], atol=1e-12)
    with pytest.raises(TypeError, match="needs X to be a Dask frame"):
        dpl.dask.predict(expected, da.from_array(X.to_numpy()), as_frame=True)
