"""Matching by optimal assignment."""

from itertools import permutations

import numpy as np
import pytest

from polysemy.stats import matching


def test_assignment_is_optimal():
    generator = np.random.default_rng(0)
    small, large = generator.normal(size=(4, 2)), generator.normal(size=(6, 2))
    scale = matching.compute_pooled_deviation([small, large])

    def compute_cost(rows, partners):
        return (((small[list(rows)] - large[list(partners)]) / scale) ** 2).sum()

    minimum_cost = min(compute_cost(range(4), partners) for partners in permutations(range(6), 4))
    assert compute_cost(*matching.find_matched_sets([small, large], 4)) == pytest.approx(
        minimum_cost
    )


def test_outlier_does_not_unbalance_the_match():
    generator = np.random.default_rng(2)
    small, large = generator.normal([0, 0], 1, (20, 2)), generator.normal([1, 0], 1, (400, 2))
    large[0, 0] = 1e6
    rows, partners = matching.find_matched_sets([small, large], 20)
    assert abs(small[rows, 0].mean() - large[partners, 0].mean()) < 0.1
