"""What the solver minimises: the negative log-likelihood, and the ways of adjusting it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from xl_logreg.core import Array
from xl_logreg.core.basis import Basis, row_blocks
from xl_logreg.core.cholesky import factorise
from xl_logreg.core.family import Family
from xl_logreg.core.problem import Problem


class Point(NamedTuple):
    cost: float
    gradient: Array
    hessian: Array | None


# Takes coefficients, and whether the Hessian is wanted.
Objective = Callable[[Array, bool], Point]


class Block(NamedTuple):
    rows: slice
    target: Array
    weights: Array | None


@dataclass(frozen=True)
class Likelihood:
    """The summed log loss, evaluated in one pass over cache-sized blocks of rows."""

    basis: Basis
    family: Family
    shape: tuple[int, ...]
    height: int
    blocks: list[Block]
    precision: type = np.float64  # of the Hessian

    @classmethod
    def of(cls, basis: Basis, problem: Problem) -> "Likelihood":
        family, weights, height = problem.family, problem.weights, len(problem.y)
        width = len(basis.frame.kept) + 1
        target = family.targets(problem.y)
        blocks = [
            Block(rows, target[..., rows], None if weights is None else weights[rows])
            for rows in row_blocks(height, width)
        ]
        shape = (width,) if family.classes == 2 else (family.classes - 1, width)
        return cls(basis, family, shape, height, blocks)

    def to_user(self, working: Array) -> Array:
        """In the form of `Estimate.coefficients`, for one vector or for each of a stack."""
        return self.basis.frame.to_user(working.reshape(*working.shape[:-1], -1, self.shape[-1]))

    def __call__(self, coefficients: Array, with_hessian: bool) -> Point:
        native = self.basis.to_native(coefficients.reshape(self.shape))
        cost: Any = None
        hessian: Any = None
        for rows, target, weights in self.blocks:
            loss, residuals, curvature = self.family.log_loss(
                self.basis.scores(native, rows), target
            )
            if weights is not None:
                loss *= weights
                residuals *= weights
            sums = self.basis.sums(residuals, rows)
            if cost is None:
                cost, gradient = np.add.reduce(loss), sums
            else:
                cost += np.add.reduce(loss)
                gradient += sums
            if with_hessian:
                block: Array = self.basis.block(rows).astype(self.precision, copy=False)
                part = self.family.information(block, curvature, weights).astype(float, copy=False)
                hessian = part if hessian is None else np.add(hessian, part, out=hessian)
        return Point(cost, self.basis.from_native(gradient).ravel(), hessian)


def with_quadratic(objective: Objective, matrix: Array) -> Objective:
    def evaluate(coefficients: Array, with_hessian: bool) -> Point:
        cost, gradient, hessian = objective(coefficients, with_hessian)
        pull = matrix @ coefficients
        hessian = None if hessian is None else hessian + matrix
        return Point(cost + pull @ coefficients / 2, gradient + pull, hessian)

    return evaluate


def along(objective: Objective, origin: Array, directions: Array) -> Objective:
    """The objective at `origin + directions @ position`, as a function of the position."""

    def evaluate(position: Array, with_hessian: bool) -> Point:
        cost, gradient, hessian = objective(origin + directions @ position, with_hessian)
        hessian = None if hessian is None else directions.T @ hessian @ directions
        return Point(cost, gradient @ directions, hessian)

    return evaluate


def with_firth(likelihood: Likelihood) -> Objective:
    """Subtracts half the log determinant of the information. Two classes only.

    The Hessian is approximate: the exact one costs the cube of the terms for each row.
    """

    def evaluate(coefficients: Array, with_hessian: bool) -> Point:
        cost, gradient, information = likelihood(coefficients, True)
        assert information is not None
        if (factor := factorise(information)) is None:
            return Point(np.inf, gradient, information)
        whitening = np.linalg.inv(factor).T
        for rows, _, weights in likelihood.blocks:
            block = likelihood.basis.block(rows)
            other, event = likelihood.family.probabilities(coefficients @ block)
            leverage = np.square(whitening @ block).sum(axis=0) * event * other
            if weights is not None:
                leverage *= weights
            gradient += block @ (leverage * (event - 0.5))
            if with_hessian:
                information += likelihood.family.information(block, event * other, leverage)
        cost -= np.log(factor.diagonal()).sum()
        return Point(cost, gradient, information if with_hessian else None)

    return evaluate
