"""What every kind of model offers, so that nothing outside it asks how many classes there are.

Coefficients have a row for each class after the first: the intercept, then the slopes. Scores
are those rows applied to (1, x), plus any offset; two classes have a flat array of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

import numpy as np

from xl_logreg.core import Array
from xl_logreg.errors import LogRegError


class Loss(NamedTuple):
    losses: Array  # of each row
    residuals: Array  # their derivatives in the scores
    curvature: Array  # what the family makes its information from


class Family(ABC):
    classes: int
    allows_firth: ClassVar[bool] = False

    @abstractmethod
    def probabilities(self, scores: Array) -> Array:
        """A row for every class, the first included."""

    @abstractmethod
    def targets(self, y: Array) -> Array:
        """Class numbers in the form that `log_loss` takes, with the rows on the last axis."""

    @abstractmethod
    def log_loss(self, scores: Array, target: Array) -> Loss: ...

    @abstractmethod
    def information(self, block: Array, curvature: Array, weights: Array | None) -> Array:
        """The Hessian of the summed loss over a block of the working matrix."""

    def losses(self, scores: Array, y: Array) -> Array:
        return self.log_loss(scores, self.targets(y)).losses

    def mean_loss(self, scores: Array, y: Array, weights: Array | None) -> float:
        losses = self.losses(scores, y)
        # Dividing first keeps the sum of huge losses finite.
        if weights is None:
            return float((losses / len(y)).sum())
        return float(losses @ (weights / weights.sum()))

    def residuals(self, scores: Array, y: Array) -> Array:
        """The derivative of each loss, with a row for each score."""
        return np.atleast_2d(self.log_loss(scores, self.targets(y)).residuals)

    def predicted(self, scores: Array, cut: float) -> Array:
        """Each row's class number."""
        if cut != 0.5:
            raise LogRegError(
                'Option "threshold" needs two classes. With more, the likeliest is predicted; '
                "drop it."
            )
        return np.asarray(self.probabilities(scores).argmax(axis=0))

    def slope_indices(self, columns: Iterable[int], width: int) -> list[int]:
        """Where `coefficients.ravel()` has the distinct coefficients of these columns of x.

        `width` is the number of columns of x, without the intercept.
        """
        places = [int(column) + 1 for column in columns]
        return [row * (width + 1) + place for row in range(self.classes - 1) for place in places]
