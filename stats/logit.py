"""Logistic regression, fitted by Newton's method."""

import numpy as np
from scipy.special import expit

from polysemy.stats.ranks import Floats


def fit_newton(
    design: Floats, outcome: Floats, penalty: float = 0.0, sample_weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return the coefficients and their information matrix.

    The first column of `design` is the intercept, which the L2 `penalty` excludes. Without a
    penalty, raises LinAlgError exactly when `design` separates the outcomes.
    """
    weighted_design = design.T if sample_weights is None else design.T * sample_weights
    ridge = np.diag([0.0] + [penalty] * (design.shape[1] - 1))
    beta = np.zeros(design.shape[1])
    for _ in range(25):
        mean = expit(design @ beta)
        information = (weighted_design * (mean * (1 - mean))) @ design + ridge
        if np.linalg.cond(information) > 1e14:
            break
        step = np.linalg.solve(information, weighted_design @ (outcome - mean) - ridge @ beta)
        beta += step
        if np.abs(step).max() < 1e-6:
            return beta, information
    raise np.linalg.LinAlgError("no estimate is finite")


def standardize_predictors(predictors: Floats) -> tuple[Floats, Floats]:
    """Return the design matrix with an intercept, and the map of coefficients to raw units."""
    mean, deviation = predictors.mean(axis=0), predictors.std(axis=0)
    deviation[deviation < 1e-12] = 1
    unscale = np.diag([1, *(1 / deviation)])
    unscale[0, 1:] = -mean / deviation
    return np.column_stack([np.ones(len(predictors)), (predictors - mean) / deviation]), unscale


def fit_ridge_logit(
    predictors: Floats, outcome: Floats, penalty: float, sample_weights: Floats | None = None
) -> Floats:
    """Return the intercept and coefficients in raw units. `penalty` applies in standard units."""
    design, unscale = standardize_predictors(predictors)
    coefficients: Floats = unscale @ fit_newton(design, outcome, penalty, sample_weights)[0]
    return coefficients
