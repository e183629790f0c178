"""What the solver minimises: the negative log-likelihood, and the ways of adjusting it.

Scores are log odds against the first class. Two classes have a flat array of them; more
classes have a row for each class after the first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, softmax

from xl_logreg.core import Array
from xl_logreg.core.basis import Basis, row_blocks
from xl_logreg.core.cholesky import factorise

LARGEST_EXPONENT = 700.0
_SIGNS = np.array([1.0, -1.0])


class Point(NamedTuple):
    cost: float
    gradient: Array
    hessian: Array | None


# Takes coefficients, and whether the Hessian is wanted.
Objective = Callable[[Array, bool], Point]


def probabilities(scores: Array) -> Array:
    """A row for every class, the first included."""
    if scores.ndim == 1:
        return np.array([expit(-scores), expit(scores)])
    return softmax(np.vstack([np.zeros(scores.shape[1]), scores]), axis=0)


def targets(y: Array, classes: int) -> Array:
    """Class numbers in the form that `log_loss` takes."""
    return _SIGNS.take(y) if classes == 2 else y == np.arange(1, classes)[:, None]


def log_loss(scores: Array, target: Array) -> tuple[Array, Array, Array]:
    """Each row's loss, its derivative in the scores, and what its curvature is made from."""
    if scores.ndim == 1:
        # Working with the odds of the wrong class keeps tiny residuals accurate.
        against = scores * target
        capped = np.minimum(against, LARGEST_EXPONENT)
        odds = np.exp(capped)
        against -= capped
        against += np.log1p(odds)
        total = odds + 1.0
        odds /= total
        return against, odds * target, odds / total
    top = scores.max(axis=0, initial=0)
    shares = np.exp(scores - top)
    total = shares.sum(axis=0) + np.exp(-top)
    shares /= total
    return np.log(total) + (top - (scores * target).sum(axis=0)), shares - target, shares


@dataclass(frozen=True)
class Likelihood:
    """The summed log loss, evaluated in one pass over cache-sized blocks of rows."""

    basis: Basis
    shape: tuple[int, ...]
    height: int
    blocks: list[tuple[slice, Array, Array | None]]  # rows, targets, weights
    precision: type = np.float64  # of the Hessian

    @classmethod
    def of(cls, basis: Basis, y: Array, weights: Array | None, classes: int) -> "Likelihood":
        width = len(basis.frame.kept) + 1
        target = targets(y, classes)
        blocks = [
            (rows, target[..., rows], None if weights is None else weights[rows])
            for rows in row_blocks(len(y), width)
        ]
        return cls(basis, (width,) if classes == 2 else (classes - 1, width), len(y), blocks)

    def __call__(self, coefficients: Array, with_hessian: bool) -> Point:
        native = self.basis.to_native(coefficients.reshape(self.shape))
        cost: Any = None
        hessian: Any = None
        for rows, target, weights in self.blocks:
            loss, residuals, curvature = log_loss(self.basis.scores(native, rows), target)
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
                part = _information(block, curvature, weights).astype(float, copy=False)
                hessian = part if hessian is None else np.add(hessian, part, out=hessian)
        return Point(cost, self.basis.from_native(gradient).ravel(), hessian)


def _information(block: Array, curvature: Array, weights: Array | None) -> Array:
    if curvature.ndim == 1:
        scaled: Array = block * np.sqrt(
            curvature if weights is None else curvature * weights, dtype=block.dtype
        )
        return scaled.dot(scaled.T)  # type: ignore[no-any-return]
    width = len(block)
    if weights is not None:
        block = block * np.sqrt(weights)
    by_class = (curvature[:, None] * block).reshape(-1, block.shape[1])
    hessian: Array = -(by_class @ by_class.T)
    own = by_class @ block.T
    for start in range(0, len(own), width):
        hessian[start : start + width, start : start + width] += own[start : start + width]
    return hessian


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
            other, event = probabilities(coefficients @ block)
            leverage = np.square(whitening @ block).sum(axis=0) * event * other
            if weights is not None:
                leverage *= weights
            gradient += block @ (leverage * (event - 0.5))
            if with_hessian:
                information += _information(block, event * other, leverage)
        cost -= np.log(factor.diagonal()).sum()
        return Point(cost, gradient, information if with_hessian else None)

    return evaluate
