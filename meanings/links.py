"""Estimate how each pair of a word's senses is related, from the labels and the evidence."""

import polars as pl

from polysemy import meanings
from polysemy.database.sql import Connection, read_sql_file
from polysemy.errors import translate_sql_errors
from polysemy.meanings import ENTRY_THRESHOLD, LINK_THRESHOLD
from polysemy.meanings.models import (
    LINK_EVIDENCE_DEFAULTS,
    Weights,
    predict_log_odds,
    to_probability,
)

PAIR_KEY = ["lemma", "synset_a", "synset_b"]


def list_ambiguous_senses(connection: Connection) -> None:
    """Create the temporary table `ambiguous_senses` in `connection`."""
    with translate_sql_errors():
        connection.execute(read_sql_file("meanings/ambiguous_senses"))


def compute_pair_evidence(connection: Connection) -> pl.DataFrame:
    """Return one row per pair of senses of a word, with its labels and statistical evidence."""
    list_ambiguous_senses(connection)
    shipped_pairs = pl.read_parquet(meanings.DATA_DIRECTORY / "pairs.parquet", glob=False)
    connection.register("shipped_pairs", shipped_pairs)
    pairs: pl.DataFrame = connection.sql(read_sql_file("meanings/pairs")).pl()
    return pairs.sort(PAIR_KEY)


def add_link_log_odds(pairs: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """Return `pairs` with `link_log_odds`, the prediction from the statistical evidence alone."""
    return pairs.with_columns(
        link_log_odds=pl.when("is_covered")
        .then(predict_log_odds(weights, "link"))
        .otherwise(predict_log_odds(weights, "link_from_wordnet"))
    )


def predict_links(connection: Connection, pairs: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """Return `pairs`, which has all pairs of its words, with `relatedness` and `joined_at`."""
    links = add_link_log_odds(pairs, weights).with_columns(
        relatedness=_predict_with_labels(weights, "link")
    )
    columns = "derived_synset", "n_names", "relatedness", "same_entry", "same_meaning", "link"
    connection.register("links", links.select(*PAIR_KEY, *columns))
    thresholds = {"meaning_threshold": LINK_THRESHOLD, "entry_threshold": ENTRY_THRESHOLD}
    heights = connection.sql(read_sql_file("meanings/joined_at"), params=thresholds).pl()
    return links.join(heights, PAIR_KEY, "left", maintain_order="left")


def compute_noun_pair_evidence(connection: Connection, links: pl.DataFrame) -> pl.DataFrame:
    """Return the terms of the models `direct` and `metaphor` for the pairs of nouns in `links`.

    `connection` must have the temporary tables `ambiguous_senses` and `ancestry`.
    """
    imputed = (
        pl.col(name).cast(pl.Float64).fill_null(default)
        for name, default in LINK_EVIDENCE_DEFAULTS.items()
    )
    nouns = links.filter(pos="n").with_columns(relatedness=to_probability(pl.col("link_log_odds")))
    connection.register("noun_links", nouns.select(*PAIR_KEY, "later_synset", *imputed))
    connection.execute(read_sql_file("meanings/noun_senses"))
    noun_pairs: pl.DataFrame = connection.sql(read_sql_file("meanings/noun_pairs")).pl()
    return noun_pairs.sort(PAIR_KEY)


def add_tree_log_odds(
    links: pl.DataFrame, noun_pairs: pl.DataFrame, weights: Weights
) -> pl.DataFrame:
    """Return `links` with `direct_log_odds` and `metaphor_log_odds`, from `noun_pairs`.

    These models cover only nouns. Another pair gets even odds if it is a labelled link.
    """
    names = "direct", "metaphor"
    log_odds = {f"{name}_log_odds": predict_log_odds(weights, name) for name in names}
    joined = links.join(
        noun_pairs.select(*PAIR_KEY, **log_odds), PAIR_KEY, "left", maintain_order="left"
    )
    return joined.with_columns(
        pl.col("direct_log_odds").fill_null(pl.when("is_labelled_link").then(0)),
        pl.col("metaphor_log_odds").fill_null(
            pl.when(pl.col("is_labelled_metaphor").is_not_null()).then(0)
        ),
    )


def predict_tree_links(
    links: pl.DataFrame, noun_pairs: pl.DataFrame, weights: Weights
) -> pl.DataFrame:
    """Return `links` with `p_direct` and `p_metaphor`."""
    return add_tree_log_odds(links, noun_pairs, weights).with_columns(
        p_direct=_predict_with_labels(weights, "direct").round(3),
        p_metaphor=_predict_with_labels(weights, "metaphor").round(3),
    )


def _predict_with_labels(weights: Weights, model_name: str) -> pl.Expr:
    """An unlabelled pair has null terms, and falls back on the statistical model."""
    combined = predict_log_odds(weights, f"{model_name}_with_labels")
    return to_probability(combined.fill_null(pl.col(f"{model_name}_log_odds")))
