"""Two classes. The score is the log odds of the second."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from xl_logreg.core import Array
from xl_logreg.core.basis import Basis
from xl_logreg.core.families.free import FreeFamily, Loss

LARGEST_EXPONENT = 700.0
_SIGNS = np.array([1.0, -1.0])


@dataclass(frozen=True)
class Binary(FreeFamily):
    classes = 2
    allows_firth = True

    def probabilities(self, scores: Array) -> Array:
        return np.array([expit(-scores), expit(scores)])

    def targets(self, y: Array) -> Array:
        return _SIGNS.take(y)

    def log_loss(self, scores: Array, target: Array) -> Loss:
        # Working with the odds of the wrong class keeps tiny residuals accurate.
        against = scores * target
        capped = np.minimum(against, LARGEST_EXPONENT)
        odds = np.exp(capped)
        losses = np.log1p(odds)
        if np.maximum.reduce(capped, axis=None, initial=0) == LARGEST_EXPONENT:
            losses += np.maximum(against - LARGEST_EXPONENT, 0)
        total = odds + 1.0
        odds /= total
        return Loss(losses, odds * target, odds / total)

    def information(
        self, basis: Basis, rows: slice, curvature: Array, weights: Array | None
    ) -> Array:
        return basis.cross(curvature if weights is None else curvature * weights, rows)
