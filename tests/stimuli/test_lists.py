"""`match --lists` and `--seed`."""

import itertools

import numpy as np
import polars as pl
import pytest
from helpers import run_csv

import polysemy
from polysemy import PolysemyError
from polysemy.stats.partition import partition_points


@pytest.fixture
def table():
    generator = np.random.default_rng(0)
    return pl.DataFrame(
        {
            "word": ["".join(letters) for letters in itertools.product("abcdef", repeat=3)],
            "g": generator.choice([*"ab"], 216),
            "x": generator.normal(size=216),
            "y": generator.exponential(size=216),
            "kind": ["noun", "verb", "verb"] * 72,
        }
    )


def compute_mean_range(rows, column):
    means = rows.group_by("match_list").agg(pl.mean(column))[column]
    return (means.max() - means.min()) / rows[column].std()


def test_lists_need_no_groups():
    text = "word,f\nant,1\nbee,2\ncod,3\ndog,5\neel,8\nfox,9\n"
    rows = run_csv("match", "-", "--on", "f", "--lists", 2, input=text)
    assert [*rows[0]] == ["word", "f", "match_list"]
    assert [row["match_list"] for row in rows] == [*"111222"]
    assert sum(int(row["f"]) for row in rows[:3]) == 14


def test_lists_are_balanced_within_each_group(table):
    result = polysemy.match(table, group="g", on="x,y", n=48, lists=3, seed=5)
    assert result.rows.group_by("match_group", "match_list").len()["len"].to_list() == [16] * 6
    assert result.rows.select("match_set", "match_list").n_unique() == 48
    for rows, column in itertools.product(result.rows.partition_by("match_group"), "xy"):
        assert compute_mean_range(rows, column) < 0.1
    assert len(result.list_balance) == 4 and "(--lists 3 --seed 5)" in result.methods


def test_categories_are_spread_over_the_lists(table):
    rows = polysemy.match(table, on="x,kind:0", lists=4).rows
    assert rows.filter(kind="noun")["match_list"].value_counts()["count"].to_list() == [18] * 4


def test_seed_determines_the_lists(table):
    first, second, third = (
        polysemy.match(table, on="x", n=10, lists=2, seed=seed).rows for seed in (1, 1, 2)
    )
    assert len(first) == 20 and first.equals(second) and not first.equals(third)


@pytest.mark.parametrize("design", [{"group": "g"}, {}])
def test_reject_moves_no_other_row(table, design):
    options = {"on": "x,y", "n": 12, "lists": 2, **design}
    first = polysemy.match(table, **options).rows
    second = polysemy.match(table, reject=first["word"][3], **options).rows
    assert second["match_list"].equals(first["match_list"])
    assert (second["word"] != first["word"]).arg_true().to_list() == [3]


def test_items_share_a_list_with_their_matches(table):
    rows = polysemy.match(table, items=table["word"][:8], on="x", n=2, lists=2).rows
    assert len(rows) == 24 and rows.select("match_set", "match_list").n_unique() == 8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lists": 1}, "an integer from 2"),
        ({"lists": 2, "seed": -1}, "an integer from 0"),
        ({"lists": 300}, "require 300 rows, but there are 216"),
        ({"lists": 5, "group": "g", "n": 4}, "5 lists with 4 sets"),
    ],
)
def test_invalid_lists_name_the_cause(table, options, message):
    with pytest.raises(PolysemyError, match=message):
        polysemy.match(table, on="x", **options)


@pytest.mark.parametrize("row_count", [47, 1001])
def test_partition_has_equal_sizes_and_means(row_count):
    generator = np.random.default_rng(0)
    points = generator.normal(size=(row_count, 2))
    parts = partition_points(points, 3, generator)
    means = [points[parts == part].mean(axis=0) for part in range(3)]
    assert np.ptp(np.bincount(parts)) == 1 and np.ptp(means, axis=0).max() < 0.06
