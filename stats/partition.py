"""Partition points into parts of equal size and equal means, by pairwise swaps (anticlustering)."""

import numpy as np

from polysemy.stats.assignment import RowIndexes
from polysemy.stats.ranks import Floats

VARIANCE_WEIGHT = 0.05  # of the squared columns, which make the parts' variances similar too
SWAP_SAMPLE_SIZE = 200  # the number of points among which each iteration seeks the best swap
MAX_ITERATIONS = 1_000
MAX_RESTARTS = 30


def partition_points(points: Floats, part_count: int, generator: np.random.Generator) -> RowIndexes:
    """Return the part index of each row of `points`. The parts' sizes differ by at most 1.

    The cost is Σₖ ‖mₖ‖², where mₖ is the mean of the standardized rows of part k. It is minimized
    by local search from random partitions.
    """
    deviation = points.std(axis=0)
    scores = (points - points.mean(axis=0)) / np.where(deviation > 1e-12, deviation, 1)
    squares = np.square(scores)
    features = np.hstack([scores, VARIANCE_WEIGHT * (squares - squares.mean(axis=0))])
    restart_count = MAX_RESTARTS if len(points) <= SWAP_SAMPLE_SIZE else 1
    attempts = (_search_partition(features, part_count, generator) for _ in range(restart_count))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _search_partition(
    features: Floats, part_count: int, generator: np.random.Generator
) -> tuple[float, RowIndexes]:
    """Return the cost and the part indexes of a local minimum."""
    parts = generator.permutation(len(features)) % part_count
    weights = 1 / np.bincount(parts)
    means = np.zeros((part_count, features.shape[1]))
    np.add.at(means, parts, features * weights[parts, None])
    sample_size = min(len(features), SWAP_SAMPLE_SIZE)
    for _ in range(MAX_ITERATIONS):
        rows = generator.choice(len(features), sample_size, replace=False)
        row_parts = parts[rows]
        changes = _compute_swap_changes(features[rows], means[row_parts], weights[row_parts])
        changes[row_parts[:, None] == row_parts] = 0
        if changes.min() < -1e-12:
            pair = rows[[*divmod(int(changes.argmin()), sample_size)]]
            means[parts[pair]] += (features[pair[::-1]] - features[pair]) * weights[
                parts[pair], None
            ]
            parts[pair] = parts[pair[::-1]]
        elif sample_size == len(features):
            break
    return float(np.square(means).sum()), parts


def _compute_swap_changes(features: Floats, means: Floats, weights: Floats) -> Floats:
    """Return the change in cost from swapping each pair of rows that are in different parts.

    Row i is in a part of mean mᵢ and size 1 / wᵢ. With d = xⱼ − xᵢ, the change is
    2 d · (wᵢ mᵢ − wⱼ mⱼ) + ‖d‖² (wᵢ² + wⱼ²).
    """
    products = (weights[:, None] * means) @ features.T
    linear_terms = products - products.diagonal()[:, None]
    norms = np.square(features).sum(axis=1)
    squared_distances = norms[:, None] + norms - 2 * features @ features.T
    squared_weights = np.square(weights)
    changes: Floats = 2 * (linear_terms + linear_terms.T) + squared_distances * (
        squared_weights[:, None] + squared_weights
    )
    return changes
