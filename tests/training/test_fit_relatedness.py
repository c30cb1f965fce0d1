"""`fit-relate`, on invented ratings."""

from itertools import combinations_with_replacement

import polars as pl
import pytest
from helpers import run_command, run_csv

import polysemy
from polysemy.tabular.read import Layout
from polysemy.tagger.batches import load_tagger
from polysemy.tagger.relatedness.regression import WEIGHTS_FILE
from polysemy.training.relatedness import fit_relatedness, read_rated_pairs

TEMPLATES = ["The {} ran away.", "We cooked the {} for dinner.", "He is a {} of a man."]
RATINGS = pl.DataFrame(
    [
        (word, a.format(word), b.format(word), 7 if a == b else 1)
        for word in ("lamb", "hen", "cod", "crane", "mole", "yam")
        for a, b in combinations_with_replacement(TEMPLATES, 2)
    ],
    ["word", "sentence1", "sentence2", "rating"],
    orient="row",
)


def test_fit_writes_weights_and_one_row_per_table(tiny_database):
    RATINGS.write_csv("a.csv")
    RATINGS.head(12).with_columns(pl.col("rating") / 10).write_csv("b.csv")
    rows = run_csv("fit-relate", "a.csv", "b.csv", "--weights", "w.tsv", "--db", tiny_database)
    assert [(row["table"], row["n_pairs"]) for row in rows] == [("a.csv", "36"), ("b.csv", "12")]
    assert all(float(row["spearman"]) > 0.8 for row in rows)
    weights, shipped = (pl.read_csv(path, separator="\t") for path in ("w.tsv", WEIGHTS_FILE))
    assert weights["model", "term"].equals(shipped["model", "term"])
    assert (weights.filter(term="word_distance")["weight"] < 0).all()


def test_prediction_ignores_the_ratings_of_its_own_word(tiny_database, tmp_path):
    RATINGS.write_csv(tmp_path / "a.csv")
    pairs, is_lamb = read_rated_pairs(tmp_path / "a.csv", Layout()), pl.col("word") == "lamb"
    inverted = pairs.with_columns(
        rating=pl.when(is_lamb).then(8 - pl.col("rating")).otherwise("rating")
    )
    with polysemy.connect(tiny_database) as connection:
        tagger = load_tagger(connection)
        fits = [fit_relatedness(tagger, {"a": table}) for table in (pairs, inverted)]
    before, after = (fit.predictions.filter(is_lamb)["relatedness"] for fit in fits)
    assert before.equals(after) and not fits[0].weights.equals(fits[1].weights)


@pytest.mark.parametrize(
    ("table", "expected_message"),
    [
        (RATINGS.drop("rating"), "has no column `rating`"),
        (RATINGS.with_columns(rating=pl.lit("high")), "must have numbers that differ"),
        (RATINGS.filter(word="lamb"), "Too few rated pairs"),
    ],
)
def test_invalid_ratings_are_explained(tiny_database, table, expected_message):
    table.write_csv("a.csv")
    process = run_command("fit-relate", "a.csv", "--db", tiny_database, ok=False)
    assert expected_message in process.stderr
