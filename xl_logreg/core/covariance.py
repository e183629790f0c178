"""The one covariance of an unpenalised estimate, of which every Wald figure is a contrast."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_triangular

from xl_logreg.core import Array
from xl_logreg.core.objective import Likelihood

SINGULAR = 1e-7  # the share of a standard error that a contrast must keep to be tested


@dataclass(frozen=True)
class Covariance:
    """Coefficients are numbered as in `Estimate.coefficients.ravel()`."""

    likelihood: Likelihood
    working: Array

    @cached_property
    def working_root(self) -> Array:
        """Times its own transpose, the covariance of the working coefficients."""
        information = self.likelihood(self.working, True).hessian
        assert information is not None
        factor = np.linalg.cholesky(information)
        return solve_triangular(factor, np.eye(len(factor)), lower=True).T

    @cached_property
    def root(self) -> Array:
        """The same for the user's coefficients. What is not estimated has a row of zeros."""
        directions = self.working_root.T
        return self.likelihood.to_user(directions).reshape(len(directions), -1).T

    @cached_property
    def standard_errors(self) -> Array:
        """NaN for what is not estimated."""
        errors = np.hypot.reduce(self.root, axis=1, initial=0)
        return np.where(errors > 0, errors, np.nan)

    def errors(self, gradients: Array) -> Array:
        """The delta method: the standard error of each figure, given its gradient as a row."""
        return np.asarray(np.hypot.reduce(gradients @ self.root, axis=-1, initial=0))

    def wald(self, indices: list[int]) -> float:
        """The chi-square for all of these being zero. NaN where their covariance is singular."""
        errors = self.standard_errors[indices]
        if np.isnan(errors).any() or len(indices) > self.root.shape[1]:
            return np.nan
        axes, lengths, _ = np.linalg.svd(self.root[indices] / errors[:, None], full_matrices=False)
        if (lengths < SINGULAR).any():
            return np.nan
        z = self.likelihood.to_user(self.working).ravel()[indices] / errors
        return float(np.square(z @ axes / lengths).sum())

    def inflation(self, groups: list[list[int]]) -> list[float]:
        """Fox and Monette's generalised variance inflation, for groups of slopes."""
        slopes = sorted({index for group in groups for index in group})
        units = self.root[slopes] / self.standard_errors[slopes, None]
        correlation = units @ units.T
        precision = np.linalg.inv(correlation)
        parts = [np.ix_(*[np.searchsorted(slopes, group)] * 2) for group in groups]
        return [float(np.linalg.det(correlation[part] @ precision[part])) for part in parts]

    def score_errors(self) -> Array:
        """The standard error of each fitted row's log odds, for two classes."""
        likelihood = self.likelihood
        blocks = (self.working_root.T @ likelihood.basis.block(b.rows) for b in likelihood.blocks)
        return np.concatenate([np.linalg.norm(block, axis=0) for block in blocks])
