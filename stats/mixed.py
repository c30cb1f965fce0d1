"""Fit a logit model with two crossed random intercepts, as lme4's glmer does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from polysemy.errors import PolysemyError
from polysemy.stats import logit
from polysemy.stats.laplace import Likelihood
from polysemy.stats.ranks import Floats

INTERCEPT = "intercept"
MAX_STANDARD_DEVIATION = 25  # in log odds: above it, the groups alone separate the outcomes
MIN_LEVELS_FOR_THREADS = 500  # with fewer levels, multithreading is slower


class FitError(PolysemyError):
    """The data do not determine the model."""


@dataclass(frozen=True)
class Fit:
    estimates: dict[str, float]
    std_errors: dict[str, float]
    variances: dict[str, float]
    log_likelihood: float
    deviances: dict[str, float]  # per tested predictor: 2 (log L − log L without it)
    intercepts: dict[str, dict[str, float]]  # per factor and level

    def predict_probability(self, data: pl.DataFrame, *, random: bool = True) -> Floats:
        """Return each row's predicted probability, with the random intercepts if `random`.

        A level that was not in the training data has the intercept 0.
        """
        log_odds_terms = [
            pl.col(term) * estimate
            for term, estimate in self.estimates.items()
            if term != INTERCEPT
        ]
        if random:
            log_odds_terms += [
                pl.col(factor).replace_strict(intercepts, default=0.0)
                for factor, intercepts in self.intercepts.items()
            ]
        total = data.select(pl.sum_horizontal(log_odds_terms)).to_series().to_numpy()
        probability: Floats = expit(total + self.estimates[INTERCEPT])
        return probability


def fit_mixed_model(
    data: pl.DataFrame,
    outcome: str,
    predictors: Sequence[str],
    factors: tuple[str, str],
    tested: Sequence[str] = (),
) -> Fit:
    """Return the maximum-likelihood fit of `outcome ~ predictors + (1 | a) + (1 | b)`.

    `factors` is (a, b). The model is refitted without each of the `tested` predictors.
    """
    y = data[outcome].cast(pl.Float64).to_numpy()
    _validate_data(data, y, predictors, factors)
    design, unscale = logit.standardize_predictors(
        data.select(predictors).cast(pl.Float64).to_numpy()
    )
    if np.linalg.matrix_rank(design, rtol=1e-7) < design.shape[1]:
        raise FitError(f"one of {', '.join(predictors)} is collinear with the others")
    ordered = sorted(factors, key=lambda factor: -data[factor].n_unique())
    codes = [data[factor].rank("dense").to_numpy().astype(np.intp) - 1 for factor in ordered]
    likelihood = Likelihood(y, design, *codes)
    terms = [INTERCEPT, *predictors]
    try:
        with _select_thread_pools(likelihood.shape[1]).limit(limits=1):
            optimizer = _Optimizer(likelihood)
            deviances = {term: optimizer.compute_deviance(terms.index(term)) for term in tested}
    except np.linalg.LinAlgError as error:
        raise FitError("the likelihood has no clear maximum") from error

    parameters = optimizer.parameters
    std_errors = np.sqrt(np.diag(unscale @ optimizer.covariance @ unscale.T))
    theta = dict(zip(ordered, parameters[-2:], strict=True))
    modes = dict(zip(ordered, np.split(optimizer.mode, [likelihood.shape[0]]), strict=True))
    return Fit(
        dict(zip(terms, (unscale @ parameters[:-2]).tolist(), strict=True)),
        dict(zip(terms, std_errors.tolist(), strict=True)),
        {factor: round(float(theta[factor] ** 2), 8) for factor in factors},
        optimizer.log_likelihood,
        deviances,
        {
            factor: dict(
                zip(
                    data[factor].unique().sort(),
                    (theta[factor] * modes[factor]).tolist(),
                    strict=True,
                )
            )
            for factor in factors
        },
    )


def _select_thread_pools(level_count: int) -> ThreadpoolController:
    """Return the thread pools to limit to one thread.

    Only SciPy's BLAS benefits from more threads, and NumPy's idle threads would slow it.
    """
    pools = ThreadpoolController()
    if level_count < MIN_LEVELS_FOR_THREADS:
        return pools
    return pools.select(
        filepath=[pool["filepath"] for pool in pools.info() if "numpy" in pool["filepath"]]
    )


def _validate_data(
    data: pl.DataFrame, y: Floats, predictors: Sequence[str], factors: Sequence[str]
) -> None:
    parameter_count = len(predictors) + 3
    if min(y.sum(), len(y) - y.sum()) < parameter_count:
        raise FitError(
            f"the sample is too small: the outcome is true in {y.sum():.0f} of {len(y)} rows, and "
            f"{parameter_count} parameters need at least as many rows of each outcome"
        )
    for factor in factors:
        if data[factor].n_unique() < 2:
            raise FitError(f"the sample is too small: it has only one {factor}")
    for predictor in predictors:
        if data[predictor].n_unique() < 2:
            raise FitError(f"{predictor} is constant, so it has no effect to estimate")


class _Optimizer:
    """Maximizes the likelihood, in parameters scaled so that the Hessian's diagonal is about 1."""

    def __init__(self, likelihood: Likelihood) -> None:
        try:
            beta, information = logit.fit_newton(likelihood.design, likelihood.outcome)
        except np.linalg.LinAlgError as error:
            raise FitError(f"the predictors separate the outcomes perfectly, so {error}") from error
        self._likelihood, n = likelihood, len(beta)
        self._scale = np.append(1.5 / np.sqrt(np.diag(information)), 1 / np.sqrt(likelihood.shape))
        start = np.append(beta, [1.0, 0.5]) / self._scale
        self._point, value, gradient = self._minimize_objective(
            start, np.full(len(start), True), None
        )
        self.parameters, self.log_likelihood = self._point * self._scale, -value
        self.mode = likelihood.u

        # As in lme4, the standard errors include the uncertainty of the variances.
        steps = np.eye(len(start)) * 1e-3
        hessian = (
            np.array([self._evaluate_objective(self._point + step)[1] - gradient for step in steps])
            / 1e-3
        )
        self._hessian = (hessian + hessian.T) / 2
        # A variance of zero is on the boundary, where the likelihood may be flat.
        is_boundary = np.append(np.full(n, False), np.abs(self.parameters[n:]) <= 1e-2)
        (
            self._hessian[is_boundary],
            self._hessian[:, is_boundary],
            self._hessian[is_boundary, is_boundary],
        ) = 0, 0, 1
        np.linalg.cholesky(self._hessian)
        self._inverse_hessian = np.linalg.inv(self._hessian)
        self.covariance = (self._inverse_hessian * np.outer(self._scale, self._scale))[:n, :n]

    def compute_deviance(self, term: int) -> float:
        """Return the deviance of fixing coefficient `term` at 0.

        The optimizer starts at the optimum of the quadratic approximation.
        """
        start = (
            self._point
            - self._point[term] * self._inverse_hessian[term] / self._inverse_hessian[term, term]
        )
        # The gradient in a deviation is 0 at 0, so an optimizer that starts there would stay.
        start[-2:] = np.maximum(np.abs(start[-2:]), 0.1 / self._scale[-2:])
        free = np.arange(len(start)) != term
        inverse_hessian = np.linalg.inv(self._hessian[np.ix_(free, free)])
        value = self._minimize_objective(start, free, (inverse_hessian + inverse_hessian.T) / 2)[1]
        return max(0.0, 2 * (self.log_likelihood + value))

    def _evaluate_objective(self, point: Floats) -> tuple[float, Floats]:
        value, gradient = self._likelihood(point * self._scale)
        return value, gradient * self._scale

    def _minimize_objective(
        self, start: Floats, free: NDArray[np.bool_], inverse_hessian: Floats | None
    ) -> tuple[Floats, float, Floats]:
        """Return the optimum with the non-`free` coordinates at 0, and its value and gradient."""
        point = np.zeros(len(start))

        def evaluate_free_parameters(free_values: Floats) -> tuple[float, Floats]:
            point[free] = free_values
            value, gradient = self._evaluate_objective(point)
            return value, gradient[free]

        options: Any = {
            "gtol": 1e-4 if free.all() else 1e-3,
            "maxiter": 200,
            "hess_inv0": inverse_hessian,
        }
        result = minimize(
            evaluate_free_parameters, start[free], jac=True, method="BFGS", options=options
        )
        point[free] = result.x
        if np.abs(point * self._scale)[-2:].max() > MAX_STANDARD_DEVIATION:
            raise FitError("a variance diverges: the groups alone separate the outcomes")
        if not np.abs(result.jac).max() < 1e-2:
            raise FitError("the likelihood maximization did not converge")
        return point, float(result.fun), result.jac
