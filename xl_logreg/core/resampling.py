"""Seeded, stratified folds. They name rows, so that a whole procedure can be learnt again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xl_logreg.core import Array

MOST_DEALT = 2_000_000  # observations that are dealt to folds one by one


class Part(NamedTuple):
    rows: Array
    weights: Array | None  # of those rows, in place of their own


def fold_units(y: Array, weights: Array | None) -> Array:
    """How many pieces each row is dealt in: its count, or one if the weights are not counts."""
    return np.ones(len(y)) if weights is None or (weights % 1).any() else weights


def rarest_class(y: Array, weights: Array | None) -> int:
    """The pieces of the class that has the fewest."""
    return int(np.bincount(y, fold_units(y, weights)).min())


def split(
    y: Array, weights: Array | None, folds: int, seed: int, clusters: Array | None = None
) -> Iterator[tuple[Part, Part]]:
    """Training and held-out rows for each fold. Counts are dealt like the rows they stand for."""
    height = len(y)
    units = fold_units(y, weights)
    everywhere = units // folds if units.sum() > max(MOST_DEALT, height) else np.zeros(height)
    owners = np.repeat(np.arange(height), (units - folds * everywhere).astype(int))
    owners = np.random.default_rng(seed).permutation(owners)
    # Classes take turns in order of appearance, so that renaming them changes no fold.
    turn = np.array([np.argmax(y == label) for label in range(int(y.max()) + 1)])
    owners = owners[np.argsort(turn.argsort().argsort().astype(np.int8)[y[owners]], stable=True)]
    for fold in range(folds):
        held = everywhere + np.bincount(owners[fold::folds], minlength=height)
        yield _part(weights, units - held, units), _part(weights, held, units)


def _part(weights: Array | None, pieces: Array, units: Array) -> Part:
    (rows,) = pieces.nonzero()
    return Part(rows, None if weights is None else (pieces * (weights / units))[rows])
