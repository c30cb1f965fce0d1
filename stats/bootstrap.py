"""Percentile bootstrap confidence intervals."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLE_COUNT = 2_000
BASE_SEED = 2011
MEAN_BATCH_SIZE = 20

type Resampler = Callable[[np.random.Generator, int], NDArray[np.float64]]


def bootstrap_interval(
    resample_statistic: Resampler, *, seed: int = 0, batch_size: int = RESAMPLE_COUNT
) -> tuple[float, float]:
    """Return the 95% percentile interval of a statistic over RESAMPLE_COUNT resamples.

    `resample_statistic(generator, count)` returns the statistic of `count` resamples.
    `batch_size` limits `count`, and so the memory use. `seed` is added to BASE_SEED.
    """
    generator = np.random.default_rng(BASE_SEED + seed)
    batches = [
        resample_statistic(generator, min(batch_size, RESAMPLE_COUNT - start))
        for start in range(0, RESAMPLE_COUNT, batch_size)
    ]
    lower_bound, upper_bound = np.quantile(np.concatenate(batches), [0.025, 0.975])
    return float(lower_bound), float(upper_bound)


def bootstrap_mean(
    sums: ArrayLike, sizes: ArrayLike | None = None, seed: int = 0
) -> tuple[float, float]:
    """Return the 95% interval of Σ `sums` / Σ `sizes`, resampling whole groups.

    Group i has `sizes[i]` observations, by default one, which add up to `sums[i]`.
    """
    numerators = np.asarray(sums, float)
    denominators = np.ones(len(numerators)) if sizes is None else np.asarray(sizes, float)

    def resample_mean(generator: np.random.Generator, count: int) -> NDArray[np.float64]:
        indices = generator.integers(len(numerators), size=(count, len(numerators)))
        means: NDArray[np.float64] = numerators[indices].sum(1) / denominators[indices].sum(1)
        return means

    return bootstrap_interval(resample_mean, seed=seed, batch_size=MEAN_BATCH_SIZE)
