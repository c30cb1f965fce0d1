"""Fit the weights behind `p_direct` and `p_metaphor`, and cross-validate them over words."""

import polars as pl

from polysemy.database.sql import Connection, read_sql_file
from polysemy.errors import PolysemyError
from polysemy.formatting import format_count
from polysemy.meanings import LINK_THRESHOLD, links, models
from polysemy.meanings.links import PAIR_KEY
from polysemy.progress import log_info
from polysemy.training.links.fit import FitResult, check_links_available
from polysemy.training.links.logistic import FOLD_COUNT, fit_model, get_fold

MODEL_NAMES = ("direct", "direct_with_labels", "metaphor", "metaphor_with_labels")
MIN_PAIRS_PER_CLASS = 50


def fit_trees(connection: Connection, gold_links: pl.DataFrame) -> FitResult:
    """Fit the tree models to `gold_links`, which must have all links of each of its nouns.

    Its columns are `from_sense_key`, `to_sense_key` and `is_metaphor`.
    """
    check_links_available(connection)
    connection.register("input_links", gold_links)
    gold: pl.DataFrame = connection.sql(read_sql_file("training/links/gold_links")).pl()
    lemmas = gold["lemma"].unique()
    log_info(f"{format_count(len(gold), 'link')} of {format_count(len(lemmas), 'noun')}.")
    if min(gold["is_metaphor"].sum(), (~gold["is_metaphor"]).sum()) < MIN_PAIRS_PER_CLASS:
        raise PolysemyError(
            f"The fit needs at least {MIN_PAIRS_PER_CLASS} metaphors and as many metonymies, each "
            "between two senses of one noun of this wordnet."
        )
    evidence = links.compute_pair_evidence(connection).filter(
        pl.col("lemma").is_in(lemmas.implode())
    )
    pairs = (
        links.predict_links(connection, evidence, models.load_weights())
        .join(gold, PAIR_KEY, "left", maintain_order="left")
        .with_columns(
            is_linked=pl.col("gold_derived").is_not_null(),
            fold=pl.col("lemma").map_elements(get_fold, pl.Int64),
        )
    )
    connection.execute(read_sql_file("meanings/ancestry"))
    noun_pairs = links.compute_noun_pair_evidence(connection, pairs)
    if len(noun_pairs) - len(gold) < MIN_PAIRS_PER_CLASS:
        raise PolysemyError(
            f"The fit also needs {MIN_PAIRS_PER_CLASS} pairs of senses that are not linked. Give "
            "the links of nouns with three senses or more."
        )
    held_out = pl.concat(
        links.predict_tree_links(
            pairs.filter(fold=fold),
            noun_pairs,
            _train_tree_models(pairs.filter(pl.col("fold") != fold), noun_pairs),
        )
        for fold in range(FOLD_COUNT)
    )
    weights = models.to_frame(_train_tree_models(pairs, noun_pairs))
    return FitResult(weights, _score_trees(connection, held_out))


def _train_tree_models(pairs: pl.DataFrame, noun_pairs: pl.DataFrame) -> models.Weights:
    pairs = pairs.filter(pos="n")
    is_joined = pl.col("joined_at") >= LINK_THRESHOLD
    outcomes = pairs.select(*PAIR_KEY, "joined_at", "is_linked", "is_metaphor")
    rows = noun_pairs.join(outcomes, PAIR_KEY, maintain_order="left")
    weights = models.load_weights()
    weights |= fit_model("direct", rows.filter(is_joined), "is_linked")
    weights |= fit_model("metaphor", rows, "is_metaphor")
    rows = links.add_tree_log_odds(pairs, noun_pairs, weights)
    weights |= fit_model("direct_with_labels", rows.filter(is_joined), "is_linked")
    weights |= fit_model("metaphor_with_labels", rows, "is_metaphor")
    return {name: weights[name] for name in MODEL_NAMES}


def _score_trees(connection: Connection, held_out: pl.DataFrame) -> pl.DataFrame:
    """The view `sense_trees` reads `held_out` through a temporary table that shadows its source."""
    connection.register("held_out", held_out)
    connection.execute("create temp table sense_links as from held_out")
    metrics: pl.DataFrame = connection.sql(read_sql_file("training/links/tree_scores")).pl()
    connection.execute("drop table temp.main.sense_links")
    return metrics
