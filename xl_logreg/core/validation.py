"""Seeded, stratified folds, and the choice of a penalty's strength by cross-validation."""

from collections.abc import Iterator

import numpy as np

from xl_logreg.core import Array
from xl_logreg.core.estimate import Problem, estimate
from xl_logreg.core.objective import log_loss, targets
from xl_logreg.core.penalty import Penalty, penalty_units, standard_deviations
from xl_logreg.errors import LogRegError

MOST_DEALT = 2_000_000  # observations that are dealt to folds one by one
TUNING_FOLDS = 5


def fold_units(problem: Problem) -> Array:
    """How many pieces each row is dealt in: its count, or one if the weights are not counts."""
    weights = problem.weights
    return np.ones(len(problem.y)) if weights is None or (weights % 1).any() else weights


def split(problem: Problem, folds: int, seed: int) -> Iterator[tuple[Problem, Problem]]:
    """Training and held-out rows for each fold. Counts are dealt like the rows they stand for."""
    height = len(problem.y)
    units = fold_units(problem)
    everywhere = units // folds if units.sum() > max(MOST_DEALT, height) else np.zeros(height)
    owners = np.repeat(np.arange(height), (units - folds * everywhere).astype(int))
    owners = np.random.default_rng(seed).permutation(owners)
    # Classes take turns in order of appearance, so that renaming them changes no fold.
    turn = np.array([np.argmax(problem.y == label) for label in range(problem.classes)])
    owners = owners[
        np.argsort(turn.argsort().argsort().astype(np.int8)[problem.y[owners]], stable=True)
    ]
    for fold in range(folds):
        held = everywhere + np.bincount(owners[fold::folds], minlength=height)
        yield _part(problem, units - held, units), _part(problem, held, units)


def _part(problem: Problem, pieces: Array, units: Array) -> Problem:
    (rows,) = pieces.nonzero()
    weights = problem.weights
    return problem.rows(rows, None if weights is None else (pieces * (weights / units))[rows])


def held_out_scores(coefficients: Array, held: Problem) -> Array:
    # A column at a time, so that equal rows get equal scores; a matrix product may not tie them.
    scores = np.repeat(coefficients[:, :1], len(held.y), axis=1)
    for slopes, column in zip(coefficients.T[1:], held.x.T, strict=True):
        scores += slopes[:, None] * column
    return scores[0] if held.classes == 2 else scores


def mean_loss(scores: Array, y: Array, weights: Array | None, classes: int) -> float:
    losses = log_loss(scores, targets(y, classes))[0]
    # Dividing first keeps the sum of huge losses finite.
    return float((losses / len(y)).sum() if weights is None else losses @ (weights / weights.sum()))


def rarest_class(problem: Problem) -> int:
    return int(np.bincount(problem.y, fold_units(problem), problem.classes).min())


def choose_strength(problem: Problem, l1_ratio: float, standardize: bool, seed: int) -> float:
    """The candidate with the least held-out log loss."""
    folds = min(TUNING_FOLDS, rarest_class(problem))
    if folds < 2:
        raise LogRegError('A class has too few rows to cross-validate. Give "lambda" as a number.')
    candidates = _candidates(problem, l1_ratio, standardize)
    losses = np.zeros(len(candidates))
    for training, held in split(problem, folds, seed):
        units = penalty_units(training.x, training.weights, standardize)
        guess = None
        for index, strength in enumerate(candidates):
            guess = estimate(
                training, "auto", Penalty.of(strength, l1_ratio, units), guess
            ).coefficients
            loss = mean_loss(held_out_scores(guess, held), held.y, held.weights, held.classes)
            losses[index] += loss * held.counts().sum()
    return candidates[int(losses.round(8).argmin())]


def _candidates(problem: Problem, l1_ratio: float, standardize: bool) -> list[float]:
    """Round values, from one that flattens every slope down to one that hardly matters."""
    spreads = standard_deviations(problem.x, problem.weights)
    spreads = spreads[spreads > 1e-12 * np.abs(problem.x[0])]
    if standardize or not len(spreads):
        spreads = np.ones(1)
    observations = problem.counts().sum()
    power = 1 if l1_ratio else 2
    flattening = observations * spreads.max() ** power * (0.5 / l1_ratio if l1_ratio else 10)
    ends = np.log10([flattening, 0.03 * spreads.min() ** power]).clip(-200, 200)
    exponents = np.unique(np.round(2 * np.linspace(ends[0], ends[1], 25)).astype(int))
    return [float(f"{3 if half % 2 else 1}e{half // 2}") for half in exponents[::-1]]
