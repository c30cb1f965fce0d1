"""The conditional logit, against a closed-form solution."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from polysemy.stats.conditional_logit import fit_conditional_logit


def test_weight_is_log_odds_and_penalty_shrinks_it():
    """Of two candidates, the one that has the feature is correct in three of four choices."""
    features = csr_array([[1.0], [0.0]] * 4)
    choice_indices = np.repeat(np.arange(4), 2)
    is_correct = np.array([True, False] * 3 + [False, True])
    unpenalized, penalized = (
        fit_conditional_logit(features, choice_indices, is_correct, penalty)[0]
        for penalty in (0, 1)
    )
    assert unpenalized == pytest.approx(np.log(3), abs=1e-3)
    assert 0 < penalized < unpenalized
