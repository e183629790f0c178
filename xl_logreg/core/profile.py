"""Likelihood-ratio tests and profile-likelihood intervals of an unpenalised estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from xl_logreg.core import Array
from xl_logreg.core.covariance import Covariance
from xl_logreg.core.estimate import Estimate
from xl_logreg.core.objective import along
from xl_logreg.core.solver import Solution, minimise
from xl_logreg.errors import LogRegError, setting

HALVINGS = 8


@dataclass(frozen=True)
class Profiles:
    """Coefficients are numbered as in `Estimate.coefficients.ravel()`."""

    estimate: Estimate

    @cached_property
    def _least_cost(self) -> float:
        return self.estimate.objective(self.estimate.working, False).cost

    def likelihood_ratio(self, indices: list[int]) -> float:
        """Twice the cost of holding these coefficients at zero and refitting the others."""
        self._require_independence()
        return self._ratio_without(indices)

    def contrast_ratio(self, gradient: Array) -> float:
        """The same for holding `gradient @ coefficients.ravel()` at zero."""
        self._require_independence()
        value = gradient @ self.estimate.coefficients.ravel()
        return self._profile((gradient @ self._root)[None], -value).ratio(1)

    def limit(self, gradient: Array, z: float) -> float:
        """Where the signed root of the likelihood ratio reaches z, for this contrast."""
        self._require_independence()
        coefficients = self.estimate.coefficients.ravel()
        contrast = gradient @ self._root
        if not (stride := z * np.hypot.reduce(contrast, initial=0)):
            return np.nan
        profile = self._profile(contrast[None], stride)

        def shortfall(strides: float) -> float:
            return float(np.sqrt(profile.ratio(strides)) - abs(z))

        inner, outer = 0.0, 1.0
        while shortfall(outer) < 0:
            inner, outer = outer, outer * 1.5
        try:
            strides = scipy.optimize.brentq(shortfall, inner, outer, xtol=1e-8)
        except ValueError:  # it met a NaN
            return np.nan
        return float(gradient @ coefficients + stride * strides)

    def weakest(self, groups: list[list[int]], prices: Sequence[float]) -> tuple[int, float]:
        """The place of the group whose likelihood ratio least exceeds its price, and by what."""
        ratios = [self._ratio_without(group) if group else 0.0 for group in groups]
        margins = np.nan_to_num(np.subtract(ratios, prices), nan=np.inf)
        return int(margins.argmin()), float(margins.min())

    def _require_independence(self) -> None:
        if self.estimate.likelihood.problem.clusters is not None:
            raise LogRegError(
                "Likelihood-ratio tests and profile intervals take the rows as independent, so "
                f"they do not hold with robust errors. Set {setting('interval', 'wald')}."
            )

    @cached_property
    def _covariance(self) -> Covariance:
        if self.estimate.likelihood.problem.clusters is None:
            return self.estimate.covariance
        return Covariance(self.estimate.likelihood, self.estimate.working)

    @property
    def _root(self) -> Array:
        return self._covariance.root

    def _ratio_without(self, indices: list[int]) -> float:
        changes = -self.estimate.coefficients.ravel()[indices]
        return self._profile(self._root[indices], changes).ratio(1)

    def _profile(self, contrasts: Array, changes: Array) -> "_Profile":
        # In coordinates where the information is the identity, the nearest point that meets
        # the constraint is the Wald guess, and the identity is a good first Hessian.
        errors = np.hypot.reduce(contrasts, axis=1, initial=0)
        axes, triangle = np.linalg.qr(contrasts.T / errors, mode="complete")
        held, free = np.hsplit(self._covariance.working_root @ axes, [len(errors)])
        gaps = np.linalg.solve(triangle[: len(errors)].T, changes / errors)
        solved = {0.0: (np.zeros(free.shape[1]), self._least_cost)}
        return _Profile(self.estimate, held @ gaps, free, float(np.linalg.norm(gaps)), solved)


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
        position, converged, cost, last = self._solve(distance, nearest)
        # Only the cost is wanted, and it settles long before a flat direction does.
        if converged or (
            last and last.step is not None and last.step @ last.hessian @ last.step < 1e-5
        ):
            self.solved[distance] = position, float(cost)
            return True
        stages = (nearest + distance) / 2, distance
        return halvings > 0 and all(self._reach(stage, halvings - 1) for stage in stages)

    def _solve(self, distance: float, nearest: float) -> Solution:
        origin = self.estimate.working + distance * self.path
        objective = along(self.estimate.objective, origin, self.free)
        start = self.solved[nearest][0]
        is_near = distance * self.length < 4
        if (
            len(start) and not is_near
        ):  # far out the guess can be wild, and small coefficients may be safer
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
