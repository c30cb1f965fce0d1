"""Normalize and average ratings, and estimate their precision and reliability."""

import numpy as np
import polars as pl

from polysemy.formatting import format_count, format_list
from polysemy.progress import log_warning

# A response is one participant's ratings of one word.
RESPONSE = "participant", "lemma"
# The effective sample size of means without a number of raters. It equals that of `general`.
DEFAULT_EFFECTIVE_N = 10
SPLIT_COUNT = 20


def normalize_responses(rows: pl.DataFrame) -> pl.DataFrame:
    """Return a `share` for each usable response and each rated meaning of its word.

    A response is unusable if it has a blank for a meaning that others rated, or sums to 0. A
    meaning that has no row in a response gets 0.
    """
    rating = pl.col("rating")
    rows = rows.filter(rating.count().over("cluster") > 0, rating.count().over(RESPONSE) > 0)
    for is_unusable, reason in (
        (rating.has_nulls(), "with a blank rating (write 0 for a meaning that is never used)"),
        (rating.max() == 0, "whose ratings are all 0"),
    ):
        skipped = rows.filter(is_unusable.over(RESPONSE)).unique(RESPONSE, maintain_order=True)
        if len(skipped):
            lemmas = format_list(skipped["lemma"].unique(maintain_order=True))
            log_warning(f"Skipped {format_count(len(skipped), 'response')} {reason}: {lemmas}.")
        rows = rows.filter(~is_unusable.over(RESPONSE))
    responses = rows.group_by(RESPONSE, maintain_order=True).agg(pl.col("n_raters").min())
    rated_meanings = rows.select("lemma", "cluster").unique(maintain_order=True)
    rows = rows.with_columns(rating / rating.max().over(RESPONSE))
    shares = rows.select("participant", "cluster", share=rating / rating.sum().over(RESPONSE))
    return (
        responses.join(rated_meanings, "lemma", maintain_order="left_right")
        .join(shares, ["participant", "cluster"], "left", nulls_equal=True, maintain_order="left")
        .with_columns(pl.col("share").fill_null(0))
    )


def average_responses(responses: pl.DataFrame) -> pl.DataFrame:
    """Return each meaning's mean `share`, with its word's `n_raters` and `effective_n`.

    effective_n = n² / (1 + S / V), for n raters. S is the sum of their squared deviations from the
    mean shares p, and V = Σ p(1 − p). That is V over the squared standard errors, where S includes
    one more rater of maximal variance, so that a few who agree give no interval of zero width.
    """
    share, rater_count = pl.col("share"), pl.col("n_raters")
    means = responses.group_by("lemma", "cluster", maintain_order=True).agg(
        share.mean(),
        rater_count.min(),
        participant_count=pl.col("participant").count().cast(pl.Int32),
        squared_deviations=((share - share.mean()) ** 2).sum(),
    )
    if responses["participant"].count():
        max_variance = (share * (1 - share)).sum().over("lemma")
        variance_ratio = pl.col("squared_deviations").sum().over("lemma") / max_variance
        means = means.with_columns(n_raters="participant_count")
        effective_n = (
            pl.when(max_variance > 0)
            .then(rater_count.cast(pl.Float64) ** 2 / (1 + variance_ratio))
            .otherwise(rater_count)
        )
    else:
        effective_n = rater_count.fill_null(DEFAULT_EFFECTIVE_N).cast(pl.Float64)
    return means.select("lemma", "cluster", "share", "n_raters", effective_n=effective_n)


def compute_correlation(rows: pl.DataFrame, first: str, second: str) -> float | None:
    """Return Pearson's r over the words with several rows, or None if it is undefined.

    The shares of a word sum to 1, so it takes two words.
    """
    rows = rows.filter(pl.col(first).is_finite(), pl.col(second).is_finite())
    rows = rows.filter(pl.len().over("lemma") > 1)
    if (
        rows["lemma"].n_unique() < 2
        or min(np.ptp(rows[name].to_numpy()) for name in (first, second)) < 1e-9
    ):
        return None
    return float(rows.select(pl.corr(first, second)).item())


def compute_split_half_reliability(responses: pl.DataFrame) -> float | None:
    """Return 2r / (1 + r), or 0 if r < 0. r is the mean correlation of halves of the raters."""
    if responses["participant"].n_unique() < 2:
        return None
    rater_indexes, meaning_indexes = (
        responses[name].rank("dense").to_numpy().astype(np.intp) - 1
        for name in ("participant", "cluster")
    )
    meanings = responses.unique("cluster").sort("cluster").select("lemma")
    shares, generator = responses["share"].to_numpy(), np.random.default_rng(0)
    correlations = []
    for _ in range(SPLIT_COUNT):
        halves = generator.permutation(int(rater_indexes.max()) + 1) % 2
        bins = 2 * meaning_indexes + halves[rater_indexes]
        sums, counts = (np.bincount(bins, values, 2 * len(meanings)) for values in (shares, None))
        means = sums / np.where(counts, counts, np.nan)
        half_means = meanings.with_columns(first=means[::2], second=means[1::2])
        if (correlation := compute_correlation(half_means, "first", "second")) is not None:
            correlations.append(correlation)
    if not correlations:
        return None
    mean_correlation = max(0.0, float(np.mean(correlations)))
    return 2 * mean_correlation / (1 + mean_correlation)
