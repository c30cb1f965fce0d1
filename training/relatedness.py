"""Fit the weights of `relate` to people's ratings, and cross-validate them over words."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from polysemy.errors import PolysemyError
from polysemy.meanings.models import INTERCEPT, Weights, to_frame
from polysemy.morphology.spelling import normalize_lemma
from polysemy.stats.logit import fit_ridge_logit
from polysemy.tabular.numbers import parse_numbers
from polysemy.tabular.read import Layout, read_sheet
from polysemy.tagger.model import TaggerModel
from polysemy.tagger.relatedness.features import SENSE_FEATURES, VECTOR_FEATURES, compute_features
from polysemy.tagger.relatedness.pairs import SENTENCE_COLUMNS, TARGET_COLUMN, select_pairs
from polysemy.tagger.relatedness.regression import predict_relatedness
from polysemy.tagger.relatedness.uses import encode_pairs
from polysemy.training.links.logistic import FOLD_COUNT, get_fold

RATING_COLUMN, OFFSET_COLUMNS = "rating", ("start1", "start2")
FEATURES_BY_MODEL = {"senses": SENSE_FEATURES, "vectors": VECTOR_FEATURES}
PENALTY = 0.004  # of the L2 norm, in standard units, where the sample weights sum to 1


@dataclass(frozen=True)
class RelatednessFit:
    weights: pl.DataFrame  # fitted on all words
    metrics: pl.DataFrame  # one row per table
    # The input rows, with `table`, and the predictions `relatedness` and `from_vectors` of a fit
    # that excludes the word.
    predictions: pl.DataFrame


def read_rated_pairs(path: Path, layout: Layout) -> pl.DataFrame:
    """Return the pairs of the table at `path`, each with its `rating`."""
    text_columns = [TARGET_COLUMN, *SENTENCE_COLUMNS]
    sheet = read_sheet(path, [*text_columns, RATING_COLUMN], layout)
    offsets = OFFSET_COLUMNS if sheet.find_column(OFFSET_COLUMNS) else ()
    pairs = select_pairs(sheet, SENTENCE_COLUMNS, TARGET_COLUMN, offsets)
    ratings = parse_numbers(sheet, text_columns)[sheet.require_column(RATING_COLUMN)]
    if ratings.dtype.is_numeric():
        ratings = ratings.cast(pl.Float64).fill_nan(None)
        if ratings.drop_nulls().n_unique() > 1 and ratings.is_finite().all():
            return pairs.with_columns(rating=ratings)
    raise PolysemyError(f"`{RATING_COLUMN}` of {sheet.name} must have numbers that differ.")


def fit_relatedness(tagger: TaggerModel, tables: Mapping[str, pl.DataFrame]) -> RelatednessFit:
    """Return the fit to `tables` of pairs with a `rating`. A pair with a null one is only scored.

    Each table's ratings are scaled to the range 0 to 1, and all tables have the same total weight.
    Raters use a scale differently, so each table has its own intercept, and the mean is returned.
    """
    rating = pl.col("rating")
    pairs = pl.concat(
        table.with_columns(
            table=pl.lit(name), outcome=(rating - rating.min()) / (rating.max() - rating.min())
        )
        for name, table in tables.items()
    )
    pairs, uses = encode_pairs(tagger, pairs)
    rows = pairs.hstack(compute_features(tagger, pairs, uses)).with_row_index()
    folds = {word: get_fold(normalize_lemma(word)) for word in rows["word"].unique()}
    rows = rows.with_columns(fold=pl.col("word").replace_strict(folds))
    predictions = pl.concat(
        rows.filter(fold=fold).with_columns(
            relatedness=predict_relatedness(weights),
            from_vectors=predict_relatedness({"vectors": weights["vectors"]}),
        )
        for fold in range(FOLD_COUNT)
        for weights in [_fit_weights(rows.filter(pl.col("fold") != fold))]
    ).sort("index")
    return RelatednessFit(to_frame(_fit_weights(rows)), _compute_metrics(predictions), predictions)


def _fit_weights(rows: pl.DataFrame) -> Weights:
    weights: Weights = {}
    for model, features in FEATURES_BY_MODEL.items():
        complete_rows = rows.drop_nulls([*features, "outcome"])
        if len(complete_rows) <= len(features) or complete_rows["outcome"].n_unique() < 2:
            raise PolysemyError(
                f"Too few rated pairs to cross-validate over words: a fold leaves "
                f"{len(complete_rows)} whose word is in both sentences and in the wordnet."
            )
        sample_weights = complete_rows.select(
            1 / (pl.len().over("table") * pl.col("table").n_unique())
        ).to_series()
        # The offsets of the tables' intercepts from their mean, which are discarded.
        indicators = complete_rows["table"].to_dummies().to_numpy()
        coefficients = fit_ridge_logit(
            np.hstack([complete_rows[features].to_numpy(), indicators - 1 / indicators.shape[1]]),
            complete_rows["outcome"].to_numpy(),
            PENALTY,
            sample_weights.to_numpy(),
        )
        terms = (INTERCEPT, *features)
        weights[model] = dict(zip(terms, coefficients.round(4).tolist(), strict=False))
    return weights


def _compute_metrics(predictions: pl.DataFrame) -> pl.DataFrame:
    return (
        predictions.drop_nulls(["rating", "relatedness"])
        .group_by("table", maintain_order=True)
        .agg(
            n_words=pl.col("word").n_unique(),
            n_pairs=pl.len(),
            spearman=pl.corr("relatedness", "rating", method="spearman"),
            spearman_from_vectors=pl.corr("from_vectors", "rating", method="spearman"),
            mean_absolute_error=(pl.col("relatedness") - pl.col("outcome")).abs().mean(),
        )
        .with_columns(pl.selectors.float().round(3))
    )
