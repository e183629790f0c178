"""Two classes. The score is the log odds of the second."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from xl_logreg.core import Array
from xl_logreg.core.family import Family, Loss

LARGEST_EXPONENT = 700.0
_SIGNS = np.array([1.0, -1.0])


@dataclass(frozen=True)
class Binary(Family):
    classes = 2
    allows_firth = True

    def probabilities(self, scores: Array) -> Array:
        return np.array([expit(-scores), expit(scores)])

    def predicted(self, scores: Array, cut: float) -> Array:
        return np.asarray(expit(scores) >= cut).astype(np.intp)

    def targets(self, y: Array) -> Array:
        return _SIGNS.take(y)

    def log_loss(self, scores: Array, target: Array) -> Loss:
        # Working with the odds of the wrong class keeps tiny residuals accurate.
        against = scores * target
        capped = np.minimum(against, LARGEST_EXPONENT)
        odds = np.exp(capped)
        against -= capped
        against += np.log1p(odds)
        total = odds + 1.0
        odds /= total
        return Loss(against, odds * target, odds / total)

    def information(self, block: Array, curvature: Array, weights: Array | None) -> Array:
        scaled: Array = block * np.sqrt(
            curvature if weights is None else curvature * weights, dtype=block.dtype
        )
        return scaled.dot(scaled.T)  # type: ignore[no-any-return]
