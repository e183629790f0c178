"""Decides whether the classes are separated, in which case no maximum-likelihood estimate exists.

The data are separated when some direction of the coefficients moves no row away from its own
class and at least one row towards it (Albert and Anderson, 1984).
"""

import numpy as np
import scipy
from scipy.linalg import lapack

from xl_logreg.core import Array
from xl_logreg.core.cholesky import factorise, solve
from xl_logreg.core.objective import Likelihood
from xl_logreg.core.solver import Solution
from xl_logreg.errors import LogRegError

ON_BOUNDARY = 1e-9  # a margin below this, in rows of unit size, is a tie


def overlap_is_proved(likelihood: Likelihood, solution: Solution) -> bool:
    """The proof that an ordinary fit gets for free.

    If an exact Newton step changes no score by 1/2, the residuals that it predicts keep their
    signs and balance every column. By Stiemke's lemma no separating direction then exists.
    """
    if not solution.converged:
        return False
    if _step_proves(likelihood, solution.hessian, solution.newton_step):
        return True
    _, gradient, hessian = likelihood(solution.coefficients, True)
    return hessian is not None and _step_proves(likelihood, hessian, solve(hessian, gradient))


def _step_proves(likelihood: Likelihood, hessian: Array | None, step: Array | None) -> bool:
    if hessian is None or step is None or (factor := factorise(hessian)) is None:
        return False
    # With a nearly singular Hessian the step is rounding noise, and proves nothing.
    if lapack.dpocon(factor, sum(hessian.diagonal().tolist()))[0] < 1e-11:
        return False
    native = likelihood.basis.to_native(step.reshape(likelihood.shape))
    for rows, _, _ in likelihood.blocks:
        if np.count_nonzero(np.abs(likelihood.basis.scores(native, rows)) >= 0.5):
            return False
    return True


def separating_columns(x: Array, y: Array, classes: int) -> list[int]:
    """Columns that separate the classes, alone if any do. None if the classes overlap."""
    return _separate_alone(x, y, classes) or _separate_together(x, y, classes)


def _separate_alone(x: Array, y: Array, classes: int) -> list[int]:
    groups = (x[y == label] for label in range(classes))
    low, high = np.array([(rows.min(axis=0), rows.max(axis=0)) for rows in groups]).swapaxes(0, 1)
    alone = np.zeros(x.shape[1], bool)
    for label in range(classes):
        others = np.arange(classes) != label
        alone |= (high[label] <= low[others].min(axis=0)) | (low[label] >= high[others].max(axis=0))
    return [int(column) for column in np.flatnonzero(alone)]


def _separate_together(x: Array, y: Array, classes: int) -> list[int]:
    """Maximise the summed margins, keeping each at least zero, with sum(|slopes|) at most 1.

    That bound favours few columns. Rows join the programme only when a solution violates them,
    so a million rows need a programme of a few hundred.
    """
    rows = _unit_rows(x)
    width = rows.shape[1]
    own = np.eye(classes)[y]
    total = ((classes * own - 1).T @ rows)[1:].ravel() / len(y)
    is_slope = np.tile(np.arange(width) > 0, classes - 1)
    constraints = np.empty((0, len(total)))
    used = np.zeros(own.shape, bool)
    while True:
        result = scipy.optimize.linprog(
            np.r_[-total, total],
            A_ub=np.vstack([np.hstack([-constraints, constraints]), np.r_[is_slope, is_slope]]),
            b_ub=np.r_[np.zeros(len(constraints)), 1],
            bounds=(0, 1e6),
            options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
        )
        if result.x is None:
            raise LogRegError("The check for separated classes failed. Set lambda, such as 1.")
        direction = np.subtract(*np.split(result.x, 2)).reshape(-1, width)
        scores = np.hstack([np.zeros((len(y), 1)), rows @ direction.T])
        margins = (scores * own).sum(axis=1, keepdims=True) - scores
        violated = np.flatnonzero((margins < -ON_BOUNDARY) & ~used)
        if not len(violated):
            break
        worst = violated[np.argsort(margins.flat[violated])[: 100 + 2 * len(total)]]
        used.flat[worst] = True
        row, rival = np.divmod(worst, classes)
        signs = (own[row] - np.eye(classes)[rival])[:, 1:]
        added = (signs[:, :, None] * rows[row, None]).reshape(len(row), -1)
        constraints = np.unique(np.vstack([constraints, added]), axis=0)
    if margins.max() < 100 * ON_BOUNDARY:
        return []
    return [int(j) for j in np.flatnonzero(np.abs(direction[:, 1:]).max(axis=0) > ON_BOUNDARY)]


def _unit_rows(x: Array) -> Array:
    """Scaled by medians, so that one wild value cannot press the others into a tie."""
    centred = x - np.median(x, axis=0)
    centred /= [np.median(np.abs(column[column != 0])) for column in centred.T]
    rows = np.hstack([np.ones((len(x), 1)), np.nan_to_num(centred, copy=False)])
    rows /= np.abs(rows).max(axis=1, keepdims=True)
    return rows
