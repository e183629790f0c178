"""One fit from start to finish: basis, starting point, solver, and what to do about separation."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite, log
from typing import NamedTuple

import numpy as np

from xl_logreg.core import Array
from xl_logreg.core.basis import Basis, Stored, Streamed, make_basis, well_apart, whitened
from xl_logreg.core.cholesky import factorise, solve
from xl_logreg.core.covariance import Covariance
from xl_logreg.core.objective import Likelihood, Objective, with_firth
from xl_logreg.core.penalty import Penalty
from xl_logreg.core.problem import Problem
from xl_logreg.core.separation import overlap_is_proved, separating_columns
from xl_logreg.core.solver import APPROXIMATE, Solution, minimise
from xl_logreg.errors import LogRegError

PATIENCE = 25  # Newton steps before asking whether there is an estimate to find
WIDE = 4  # a Hessian that costs this many gradients is worth putting off
ROUGH = 1e-3  # the tolerance for a starting point


class SeparatedError(LogRegError):
    def __init__(self, columns: list[int]) -> None:
        super().__init__("The classes are separated.")
        self.columns = columns


@dataclass(frozen=True, eq=False)
class Estimate:
    likelihood: Likelihood
    working: Array
    coefficients: Array  # a row for each class after the first: the intercept, then the slopes
    method: str  # "mle", "firth" or "penalised"
    separating: list[int]

    @property
    def kept(self) -> list[int]:
        """The columns of x that were estimated."""
        return [int(column) for column in self.likelihood.basis.frame.kept]

    @property
    def redundant(self) -> dict[int, list[int]]:
        """Each other column, with the columns that determine it: none if it is constant."""
        return self.likelihood.basis.frame.redundant

    @property
    def size(self) -> int:
        """The number of free parameters."""
        return self.working.size

    @cached_property
    def deviance(self) -> float:
        """Without any penalty."""
        return 2 * float(self.likelihood(self.working, False).cost)

    @cached_property
    def covariance(self) -> Covariance:
        return Covariance(self.likelihood, self.working)

    @property
    def objective(self) -> Objective:
        return with_firth(self.likelihood) if self.method == "firth" else self.likelihood

    @property
    def hessian_cost(self) -> float:
        return APPROXIMATE if self.method == "firth" else _hessian_cost(self.likelihood)


class _Start(NamedTuple):
    coefficients: Array
    hessian: Array | None = None
    overlap_proved: bool = False


def estimate(
    problem: Problem,
    method: str = "auto",
    penalty: Penalty | None = None,
    guess: Array | None = None,
) -> Estimate:
    """`guess` is a starting point, in the form of `Estimate.coefficients`."""
    sample = _sample(problem)
    basis = make_basis(
        problem.x,
        sample,
        None if penalty is None else penalty.ridge,
        drop=penalty is None or not penalty.lasso.any(),
    )
    likelihood = Likelihood.of(basis, problem)
    cost = _hessian_cost(likelihood)
    if guess is not None:
        start = _Start(basis.frame.from_user(guess).ravel())
    elif sample is not None:
        start = _start_from_sample(problem, basis, sample, penalty)
    elif penalty is None and (line := _discriminant(problem, basis)) is not None:
        start = line if cost > WIDE else _Start(line.coefficients)
    else:
        start = _Start(_intercepts_only(problem, basis))

    if penalty is not None:
        solution = penalty.minimise(likelihood, basis.frame, *start[:2], hessian_cost=cost)
        return _finish(likelihood, solution, "penalised", [])

    # Single precision halves a wide Hessian's cost. It only steers, but could hide separation.
    is_wide = problem.family.classes == 2 and cost > WIDE
    is_safe = is_wide and start.overlap_proved and well_apart(start.hessian, 0.03)
    steering = replace(likelihood, precision=np.float32) if is_safe else likelihood
    solution = minimise(
        steering, start.coefficients, hessian=start.hessian, hessian_cost=cost, max_steps=PATIENCE
    )
    separating = []
    if not (start.overlap_proved or overlap_is_proved(likelihood, solution)):
        kept = basis.frame.kept
        found = separating_columns(problem.x[:, kept], problem.y, problem.family.classes)
        separating = kept[found].tolist()
    if separating and (method == "mle" or not problem.family.allows_firth):
        raise SeparatedError(separating)
    if separating or method == "firth":
        begin = _intercepts_only(problem, basis) if separating else solution.coefficients
        likelihood, solution = _firth(likelihood, begin)
        return _finish(likelihood, solution, "firth", separating)
    if not solution.converged:
        begin = solution.coefficients if guess is None else _intercepts_only(problem, basis)
        solution = minimise(likelihood, begin)
    return _finish(likelihood, solution, "mle", [])


def _firth(likelihood: Likelihood, start: Array) -> tuple[Likelihood, Solution]:
    """With many separated rows, only the few at the boundary carry information. Its determinant
    then drowns in rounding, unless the fit is finished in coordinates that suit those rows.
    """
    solution = minimise(with_firth(likelihood), start, hessian_cost=APPROXIMATE)
    information = likelihood(solution.coefficients, True).hessian
    assert information is not None
    triangle = factorise(information)
    if triangle is None or (solution.converged and well_apart(information)):
        return likelihood, solution
    likelihood = replace(likelihood, basis=whitened(likelihood.basis, triangle))
    start = triangle @ solution.coefficients
    return likelihood, minimise(
        with_firth(likelihood), start, hessian_cost=APPROXIMATE, max_steps=2000
    )


def _finish(likelihood: Likelihood, solution: Solution, method: str, found: list[int]) -> Estimate:
    if not solution.converged:
        raise LogRegError(
            "The fit did not converge. Look for extreme values and for predictors that nearly "
            'repeat one another, or set "lambda" to 1 and "standardize" to TRUE.'
        )
    working = solution.coefficients
    coefficients = likelihood.to_user(working)
    if not all(map(isfinite, coefficients.flat)):
        raise LogRegError("A coefficient is too large to store. Rescale the predictors.")
    return Estimate(likelihood, working, coefficients, method, found)


def _hessian_cost(likelihood: Likelihood) -> float:
    """In gradients, roughly. On small data the Python around a step costs more than either."""
    width, size = likelihood.shape[-1], 1 if len(likelihood.shape) == 1 else likelihood.shape[0]
    if likelihood.height * (size * width) ** 2 < 100_000:
        return 0
    return 1.5 + size * width / 20


def _intercepts_only(problem: Problem, basis: Basis) -> Array:
    counts = problem.counts()
    null = np.zeros((problem.family.classes - 1, len(basis.frame.kept) + 1))
    null[:, 0] = np.log(counts[1:] / counts[0])
    return null.ravel()


def _discriminant(problem: Problem, basis: Basis) -> _Start | None:
    """Fisher's line, by least squares. It is nearly free, and saves about two Newton steps."""
    if (
        problem.family.classes > 2
        or problem.weights is not None
        or isinstance(basis, Streamed)
        or basis.gram is None
    ):
        return None
    sums = basis.working.dot(problem.y)
    if (line := solve(basis.gram, sums)) is None:
        return None
    events, explained = float(sums[0]), float(line.dot(sums))
    others = len(problem.y) - events
    high, low = explained / events, (events - explained) / others
    line[0] -= (high + low) / 2
    curvature = events * others / len(problem.y) ** 2 * max(1 - high + low, 0.1)
    line /= curvature
    line[0] += log(events / others)
    if max(map(abs, line.tolist())) > 8:  # too steep to be a safe start
        return None
    return _Start(line, curvature * basis.gram)


def _sample(problem: Problem) -> Array | None:
    """Rows for a first fit to tall data. Rare classes, which say the most, get an equal share."""
    height, width = problem.x.shape
    size = max(2000, 30 * width * (problem.family.classes - 1), height // 32)
    if height < 5 * size:
        return None
    generator = np.random.default_rng(0)
    chosen = []
    for label in range(problem.family.classes):
        (rows,) = (problem.y == label).nonzero()
        share = min(size // problem.family.classes, len(rows))
        # One row from each stretch: spread evenly, yet deaf to any period in the data.
        spots = (np.arange(share) + generator.random(share)) * (len(rows) / share)
        chosen.append(rows[np.minimum(spots.astype(int), len(rows) - 1)])
    return np.concatenate(chosen)


def _start_from_sample(
    problem: Problem, basis: Basis, sample: Array, penalty: Penalty | None
) -> _Start:
    """A sample can miss a rare level or be separated, so it only ever gives a starting point.

    But where a sample of full rank overlaps, so does any table that contains it.
    """
    y, null = problem.y[sample], _intercepts_only(problem, basis)
    weights = np.ones(len(y)) if problem.weights is None else problem.weights[sample]
    weights = weights * (problem.counts() / np.bincount(y, weights))[y]
    likelihood = Likelihood.of(
        Stored(basis.frame, basis.block(sample)), problem.take(sample, weights)
    )
    if penalty is None:
        solution = minimise(likelihood, null, tolerance=ROUGH, max_steps=12)
        if overlap_is_proved(likelihood, solution):
            return _Start(solution.coefficients, solution.hessian, True)
        # A ridge of a few rows' weight gives an answer where the sample alone has none.
        spread = 1 / np.abs(basis.frame.transform[1:]).max(axis=1, initial=1e-100)
        steady = Penalty(spread**2 * weights.mean() / 10, np.zeros(len(spread)))
        solution = steady.minimise(likelihood, basis.frame, null, tolerance=ROUGH)
        return _Start(solution.coefficients if solution.converged else null)
    solution = penalty.minimise(likelihood, basis.frame, null, tolerance=ROUGH)
    if not solution.converged:
        return _Start(null)
    return _Start(solution.coefficients, likelihood(solution.coefficients, True).hessian)
