"""Uncertainty of an unpenalised estimate: covariance, tests, and profile-likelihood intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
from scipy.linalg import solve_triangular

from xl_logreg.core import Array
from xl_logreg.core.estimate import Estimate
from xl_logreg.core.objective import along
from xl_logreg.core.solver import Solution, minimise

HALVINGS = 8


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

    def likelihood_ratio(self, indices: list[int]) -> float:
        """Twice the cost of holding these coefficients at zero and refitting the others."""
        return self._profile(indices, -self.estimate.coefficients.ravel()[indices]).ratio(1)

    def profile_limit(self, index: int, z: float) -> float:
        """Where the signed root of the likelihood ratio reaches z."""
        stride = z * self.standard_errors[index]
        profile = self._profile([index], stride)

        def shortfall(strides: float) -> float:
            return float(np.sqrt(profile.ratio(strides)) - abs(z))

        inner, outer = 0.0, 1.0
        while shortfall(outer) < 0:
            inner, outer = outer, outer * 1.5
        try:
            strides = scipy.optimize.brentq(shortfall, inner, outer, xtol=1e-8)
        except ValueError:  # it met a NaN
            return np.nan
        return float(self.estimate.coefficients.flat[index] + stride * strides)

    def _profile(self, indices: list[int], changes: Array) -> "_Profile":
        # In coordinates where the information is the identity, the nearest point that meets
        # the constraint is the Wald guess, and the identity is a good first Hessian.
        errors = self.standard_errors[indices]
        axes, triangle = np.linalg.qr(self.root[indices].T / errors, mode="complete")
        held, free = np.hsplit(self.working_root @ axes, [len(indices)])
        gaps = np.linalg.solve(triangle[: len(indices)].T, changes / errors)
        solved = {0.0: (np.zeros(free.shape[1]), self._least_cost)}
        return _Profile(self.estimate, held @ gaps, free, float(np.linalg.norm(gaps)), solved)

    def inflation(self, groups: list[list[int]]) -> list[float]:
        """Fox and Monette's generalised variance inflation, for groups of slopes."""
        slopes = sorted({index for group in groups for index in group})
        units = self.root[slopes] / self.standard_errors[slopes, None]
        correlation = units @ units.T
        precision = np.linalg.inv(correlation)
        parts = [np.ix_(*[np.searchsorted(slopes, group)] * 2) for group in groups]
        return [float(np.linalg.det(correlation[part] @ precision[part])) for part in parts]


@dataclass(frozen=True)
class _Profile:
    """The least cost at each distance along a path, on which only the `free` directions adapt."""

    estimate: Estimate
    path: Array
    free: Array
    length: float  # of the path, in standard errors
    solved: dict[float, tuple[Array, float]]  # by distance: the position, and the cost

    def ratio(self, distance: float) -> float:
        """NaN if the refit cannot be done, as when extreme values saturate every row."""
        if distance not in self.solved and not self._reach(distance, HALVINGS):
            return np.nan
        return max(2 * (self.solved[distance][1] - self.solved[0][1]), 0)

    def _reach(self, distance: float, halvings: int) -> bool:
        """Where the leap from the nearest known point fails, go halfway first."""
        nearest = min(self.solved, key=lambda known: abs(known - distance))
        position, converged, cost, hessian, step = self._solve(distance, nearest)
        # Only the cost is wanted, and it settles long before a flat direction does.
        if converged or (hessian is not None and step is not None and step @ hessian @ step < 1e-5):
            self.solved[distance] = position, float(cost)
            return True
        stages = (nearest + distance) / 2, distance
        return halvings > 0 and all(self._reach(stage, halvings - 1) for stage in stages)

    def _solve(self, distance: float, nearest: float) -> Solution:
        origin = self.estimate.working + distance * self.path
        objective = along(self.estimate.objective, origin, self.free)
        start = self.solved[nearest][0]
        if not len(start):
            return Solution(start, True, objective(start, False).cost, None, None)
        is_near = distance * self.length < 4
        if not is_near:  # far out the guess can be wild, and small coefficients may be safer
            smallest = -np.linalg.lstsq(self.free, origin)[0]
            start = min(start, smallest, key=lambda position: objective(position, False).cost)
        return minimise(
            objective,
            start,
            hessian=np.eye(len(start)) if is_near and self.estimate.hessian_cost else None,
            hessian_cost=self.estimate.hessian_cost,
            tolerance=1e-7,  # the cost is off by the square of this
            max_steps=1000,
        )
