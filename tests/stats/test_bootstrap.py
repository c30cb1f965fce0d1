"""Bootstrap intervals, against SciPy's."""

import numpy as np
import pytest
from scipy.stats import bootstrap

from polysemy.stats.bootstrap import bootstrap_mean


def test_grouped_mean_interval_matches_scipy():
    generator = np.random.default_rng(0)
    sizes = generator.integers(1, 10, 200)
    sums = generator.binomial(sizes, 0.3)
    expected = bootstrap(
        (sums, sizes),
        lambda sums, sizes, axis: sums.sum(axis) / sizes.sum(axis),
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval
    assert bootstrap_mean(sums, sizes) == pytest.approx(tuple(expected), abs=0.003)


def test_interval_depends_only_on_data_and_seed():
    values = np.sqrt(np.arange(50))
    assert bootstrap_mean(values) == bootstrap_mean(values) != bootstrap_mean(values, seed=1)


def test_interval_of_one_group_is_its_mean():
    assert bootstrap_mean([3], [4]) == (0.75, 0.75)
