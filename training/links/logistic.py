"""Fit one of the logistic models of `meanings.models`, and split words into folds."""

import zlib

import numpy as np
import polars as pl

from polysemy.meanings.models import INTERCEPT, MODELS, evaluate_term
from polysemy.stats.logit import fit_newton, standardize_predictors

FOLD_COUNT = 5
MIN_ROWS_PER_CLASS = 10


def get_fold(lemma: str) -> int:
    """Return the cross-validation fold of `lemma`, which is the same for every gold file."""
    return zlib.crc32(lemma.encode()) % FOLD_COUNT


def fit_model(name: str, rows: pl.DataFrame, outcome: str) -> dict[str, dict[str, float]]:
    """Return the weights of the model `name` that predict the boolean column `outcome`.

    Rows with a null term are dropped. If a class then has too few rows, the result is empty, so
    that the shipped weights stay in force. An optional column `sample_weight` weights the rows.
    An optional column `gold` numbers the gold files: they differ in their base rates, so each one
    after the first gets its own intercept, which is discarded.
    """
    model = MODELS[name]
    rows = rows.with_columns(map(evaluate_term, model.terms)).drop_nulls([*model.terms, outcome])
    targets = rows[outcome].cast(pl.Float64).to_numpy()
    if min(targets.sum(), (1 - targets).sum()) < MIN_ROWS_PER_CLASS:
        return {}
    later_files = rows["gold"].unique().sort().to_list()[1:] if "gold" in rows.columns else []
    offsets = ((pl.col("gold") == gold).alias(f"gold {gold}") for gold in later_files)
    predictors = rows.select(*model.terms, *offsets).cast(pl.Float64).to_numpy()
    design, unscale = standardize_predictors(predictors)
    values, indicators = _encode_categories(rows, model.categories)
    # Scaling the indicators gives them their own penalty.
    scale = (model.penalty / model.category_penalty) ** 0.5
    sample_weights = rows["sample_weight"].to_numpy() if "sample_weight" in rows.columns else None
    coefficients, _ = fit_newton(
        np.hstack([design, indicators * scale]), targets, model.penalty, sample_weights
    )
    of_terms, of_values = np.split(coefficients, [len(unscale)])
    weights = [
        *zip((INTERCEPT, *model.terms), unscale @ of_terms, strict=False),
        *zip(values, scale * of_values, strict=True),
    ]
    return {name: {term: round(float(weight), 5) for term, weight in weights}}


def _encode_categories(
    rows: pl.DataFrame, columns: tuple[str, ...]
) -> tuple[list[str], np.typing.NDArray[np.float64]]:
    """Return the distinct values of `columns`, and their one-hot matrix."""
    values = sorted({value for column in columns for value in rows[column]})
    indicators = np.zeros((len(rows), len(values)))
    for column in columns:
        indicators[np.arange(len(rows)), np.searchsorted(values, rows[column].to_list())] += 1
    return values, indicators
