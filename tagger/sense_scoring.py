"""From the scores of senses to their probabilities, and to the probability that none fits.

For a context c and a sense s of a word, that is, of a lemma in one part of speech:

    score(s) = vector(c) · vector(s) + bias(s)
    P(s | c) ∝ prior(s) · exp(score(s) + name term)
    fit = log Σ prior(s) · exp(score(s))
    p_unlisted = logistic(intercept + slope · fit)
"""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from polysemy.stats.ranks import Floats

Indexes = npt.NDArray[np.integer]


class Calibration(NamedTuple):
    lowercase_name: float  # the name term, if the sense is a proper name
    capitalized_name: float
    unlisted_intercept: float
    unlisted_slope: float


def normalize_groups(weights: Floats, groups: Indexes) -> Floats:
    """Return `weights` divided by their sum within each of `groups`."""
    return weights / np.bincount(groups, weights)[groups]


def compute_p_unlisted(
    calibration: Calibration, priors: Floats, scores: Floats, groups: Indexes
) -> Floats:
    """Return `p_unlisted` for each group of senses, whose `priors` sum to 1."""
    fits = np.log(np.bincount(groups, priors * np.exp(scores)))
    logits = calibration.unlisted_intercept + calibration.unlisted_slope * fits
    p_unlisted: Floats = 1 / (1 + np.exp(-logits))
    return p_unlisted
