"""Tests and intervals for the shares of senses, with texts as the independent units.

For one sense, text t has y(t) of its n(t) uses of the word. With the pooled share m = Σy / Σn, its
residual is r(t) = y(t) - m · n(t). The variance of the difference between the sources' shares is
the larger of two estimates, where N = Σn in a source:

    sandwich = Σ_a r² / N_a² + Σ_b r² / N_b²
    pooled   = σ² · (Σ_a n² / N_a² + Σ_b n² / N_b²), with σ² = Σr² / (Σn² · (1 - Σn² / (Σn)²))

The first allows the sources to differ in variance. The second is the variance over permutations of
equally long texts, and holds where a small source happens to lack a sense.
"""

import math
from statistics import NormalDist

import polars as pl

from polysemy.tagger.count_storage import UNLISTED

SIGNIFICANCE_LEVEL = 0.05
Z_CRITICAL = NormalDist().inv_cdf(1 - SIGNIFICANCE_LEVEL / 2)
MIN_TEXTS = 2  # with the word, in each source
# The floor of σ². A smaller standard deviation than 0.01 is below the resolution of stored counts.
MIN_TEXT_VARIANCE = 1e-4
# A sense that none of k texts has may still have a share of 3 / k, whose divergence is half that.
UNSEEN_SENSE_DIVERGENCE = 1.5
PSEUDO_TEXTS = 2  # of maximal variance, since a few texts may agree by chance
CURVATURE = 1 / (8 * math.log(2))  # JSD ≈ CURVATURE · Σ (a - b)² / m, for close distributions


def compute_word_statistics(senses: pl.DataFrame) -> pl.DataFrame:
    """Return one row per `lemma` of `senses`, the result of sense_differences.sql.

    The interval and the p-values are null if either source has too few texts, or no counts of
    texts. `support` is the lower bound of √divergence, and otherwise assumes independent uses.
    """
    is_testable = pl.all_horizontal(pl.col("n_texts_a", "n_texts_b").fill_null(0) >= MIN_TEXTS)
    senses = senses.sort("lemma", "sense_key").with_columns(is_testable=is_testable)
    senses = _add_variance(senses, "n", is_null=False)
    senses = _add_variance(senses, "weighted", is_null=True)
    share_a, share_b = (pl.col(f"sense_weighted_{x}") / pl.col(f"weighted_{x}") for x in "ab")
    z = pl.when("is_testable").then((share_b - share_a) / pl.col("weighted_variance").sqrt())
    senses = senses.with_columns(z=z.round(8))
    senses = senses.with_columns(p=_compute_two_sided_p(senses["z"]))

    mean_share = (pl.col("share_a") + pl.col("share_b")) / 2
    multinomial_variance = mean_share * (1 - mean_share) * (1 / pl.col("n_a") + 1 / pl.col("n_b"))
    variance = pl.when("is_testable").then("n_variance").otherwise(multinomial_variance)
    inverse_sizes = (
        pl.when("is_testable").then(pl.col(f"word_n_square_{x}") / pl.col(f"n_{x}")).otherwise(1)
        / pl.col(f"n_{x}")
        for x in "ab"
    )
    # Weighted Simes test. A sense weighs its variance between texts, which ignores their sources.
    weight = pl.col("weighted_text_variance")
    senses = senses.sort("lemma", "p", "sense_key").with_columns(
        simes_p=pl.col("p") * (weight.sum() / weight.cum_sum()).over("lemma"),
        # The divergence that sampling error adds, to second order.
        noise=pl.when(mean_share > 0).then(CURVATURE * variance / mean_share),
        rise_p=pl.when(pl.col("sense_key") == UNLISTED).then(
            pl.when(pl.col("z") > 0).then(pl.col("p") / 2).otherwise(1 - pl.col("p") / 2)
        ),
        inverse_size=pl.sum_horizontal(inverse_sizes),
    )
    words = senses.group_by("lemma").agg(
        pl.col("divergence", "is_testable", "inverse_size").first(),
        p_value=pl.col("simes_p").min(),
        unlisted_p_value=pl.col("rise_p").min(),
        noise=pl.col("noise").sum(),
    )
    return _add_interval(words).with_columns(
        q_value=compute_q_values(pl.col("p_value")),
        unlisted_p_value=pl.when("is_testable").then(pl.col("unlisted_p_value").fill_null(1)),
    )


def _add_variance(senses: pl.DataFrame, count: str, *, is_null: bool) -> pl.DataFrame:
    """Add `COUNT_variance`, of the difference in shares, and `COUNT_text_variance`, which is σ².

    `count` is the prefix of the moments to use: `n` or `weighted`. The residuals are from the
    pooled share if `is_null`, and otherwise from each source's own.
    """

    def get_pair(name: str) -> list[pl.Expr]:
        return [pl.col(f"{name}_a"), pl.col(f"{name}_b")]

    totals, total_squares = get_pair(count), get_pair(f"word_{count}_square")
    total, total_square = pl.sum_horizontal(totals), pl.sum_horizontal(total_squares)
    sense_totals = get_pair(f"sense_{count}")
    shares = [
        pl.sum_horizontal(sense_totals) / total if is_null else sense_total / size
        for sense_total, size in zip(sense_totals, totals, strict=True)
    ]
    residual_squares = [
        square - 2 * share * product + share**2 * word_square
        for share, square, product, word_square in zip(
            shares,
            get_pair(f"{count}_square"),
            get_pair(f"{count}_product"),
            total_squares,
            strict=True,
        )
    ]
    text_variance = (
        pl.sum_horizontal(residual_squares) / (total_square * (1 - total_square / total**2))
    ).clip(MIN_TEXT_VARIANCE)
    sandwich, pooled = (
        pl.sum_horizontal(square / size**2 for square, size in zip(squares, totals, strict=True))
        for squares in (residual_squares, total_squares)
    )
    return senses.with_columns(
        text_variance.alias(f"{count}_text_variance"),
        pl.max_horizontal(sandwich, text_variance * pooled).alias(f"{count}_variance"),
    )


def _compute_two_sided_p(z: pl.Series) -> pl.Series:
    arguments = (z.abs() / math.sqrt(2)).to_list()
    return pl.Series([None if x is None else math.erfc(x) for x in arguments], dtype=pl.Float64)


def _add_interval(words: pl.DataFrame) -> pl.DataFrame:
    """Add the interval of `divergence`, and `support`.

    √divergence is a metric. Sampling error has the total variance `noise`, of which the direction
    of the difference has at most `variance`: that of a multinomial sample with one use per text.
    The other directions only inflate the estimate. `inverse_size` is 1 / k_a + 1 / k_b, where k is
    the effective number of texts.
    """
    divergence, noise, inverse_size = pl.col("divergence"), pl.col("noise"), pl.col("inverse_size")
    max_variance = CURVATURE * inverse_size
    variance = pl.min_horizontal(noise + PSEUDO_TEXTS * inverse_size * max_variance, max_variance)
    # The factor approximates Student's quantile for 1 / inverse_size degrees of freedom.
    margin = Z_CRITICAL * (1 + 1.5 * inverse_size) * variance.sqrt()
    support = (divergence - (noise - variance).clip(0)).clip(0).sqrt() - margin
    low = pl.when(pl.col("p_value") < SIGNIFICANCE_LEVEL).then(pl.col("support").clip(0) ** 2)
    high = pl.max_horizontal(
        (divergence.sqrt() + margin) ** 2, UNSEEN_SENSE_DIVERGENCE * inverse_size
    )
    return words.with_columns(support=support.round(6)).with_columns(
        divergence_low=pl.when("is_testable").then(low.otherwise(0)),
        divergence_high=pl.when("is_testable").then(high.clip(0, 1)),
    )


def compute_q_values(p_values: pl.Expr) -> pl.Expr:
    """Return the Benjamini-Hochberg adjustment of `p_values`. Nulls are not counted as tests."""
    adjusted = p_values * p_values.count() / p_values.rank("max")
    order = p_values.arg_sort(descending=True, nulls_last=True)
    return adjusted.gather(order).cum_min().gather(order.arg_sort())


def add_share_intervals(shares: pl.DataFrame) -> pl.DataFrame:
    """Add `share_low` and `share_high` to `shares`, the result of word_shares.sql.

    They are Wilson's interval for the effective number of uses, with Student's quantile for the
    number of texts.
    """
    from scipy.special import stdtrit

    share, n, text_count = pl.col("share").clip(0, 1), pl.col("n_word"), pl.col("n_texts")
    variance = pl.col("residual_square").clip(0) / n**2 * text_count / (text_count - 1)
    # At worst, all uses in a text have the same sense. Without any variation, that is assumed.
    min_size = pl.min_horizontal(n, n**2 / pl.col("word_n_square"))
    size = (
        pl.when(share.is_between(1e-6, 1 - 1e-6))
        .then((share * (1 - share) / variance).clip(min_size, n))
        .otherwise(min_size)
    )
    degrees_of_freedom = shares["n_texts"].fill_null(0).clip(MIN_TEXTS) - 1
    t = pl.lit(pl.Series(stdtrit(degrees_of_freedom.to_numpy(), 1 - SIGNIFICANCE_LEVEL / 2)))
    centre = share + t**2 / (2 * size)
    margin = t * (share * (1 - share) / size + t**2 / (4 * size**2)).sqrt()
    return shares.with_columns(
        pl.when(text_count >= MIN_TEXTS).then((bound / (1 + t**2 / size)).clip(0, 1)).alias(name)
        for name, bound in (("share_low", centre - margin), ("share_high", centre + margin))
    )
