"""pandas indexes and dtypes as input."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import run_csv

import polysemy
from polysemy import PolysemyError

WORDS = ["lamb", "hen", "columns", "sparse"]
BINS = pd.cut([1, 3, 1, np.nan], [0, 2, 4])
PERIODS = pd.PeriodIndex(["2020-01", "2020-02", "2020-01", None], freq="M")


@pytest.mark.slow
@pytest.mark.parametrize(
    "table",
    [
        pd.Series([4, 3, 2, 1], WORDS),
        pd.Series([4, 3, 2, 1], pd.Index(WORDS, name="word"), name="freq"),
        pd.Series(["a", "b", "c", "d"], pd.Index(WORDS, name="word")),
        pd.Series(["hom", "poly"] * 2, WORDS),
        pd.Series(WORDS).value_counts(),
        pd.Series(1.5, pd.MultiIndex.from_arrays([range(4), WORDS], names=["id", "word"])),
        pd.Series(WORDS, ["one", "two", "three", "four"], name="word"),
        pd.Series(WORDS, pd.Index(range(4), name="id")),
        pd.DataFrame({"freq": [4, 3, 2, 1]}, WORDS),
    ],
    ids=range(9),
)
def test_words_are_found_in_the_index_or_the_values(tiny_database, table):
    scored = polysemy.score(table, db=tiny_database)
    assert scored["word"].to_list() == scored["lemma"].to_list() == WORDS


@pytest.mark.slow
def test_series_values_are_kept_beside_the_index(tiny_database):
    series = pd.Series([4, 3, 2, 1], WORDS, name="freq")
    assert polysemy.score(series, db=tiny_database)["freq"].to_list() == [4, 3, 2, 1]
    assert polysemy.word(series, db=tiny_database).measures["n_senses"][0] == 3
    assert polysemy.match(series, items="lamb", on="freq").rows["word"].to_list() == WORDS[:2]


def test_series_with_words_in_index_and_values_is_ambiguous(tiny_database):
    series = pd.Series({"lamb": "meat", "hen": "bird"})
    with pytest.raises(PolysemyError, match="one of: index, value"):
        polysemy.score(series, db=tiny_database)
    assert polysemy.score(series, column="index", db=tiny_database)["lemma"].to_list() == [
        "lamb",
        "hen",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (BINS, ["(0, 2]", "(2, 4]", "(0, 2]", None]),
        (pd.interval_range(0, 4), ["(0, 1]", "(1, 2]", "(2, 3]", "(3, 4]"]),
        (PERIODS, ["2020-01", "2020-02", "2020-01", None]),
        (pd.Categorical(PERIODS), ["2020-01", "2020-02", "2020-01", None]),
        (pd.arrays.SparseArray([1, 0, 0, 2]), [1, 0, 0, 2]),
        (np.arange(4, dtype="float16"), [0, 1, 2, 3]),
        (np.arange(4, dtype=np.longdouble), [0, 1, 2, 3]),
        (np.arange(4, dtype=">i4"), [0, 1, 2, 3]),
        ([1j] * 4, ["1j"] * 4),
        ([2**70] * 4, [str(2**70)] * 4),
        (pd.to_datetime(["2020-01-01T00:00+05:30"] * 4), ["2020-01-01 00:00:00+05:30"] * 4),
    ],
    ids=range(11),
)
def test_dtypes_that_polars_lacks_keep_their_values(tiny_database, values, expected):
    frame = pd.DataFrame({"word": WORDS, "extra": values, "freq": [1, 1, 2, 2]})
    assert polysemy.score(frame, db=tiny_database)["extra"].to_list() == expected
    rows = polysemy.match(frame, items="lamb", on="freq", where="freq > 0").rows
    assert rows["extra"].to_list() == expected[:2]


def test_intervals_define_groups():
    frame = pd.DataFrame({"word": WORDS, "bin": BINS, "freq": [1, 1, 2, 2]})
    rows = polysemy.match(frame, group="bin", on="freq").rows
    assert rows.select("word", "match_group").rows() == [("lamb", "(0, 2]"), ("hen", "(2, 4]")]


def test_extension_types_in_parquet_and_polars(tiny_database):
    frame = pd.DataFrame({"word": WORDS, "bin": pd.interval_range(0, 4, closed="left")})
    frame.to_parquet("words.parquet")
    expected = ["[0, 1)", "[1, 2)", "[2, 3)", "[3, 4)"]
    assert [
        row["bin"] for row in run_csv("score", "words.parquet", "--db", tiny_database)
    ] == expected
    assert polysemy.score(pl.from_pandas(frame), db=tiny_database)["bin"].to_list() == expected
    frame.assign(month=PERIODS).to_parquet("words.parquet")
    with pytest.raises(PolysemyError, match=r"`month`.*astype\(str\)"):
        polysemy.score("words.parquet", db=tiny_database)
