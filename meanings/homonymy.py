"""Estimate each word's p_homonymous and p_known_homonym from the links between its senses."""

import polars as pl

from polysemy.database.sql import Connection, read_sql_file
from polysemy.meanings import ENTRY_THRESHOLD
from polysemy.meanings.models import Weights, predict_probability

MAX_HOMONYMY_RATING = 9
# The model `known` is fitted on a list of dictionary homonyms, and so misses the words whose known
# meanings share one entry. The highest rating alone gives such a word this probability.
MAX_P_FROM_RATING = 0.6
LINK_COLUMNS = (
    *("lemma", "pos", "later_synset", "n_names", "relatedness", "joined_at", "same_meaning"),
    *("are_known", "other_origins", "other_origins_across_pos"),
)


def compute_word_evidence(connection: Connection, links: pl.DataFrame) -> pl.DataFrame:
    """Return the terms of the word models: one row per lemma, `pos` and `with_names`."""
    connection.register("links", links.select(LINK_COLUMNS))
    query = read_sql_file("meanings/words")
    words: pl.DataFrame = connection.sql(query, params={"entry_threshold": ENTRY_THRESHOLD}).pl()
    return words.sort("lemma", "pos", "with_names")


def predict_word_probabilities(word_evidence: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """Return the rows of the table `word_probabilities`."""
    p_listed = predict_probability(weights, "known")
    rating = pl.col("homonymy_rating") / MAX_HOMONYMY_RATING * pl.col("has_two_known_meanings")
    p_word = predict_probability(weights, "word")
    p_known = (p_listed + (1 - p_listed) * MAX_P_FROM_RATING * rating).round(4)
    words = word_evidence.with_columns(p_word=p_word, p_known=pl.min_horizontal(p_known, p_word))
    # A word with fewer than two senses besides its names has no row without them.
    without_names = pl.col("p_word", "p_known").filter(~pl.col("with_names")).first().fill_null(0)
    return (
        words.group_by("lemma", "pos", maintain_order=True)
        .agg(without_names, p_homonymous_with_names=pl.col("p_word").max())
        .rename({"p_word": "p_homonymous", "p_known": "p_known_homonym"})
    )
