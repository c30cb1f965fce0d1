"""The logistic models that predict `relatedness` from the features of a pair."""

from functools import cache
from pathlib import Path

import polars as pl

from polysemy.meanings.models import INTERCEPT, Weights, to_probability

WEIGHTS_FILE = Path(__file__).with_name("weights.tsv")
# Hardly any rated pair has a smaller `word_distance`. Below it, relatedness rises linearly to 1.
MIN_FITTED_DISTANCE = 0.2


@cache
def load_weights() -> Weights:
    """Return the shipped weights, by model and term."""
    weights: Weights = {}
    for model, term, weight in pl.read_csv(WEIGHTS_FILE.read_bytes(), separator="\t").rows():
        weights.setdefault(model, {})[term] = weight
    return weights


def predict_relatedness(weights: Weights) -> pl.Expr:
    """Return the prediction of the first model in `weights` none of whose features is null."""
    log_odds = (
        pl.sum_horizontal(
            (
                weight if term == INTERCEPT else weight * pl.col(term)
                for term, weight in terms.items()
            ),
            ignore_nulls=False,
        )
        for terms in weights.values()
    )
    scale = (pl.col("word_distance") / MIN_FITTED_DISTANCE).clip(0, 1)
    return 1 - scale * (1 - to_probability(pl.coalesce(log_odds)))
