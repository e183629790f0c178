"""Uncertainty of an unpenalised estimate: covariance, tests, and profile-likelihood intervals."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import scipy
from scipy.linalg import solve_triangular

from xl_logreg.core import Array
from xl_logreg.core.estimate import Estimate, converged
from xl_logreg.core.objective import along
from xl_logreg.core.solver import minimise


@dataclass(frozen=True)
class Inference:
    """Coefficients are numbered as in `Estimate.coefficients.ravel()`."""

    estimate: Estimate

    @cached_property
    def working_root(self) -> Array:
        """Times its own transpose, the covariance of the working coefficients."""
        information = self.estimate.likelihood(self.estimate.working, True).hessian
        assert information is not None
        factor = np.linalg.cholesky(information)
        return solve_triangular(factor, np.eye(len(factor)), lower=True).T

    @cached_property
    def root(self) -> Array:
        """The same for the user's coefficients. A redundant column has a row of zeros."""
        likelihood = self.estimate.likelihood
        size = len(self.working_root)
        by_class = self.working_root.T.reshape(size, -1, likelihood.shape[-1])
        return likelihood.basis.frame.to_user(by_class).reshape(size, -1).T

    @cached_property
    def standard_errors(self) -> Array:
        errors = np.hypot.reduce(self.root, axis=1, initial=0)
        return np.where(errors > 0, errors, np.nan)

    @cached_property
    def _least_cost(self) -> float:
        return self.estimate.objective(self.estimate.working, False).cost

    def score_errors(self) -> Array:
        """The standard error of each fitted row's log odds."""
        likelihood = self.estimate.likelihood
        blocks = (self.working_root.T @ likelihood.basis.block(b[0]) for b in likelihood.blocks)
        return np.concatenate([np.linalg.norm(block, axis=0) for block in blocks])

    def likelihood_ratio(self, indices: list[int], values: Array | float = 0.0) -> float:
        """Twice the cost of holding these coefficients at `values` and refitting the others."""
        estimate = self.estimate
        errors = self.standard_errors[indices]
        gaps = (values - estimate.coefficients.ravel()[indices]) / errors
        # In coordinates where the information is the identity, the nearest point that meets
        # the constraint is the Wald guess, and the identity is a good first Hessian.
        axes, triangle = np.linalg.qr(self.root[indices].T / errors, mode="complete")
        held, free = np.hsplit(self.working_root @ axes, [len(indices)])
        guess = estimate.working + held @ np.linalg.solve(triangle[: len(indices)].T, gaps)
        objective = along(estimate.objective, guess, free)
        start = np.zeros(free.shape[1])
        if not len(start):
            return max(2 * (objective(start, False).cost - self._least_cost), 0)
        near = np.abs(gaps).max() < 4
        if not near:  # far out the guess can be wild, and small coefficients are a safer start
            other = -np.linalg.lstsq(free, guess)[0]
            start = min(start, other, key=lambda position: objective(position, False).cost)
        solution = minimise(
            objective,
            start,
            hessian=np.eye(len(start)) if near and estimate.hessian_cost else None,
            hessian_cost=estimate.hessian_cost,
            tolerance=1e-7,  # the cost is off by the square of this
            max_steps=2000,
        )
        cost = converged(solution).cost
        return max(2 * float(cost - self._least_cost), 0)

    def profile_limit(self, index: int, z: float) -> float:
        """Where the signed root of the likelihood ratio reaches z."""
        centre = self.estimate.coefficients.ravel()[index]
        stride = z * self.standard_errors[index]

        @cache
        def shortfall(strides: float) -> float:
            ratio = self.likelihood_ratio([index], centre + strides * stride) if strides else 0
            return float(np.sqrt(ratio) - abs(z))

        inner, outer = 0.0, 1.0
        while shortfall(outer) < 0:
            inner, outer = outer, outer * 1.5
        return float(centre + stride * scipy.optimize.brentq(shortfall, inner, outer, xtol=1e-8))

    def inflation(self, groups: list[list[int]]) -> list[float]:
        """Fox and Monette's generalised variance inflation, for groups of slopes."""
        slopes = sorted({index for group in groups for index in group})
        units = self.root[slopes] / self.standard_errors[slopes, None]
        correlation = units @ units.T
        precision = np.linalg.inv(correlation)
        parts = [np.ix_(*[np.searchsorted(slopes, group)] * 2) for group in groups]
        return [float(np.linalg.det(correlation[part] @ precision[part])) for part in parts]
