"""Firth's correction for two classes: the likelihood times the root of its information."""

import numpy as np

from xl_logreg.core import Array
from xl_logreg.core.basis import well_apart, whitened
from xl_logreg.core.cholesky import factorise
from xl_logreg.core.likelihood import Likelihood
from xl_logreg.core.objective import Objective, Point
from xl_logreg.core.solver import APPROXIMATE, Solution, minimise


def with_firth(likelihood: Likelihood) -> Objective:
    """The Hessian is approximate: the exact one costs the cube of the terms for each row."""
    basis, weights = likelihood.basis, likelihood.problem.weights

    def evaluate(coefficients: Array, with_hessian: bool) -> Point:
        cost, gradient, information = likelihood(coefficients, True)
        assert information is not None
        if (factor := factorise(information)) is None:
            return Point(np.inf, gradient, information)
        whitening = np.linalg.inv(factor).T
        chances = likelihood.problem.family.probabilities(likelihood.scores(coefficients))
        for rows in likelihood.blocks:
            block, (other, event) = basis.block(rows), chances[:, rows]
            leverage = np.square(whitening @ block).sum(axis=0) * event * other
            if weights is not None:
                leverage *= weights[rows]
            gradient += block @ (leverage * (event - 0.5))
            if with_hessian:
                information += basis.cross(leverage * event * other, rows)
        cost -= np.log(factor.diagonal()).sum()
        return Point(cost, gradient, information if with_hessian else None)

    return evaluate


def fit_firth(likelihood: Likelihood, start: Array) -> tuple[Likelihood, Solution]:
    solution = minimise(with_firth(likelihood), start, hessian_cost=APPROXIMATE)
    suited, start = suited_to(likelihood, solution.coefficients)
    if suited is likelihood and solution.converged:
        return likelihood, solution
    return suited, minimise(with_firth(suited), start, hessian_cost=APPROXIMATE, max_steps=2000)


def suited_to(likelihood: Likelihood, working: Array) -> tuple[Likelihood, Array]:
    """With many separated rows, only the few at the boundary carry information. Its determinant
    then drowns in rounding, unless the coordinates are changed to suit those rows.
    """
    information = likelihood(working, True).hessian
    assert information is not None
    if (triangle := factorise(information)) is None or well_apart(information):
        return likelihood, working
    problem, basis = likelihood.problem, whitened(likelihood.basis, triangle)
    return problem.family.likelihood(basis, problem), triangle @ working
