"""Rank statistics for two classes: U, AUC with its confidence interval, and p."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from polysemy.stats.bootstrap import bootstrap_interval

Floats = NDArray[np.float64]
Counts = NDArray[np.intp]


@dataclass(frozen=True)
class Ranking:
    u: float
    auc: float
    auc_low: float
    auc_high: float
    p: float | None


def run_rank_test(low: Floats, high: Floats) -> Ranking:
    """Return the one-sided Mann-Whitney test that `high` ranks above `low`. A tie counts 0.5."""
    from scipy.stats import mannwhitneyu

    low_values, low_counts = np.unique(low, return_counts=True)
    high_values, high_counts = np.unique(high, return_counts=True)
    all_tied = len(np.union1d(low_values, high_values)) == 1
    p = 1.0 if all_tied else float(mannwhitneyu(high, low, alternative="greater").pvalue)
    below, up_to = (np.searchsorted(low_values, high_values, side) for side in ("left", "right"))

    def count_wins(counts: Counts) -> Floats:
        cumulative_counts = np.cumulative_sum(counts, axis=1, include_initial=True)
        win_counts: Floats = (cumulative_counts[:, below] + cumulative_counts[:, up_to]) / 2
        return win_counts

    return _bootstrap_ranking(count_wins, low_counts, high_counts, p)


def compute_u_by_column(low: Floats, high: Floats) -> Floats:
    """Return U for each column. A row is a word, and a column is a candidate score."""
    u: Floats = _count_wins_by_row(low, high).sum(axis=0)
    return u


def cross_validate_ranking(low: Floats, high: Floats) -> Ranking:
    """Return the leave-pair-out cross-validated ranking of `high` above `low`.

    Each pair is ranked by the column with the best U on the other words. Pooling folds instead
    would compare scores from different columns, whose scales differ.
    """
    low_values, low_index, low_counts = np.unique(
        low, axis=0, return_index=True, return_counts=True
    )
    high_values, high_index, high_counts = np.unique(
        high, axis=0, return_index=True, return_counts=True
    )
    high_row_wins = _count_wins_by_row(low, high)
    low_row_losses = len(high) - _count_wins_by_row(high, low)[low_index]
    u_without_high = high_row_wins.sum(axis=0) - high_row_wins[high_index]
    outcomes = np.empty((len(low_values), len(high_values)))
    for row, low_scores in enumerate(low_values):
        wins = _compare_scores(low_scores, high_values)
        best_columns = (u_without_high - low_row_losses[row] + wins).argmax(axis=1)
        outcomes[row] = wins[np.arange(len(high_values)), best_columns]
    return _bootstrap_ranking(
        lambda counts: counts.astype(float) @ outcomes, low_counts, high_counts, None
    )


def _compare_scores(low: Floats, high: Floats) -> Floats:
    """Return 1 where `high` > `low`, 0.5 where they are equal, and 0 elsewhere."""
    wins: Floats = (np.sign(high - low) + 1) / 2
    return wins


def _count_wins_by_row(low: Floats, high: Floats) -> Floats:
    """Return, for each row and column of `high`, its number of wins over the rows of `low`."""
    sorted_columns = np.sort(low, axis=0).T
    columns = [
        (
            np.searchsorted(low_values, high_values, "left")
            + np.searchsorted(low_values, high_values, "right")
        )
        / 2
        for low_values, high_values in zip(sorted_columns, high.T, strict=True)
    ]
    return np.column_stack(columns)


def _bootstrap_ranking(
    count_wins: Callable[[Counts], Floats], low_counts: Counts, high_counts: Counts, p: float | None
) -> Ranking:
    """Return U and AUC with a 95% percentile bootstrap interval, resampling within each class.

    `low_counts` and `high_counts` are the frequencies of the distinct scores. `count_wins` maps
    frequencies of the low scores to the number of wins of each high score.
    """
    pair_count = float(low_counts.sum() * high_counts.sum())

    def resample_auc(generator: np.random.Generator, count: int) -> Floats:
        low, high = (
            generator.multinomial(n.sum(), n / n.sum(), count) for n in (low_counts, high_counts)
        )
        auc: Floats = (count_wins(low) * high).sum(axis=1) / pair_count
        return auc

    u = float(count_wins(low_counts[None])[0] @ high_counts)
    return Ranking(u, u / pair_count, *bootstrap_interval(resample_auc), p)


def compute_average_precision(scores: Floats, is_positive: NDArray[np.bool_]) -> float:
    """Return the mean, over the positives, of the precision at each one's score."""
    all_scores, positives = np.sort(-scores), np.sort(-scores[is_positive])
    ranks = all_scores.searchsorted(positives, "right")
    return float((positives.searchsorted(positives, "right") / ranks).mean())
