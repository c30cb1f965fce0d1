"""Fit the weights behind `relatedness` and `p_homonymous`, and cross-validate them over words."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from polysemy.database.checks import check_meanings, explain_missing_links
from polysemy.database.sql import Connection, Row, query_rows, query_value, read_sql_file
from polysemy.errors import Parameter, PolysemyError
from polysemy.formatting import format_count
from polysemy.meanings import ENTRY_THRESHOLD, homonymy, links, models
from polysemy.meanings.links import PAIR_KEY
from polysemy.progress import log_info, log_warning
from polysemy.stats import ranks
from polysemy.training.links.link_models import GoldLabels, train_link_models
from polysemy.training.links.logistic import FOLD_COUNT, get_fold

MIN_WORDS_PER_CLASS = 25
CLASS_SCHEMA = {"lemma": pl.String, "class": pl.String, "gold": pl.Int32}
METRIC_SCHEMA = pl.Schema(
    dict.fromkeys(("gold", "pos", "senses"), pl.String())
    | {"n_words": pl.Int64(), "metric": pl.String(), "value": pl.Float64()}
)


@dataclass(frozen=True)
class FitResult:
    weights: pl.DataFrame  # fitted on all gold labels
    metrics: pl.DataFrame  # each word is scored by weights that were fitted on the other folds


def check_links_available(connection: Connection) -> None:
    check_meanings(connection)
    if reason := explain_missing_links(connection):
        raise PolysemyError(reason)


def fit_links(
    connection: Connection, clusters: dict[str, pl.DataFrame], classes: dict[str, pl.DataFrame]
) -> FitResult:
    """Fit the link and word models to gold tables, which are keyed by their file names.

    A table of `clusters` has a `sense_key`, a `gold_cluster`, and whether that label `is_by_pos`.
    The probabilities are calibrated to the first one. A table of `classes` has a `lemma` and its
    `class`, hom or poly.
    """
    check_links_available(connection)
    names = [*clusters, *classes]
    evidence = links.compute_pair_evidence(connection)
    gold = _load_gold_labels(connection, [*clusters.values()], [*classes.values()])
    _check_gold_labels(gold, names, evidence)
    if not classes:
        log_warning(t"Without {Parameter('words')}, p_known_homonym keeps the shipped weights.")
    held_out_pairs, held_out_words = [], []
    for fold in range(FOLD_COUNT):
        weights = train_link_models(connection, evidence, gold.filter(pl.col("fold") != fold))
        test = gold.filter(pl.col("fold") == fold)
        test_evidence = evidence.filter(pl.col("lemma").is_in(test.lemmas.implode()))
        predicted = links.predict_links(connection, test_evidence, weights)
        word_evidence = homonymy.compute_word_evidence(connection, predicted)
        words = homonymy.predict_word_probabilities(word_evidence, weights)
        held_out_pairs.append(test.pairs.join(predicted, PAIR_KEY))
        held_out_words.append(test.words.join(words, ["lemma", "pos"], "left", nulls_equal=True))
    rows = [
        *_score_words(pl.concat(held_out_words), range(len(clusters), len(names))),
        *_score_clusters(connection, pl.concat(held_out_pairs)),
    ]
    # The whole word, for which `find` returns -1, comes before its parts of speech.
    rows.sort(key=lambda row: (row["gold"], "nvar".find(row["pos"] or "all"), row["senses"]))
    metrics = pl.DataFrame([row | {"gold": names[row["gold"]]} for row in rows], METRIC_SCHEMA)
    return FitResult(models.to_frame(train_link_models(connection, evidence, gold)), metrics)


def _load_gold_labels(
    connection: Connection, clusters: list[pl.DataFrame], classes: list[pl.DataFrame]
) -> GoldLabels:
    numbered = [table.with_columns(gold=gold) for gold, table in enumerate([*clusters, *classes])]
    connection.register("gold_keys", pl.concat(numbered[: len(clusters)]))
    class_tables = [pl.DataFrame(schema=CLASS_SCHEMA), *numbered[len(clusters) :]]
    connection.register("gold_classes", pl.concat(class_tables))
    connection.execute(read_sql_file("training/links/gold_senses"))
    fold = pl.col("lemma").map_elements(get_fold, pl.Int64)
    pairs, words = (
        connection.sql(read_sql_file(f"training/links/{name}")).pl().with_columns(fold=fold)
        for name in ("gold_pairs", "gold_words")
    )
    return GoldLabels(pairs, words)


def _check_gold_labels(gold: GoldLabels, names: list[str], evidence: pl.DataFrame) -> None:
    for index, name in enumerate(names):
        labels = gold.filter(pl.col("gold") == index)
        homonyms = GoldLabels(labels.pairs.filter(same=False), labels.words.filter("is_homonym"))
        word_count = format_count(len(labels.lemmas), "word")
        log_info(f"{name}: {word_count}, {len(homonyms.lemmas):,} homonymous.")
        if labels.lemmas.is_empty():
            raise PolysemyError(f"{name} labels no ambiguous word of this wordnet.")
    usable = gold.words.join(evidence.filter("is_covered"), "lemma", "semi")
    sizes = [usable.filter(is_homonym=value)["lemma"].n_unique() for value in (True, False)]
    if min(sizes) < MIN_WORDS_PER_CLASS:
        raise PolysemyError(
            f"The fit needs at least {MIN_WORDS_PER_CLASS} homonyms and as many other words, and "
            f"has {sizes[0]} and {sizes[1]}. Each word needs a label for all its senses in a part "
            "of speech, and the shipped evidence."
        )


def _score_words(words: pl.DataFrame, word_level_files: range) -> Iterator[Row]:
    for (gold, pos, with_names), group in words.group_by("gold", "pos", "with_names"):
        column = "p_homonymous_with_names" if with_names else "p_homonymous"
        group = group.sort("lemma")
        # A word with one sense has no row, and is not a homonym.
        truth, p = group["is_homonym"].to_numpy(), group[column].fill_null(0).to_numpy()
        if truth.all() or not truth.any():
            continue
        ranking = ranks.run_rank_test(p[~truth], p[truth])
        metrics = {"auc": ranking.auc, "auc_low": ranking.auc_low, "auc_high": ranking.auc_high}
        metrics["calibration_error"] = compute_calibration_error(p, truth * 1.0)
        if gold in word_level_files:
            p_known = group["p_known_homonym"].fill_null(0).to_numpy()
            metrics["known_average_precision"] = ranks.compute_average_precision(p_known, truth)
            metrics["known_calibration_error"] = compute_calibration_error(p_known, truth * 1.0)
        senses = "all" if with_names else "no_names"
        yield from _iter_metric_rows(gold, pos, senses, len(group), metrics)


def _score_clusters(connection: Connection, pairs: pl.DataFrame) -> Iterator[Row]:
    connection.register("held_out", pairs)
    thresholds = {
        "": query_value(connection, "select link_threshold from settings"),
        "entry_": ENTRY_THRESHOLD,
    }
    query = read_sql_file("training/links/cluster_scores")
    for prefix, threshold in thresholds.items():
        for row in query_rows(connection, query, threshold=threshold):
            gold, pos, word_count = map(row.pop, ("gold", "pos", "n_words"))
            metrics = {prefix + name: value for name, value in row.items()}
            metrics.pop("entry_b_cubed_one_per_word", None)
            yield from _iter_metric_rows(gold, pos, "no_names", word_count, metrics)


def _iter_metric_rows(
    gold: int, pos: str | None, senses: str, word_count: int, metrics: Row
) -> Iterator[Row]:
    key = {"gold": gold, "pos": pos, "senses": senses, "n_words": word_count}
    for metric, value in metrics.items():
        if np.isfinite(value):
            yield key | {"metric": metric, "value": round(value, 6)}


def compute_calibration_error(p: ranks.Floats, truth: ranks.Floats) -> float:
    """Return the expected calibration error of `p` against `truth`, over ten equal-width bins."""
    bins = np.minimum(p * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, p - truth)).sum() / len(p))
