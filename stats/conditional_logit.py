"""Conditional logistic regression, which scikit-learn does not have."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from polysemy.stats.ranks import Floats

MAX_ITERATIONS = 120
MAX_SCORE = 50  # bounds the argument of exp()


def fit_conditional_logit(
    features: csr_array[np.float64],
    choice_indices: NDArray[np.integer],
    is_correct: NDArray[np.bool_],
    penalty: float,
) -> Floats:
    """Return the weights w that minimize −Σ_c ln P(c is correct) + `penalty` / 2 · ‖w‖².

    Row i of `features` is a candidate x_i of the choice `choice_indices[i]`, and is chosen with
    P(i) = exp(w·x_i) / Σ_j exp(w·x_j), where j ranges over the candidates of that choice. Choices
    are numbered consecutively from 0, and each needs at least one candidate that `is_correct`.
    """

    def compute_loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(np.clip(np.asarray(features @ weights), -MAX_SCORE, MAX_SCORE))
        total_odds = np.bincount(choice_indices, odds)
        correct_odds = np.bincount(choice_indices, odds * is_correct)
        gradient = features.T @ (
            odds / total_odds[choice_indices] - odds * is_correct / correct_odds[choice_indices]
        )
        loss = np.log(total_odds / correct_odds).sum() + penalty / 2 * weights @ weights
        return float(loss), gradient + penalty * weights

    weights: Floats = minimize(
        compute_loss_and_gradient,
        np.zeros(features.shape[1]),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": MAX_ITERATIONS},
    ).x
    return weights
