"""Estimate sense counts for general English, from tagged corpora."""

import numpy as np
import polars as pl

from polysemy.tagger.model import TaggerModel

# A corpus has the weight sqrt(n), where n is its count of the word, so that no genre dominates.
# The tagger's prior is weighted like a corpus with this n.
PRIOR_PSEUDOCOUNT = 100
MIN_COUNT = 0.01
SENSES_SQL = "select lemma, sense_key, synset_id, sense_number, is_name from senses"


def estimate_general_counts(tagger: TaggerModel, corpora: list[pl.DataFrame]) -> pl.DataFrame:
    """Return the count `n` of each `sense_key`, combined from `corpora` with the same columns.

    A word's total is its count in all corpora, plus 1 if it is ambiguous.
    """
    senses: pl.DataFrame = tagger.lexicon.connection.sql(SENSES_SQL).pl()
    n, weight = pl.col("n"), pl.col("weight")
    weighted_counts = [
        counts.join(senses, "sense_key").with_columns(weight=n / n.sum().over("lemma").sqrt())
        for counts in corpora
    ]
    ambiguous = senses.filter(~pl.col("is_name")).filter(pl.len().over("lemma") > 1)
    priors = (
        ambiguous.with_columns(
            n=np.exp(tagger.get_sense_parameters(ambiguous).log_priors, dtype="d")
        )
        .with_columns(n / n.sum().over("lemma"))
        .with_columns(weight=n * PRIOR_PSEUDOCOUNT**0.5)
    )
    totals = (
        pl.concat([*weighted_counts, priors], how="diagonal")
        .group_by("lemma", "sense_key")
        .agg(n.sum(), weight.sum())
    )
    counts = (weight * (n.sum() / weight.sum()).over("lemma")).round(2).round_sig_figs(3)
    return totals.select("sense_key", n=counts).filter(n >= MIN_COUNT).sort("sense_key")
