"""The Laplace approximation to the likelihood of a logit model with two crossed intercepts.

As in lme4, the random effects `u` are standard normal and scaled by `theta`, so a variance of
zero is an ordinary point. The Hessian in `u` has two diagonal blocks, one per factor. The larger is
eliminated, which leaves a dense Schur complement only as large as the smaller factor. Factorising
and inverting that is cubic in its size, so each evaluation does both just once.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_solve, cholesky
from scipy.linalg.lapack import dpotri
from scipy.sparse import csr_array

from polysemy.stats.ranks import Floats

Levels = NDArray[np.intp]


@dataclass(frozen=True)
class _Hessian:
    diagonal: Floats  # the block of the larger factor
    coupling: csr_array[np.float64]  # the off-diagonal block, divided by that diagonal
    cholesky_factor: Floats  # the lower Cholesky factor of the Schur complement

    def solve(self, right_hand_side: Floats) -> Floats:
        large, small = np.split(right_hand_side, [len(self.diagonal)])
        small = cho_solve(
            (self.cholesky_factor, True), small - large @ self.coupling, check_finite=False
        )
        return np.concatenate([large / self.diagonal - self.coupling @ small, small])

    def compute_half_log_determinant(self) -> float:
        return float(np.log(self.diagonal).sum() / 2 + np.log(np.diag(self.cholesky_factor)).sum())


class Likelihood:
    """The objective function. Its parameters are the coefficients, then two standard deviations."""

    def __init__(self, outcome: Floats, design: Floats, large: Levels, small: Levels) -> None:
        self.outcome, self.design, self.large, self.small = outcome, design, large, small
        self.shape = (int(large.max()) + 1, int(small.max()) + 1)
        self.u = np.zeros(sum(self.shape))  # the previous mode, as a warm start
        cells, self._cell_of_row = np.unique(large * self.shape[1] + small, return_inverse=True)
        self._cell_large, self._cell_small = np.divmod(cells, self.shape[1])
        self._row_starts = np.searchsorted(self._cell_large, np.arange(self.shape[0] + 1))
        self._last_hessian: _Hessian | None = None
        # Each pair of cells in a level of the larger factor adds to one Schur complement entry.
        first = self._row_starts[self._cell_large]
        earlier_counts = np.arange(len(cells)) - first
        self._pair_starts = np.append(0, earlier_counts.cumsum())
        self._later = np.repeat(np.arange(len(cells)), earlier_counts)
        self._earlier = np.arange(len(self._later)) + (first - self._pair_starts[:-1])[self._later]
        columns = self._cell_small[self._earlier]
        self._entry = columns * self.shape[1] + self._cell_small[self._later]

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        """Return the negative log-likelihood and its exact gradient."""
        beta, theta = parameters[:-2], parameters[-2:]
        value, mean, hessian = self._find_mode(self.design @ beta, theta)
        residual, weight = self.outcome - mean, mean * (1 - mean)

        # The entries of the inverse Hessian that each row needs.
        inverse, coupling = dpotri(hessian.cholesky_factor, lower=True)[0], hessian.coupling.data
        layout = (self._earlier, self._pair_starts)
        pair_inverse = csr_array((inverse.ravel("F")[self._entry], *layout), (len(coupling),) * 2)
        inverse_cross = -(
            pair_inverse @ coupling
            + coupling @ pair_inverse
            + np.diag(inverse)[self._cell_small] * coupling
        )
        inverse_diagonal = 1 / hessian.diagonal - np.bincount(
            self._cell_large, coupling * inverse_cross
        )
        large_term = (
            theta[0] * inverse_diagonal[self.large] + theta[1] * inverse_cross[self._cell_of_row]
        )
        small_term = (
            theta[1] * np.diag(inverse)[self.small] + theta[0] * inverse_cross[self._cell_of_row]
        )

        # The determinant depends on each row's weight, and therefore on the mode.
        determinant_gradient = (
            (theta[0] * large_term + theta[1] * small_term) * weight * (1 - 2 * mean) / 2
        )
        mode_shift = hessian.solve(self._sum_by_level(determinant_gradient, theta))
        row_gradient = (
            determinant_gradient - residual - weight * self._expand_to_rows(mode_shift, theta)
        )
        theta_gradient = [
            row_gradient @ self._expand_to_rows(self.u, unit)
            + residual @ self._expand_to_rows(mode_shift, unit)
            + weight @ term
            for unit, term in zip(np.eye(2), (large_term, small_term), strict=True)
        ]
        gradient = np.concatenate([row_gradient @ self.design, theta_gradient])
        return value + hessian.compute_half_log_determinant(), gradient

    def _expand_to_rows(self, u: Floats, theta: Floats) -> Floats:
        """Return Z Λ u, the contribution of the random effects `u` to each row's log odds."""
        contribution: Floats = theta[0] * u[self.large] + theta[1] * u[self.shape[0] :][self.small]
        return contribution

    def _sum_by_level(self, by_row: Floats, theta: Floats) -> Floats:
        """Return Λ Zᵀ `by_row`: the sums per level, scaled by `theta`."""
        sums = np.bincount(self.large, by_row), np.bincount(self.small, by_row)
        return np.concatenate([theta[0] * sums[0], theta[1] * sums[1]])

    def _compute_objective(self, fixed: Floats, u: Floats, theta: Floats) -> tuple[float, Floats]:
        """Return the penalized negative log-likelihood at `u`, and the fitted probabilities."""
        log_odds = fixed + self._expand_to_rows(u, theta)
        softplus = np.maximum(log_odds, 0) + np.log1p(
            np.exp(-np.abs(log_odds))
        )  # logaddexp is slower
        return float(softplus.sum() - self.outcome @ log_odds + u @ u / 2), np.exp(
            log_odds - softplus
        )

    def _find_mode(self, fixed: Floats, theta: Floats) -> tuple[float, Floats, _Hessian]:
        """Find the mode of `u` by damped Newton steps, and return the objective, means and Hessian.

        A factorization is reused as long as each step is at most half the size of the previous one.
        """
        value, mean = self._compute_objective(fixed, self.u, theta)
        hessian, previous_size = self._last_hessian or self._compute_hessian(mean, theta), np.inf
        for _ in range(200):
            step = hessian.solve(self._sum_by_level(self.outcome - mean, theta) - self.u)
            size = np.abs(step).max()
            if size < 1e-8:
                self._last_hessian = self._compute_hessian(mean, theta)
                return value, mean, self._last_hessian
            for _ in range(30):
                trial_value, mean = self._compute_objective(fixed, self.u + step, theta)
                if trial_value <= value * (1 + 1e-12):
                    break
                step /= 2
            self.u, value = self.u + step, trial_value
            if size > previous_size / 2:
                hessian = self._compute_hessian(mean, theta)
            previous_size = size
        raise np.linalg.LinAlgError("the random effects did not converge")

    def _compute_hessian(self, mean: Floats, theta: Floats) -> _Hessian:
        weight = mean * (1 - mean)
        large, small = np.split(1 + self._sum_by_level(weight, theta**2), [self.shape[0]])
        cells = theta.prod() * np.bincount(self._cell_of_row, weight)
        coupling = cells / large[self._cell_large]
        off_diagonal = -cells[self._later] * coupling[self._earlier]
        schur = np.bincount(self._entry, off_diagonal, len(small) ** 2).astype(float, copy=False)
        schur[:: len(small) + 1] = small - np.bincount(self._cell_small, cells * coupling)
        lower = schur.reshape(len(small), -1).T
        cholesky_factor = cholesky(lower, lower=True, overwrite_a=True, check_finite=False)
        layout = (self._cell_small, self._row_starts)
        return _Hessian(large, csr_array((coupling, *layout), self.shape), cholesky_factor)
