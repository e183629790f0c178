"""What a boundary chart shows: which predictors vary, where the others are held, which rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logreg.analysis.options import Options
from xl_logreg.analysis.predictions import Scored
from xl_logreg.analysis.problem import as_problem
from xl_logreg.core import Array
from xl_logreg.core.covariance import Covariance
from xl_logreg.core.estimate import estimate
from xl_logreg.errors import LogRegError, shorten
from xl_logreg.table.dataset.predictors import named_columns
from xl_logreg.table.design.terms import Cases
from xl_logreg.table.labels import Label

MOST_POINTS = 1500
MOST_CURVES = 6


def round_step(spread: float) -> float:
    """A rise to describe an association by: about one standard deviation."""
    return float(f"{spread:.1g}")


@dataclass(frozen=True)
class View:
    scored: Scored
    options: Options

    def steps(self, name: str) -> dict[float, Label]:
        """The values and labels of a category or of a two-valued number; none for a measurement."""
        if levels := self.scored.model.design.levels[name]:
            return dict(enumerate(levels))
        values = self.scored.dataset.values[name]
        ends = values.min(), values.max()
        return {float(end): float(end) for end in ends} if np.isin(values, ends).all() else {}

    def strength(self, name: str) -> float:
        """How far the log odds move as this predictor leaves its typical value."""
        model, dataset = self.scored.model, self.scored.dataset
        some = model.design.cases(dataset.take(self.drawn, None))
        held = some.at({name: dataset.typical(name)})
        return float(np.std(model.scores(some) - model.scores(held), axis=-1).max())

    @cached_property
    def axes(self) -> list[str]:
        """One or two predictors, a measurement first if there is one."""
        names = list(self.scored.model.design.levels)
        if self.options.axes:
            chosen = list(dict.fromkeys(named_columns(self.options.axes, names, "axes")))
            if not 1 <= len(chosen) <= 2:
                raise LogRegError('Option "axes" takes one or two predictors. Write "Age; Dose".')
            chosen.sort(key=lambda name: bool(self.steps(name)))
            if len(chosen) == 2 and not self._can_join(*chosen):
                raise LogRegError(
                    f'Option "axes": {shorten(chosen[1])} would need too many curves. '
                    "Choose two numbers, or one predictor."
                )
            return chosen
        ranked = sorted(names, key=lambda name: (bool(self.steps(name)), -self.strength(name)))
        second = [name for name in ranked[1:] if self._can_join(ranked[0], name)][:1]
        pair = [ranked[0], *second]
        return sorted(pair, key=lambda name: (bool(self.steps(name)), names.index(name)))

    def _can_join(self, first: str, second: str) -> bool:
        steps = len(self.steps(second))
        return not steps or (steps <= MOST_CURVES and len(self.scored.dataset.classes) == 2)

    @cached_property
    def held(self) -> dict[str, float]:
        return {
            n: self.scored.dataset.typical(n)
            for n in self.scored.model.design.levels
            if n not in self.axes
        }

    @cached_property
    def drawn(self) -> Array:
        """All rows, or an equal chance for each, except that a rare class keeps enough to see."""
        y, classes = self.scored.dataset.y, len(self.scored.dataset.classes)
        if len(y) <= MOST_POINTS:
            return np.arange(len(y))
        generator = np.random.default_rng(0)
        chosen = []
        for label in range(classes):
            (rows,) = (y == label).nonzero()
            share = max(len(rows) * MOST_POINTS // len(y), min(len(rows), 200 // classes))
            chosen.append(generator.choice(rows, share, replace=False))
        return np.sort(np.concatenate(chosen))

    def _cases(self, varying: Mapping[str, Array]) -> Cases:
        height = max(map(len, varying.values()))
        return Cases(height, self.scored.model.design.levels, {}).at({**self.held, **varying})

    def scores(self, varying: Mapping[str, Array]) -> Array:
        return self.scored.model.scores(self._cases(varying))

    def score_errors(self, varying: Mapping[str, Array]) -> Array | None:
        if self._covariance is None:
            return None
        x = self.scored.model.design.matrix(self._cases(varying))
        return self._covariance.errors(np.c_[np.ones(len(x)), x])

    @cached_property
    def _covariance(self) -> Covariance | None:
        """A band holds only if the model is the unpenalised fit of these very rows."""
        scored = self.scored
        problem = as_problem(scored.dataset, scored.model.design, scored.model.family)
        if problem.family.classes > 2 or not problem.counts().all():
            return None
        for method in ("auto", "firth"):
            try:
                refit = estimate(problem, method)
            except LogRegError:
                return None
            coefficients = refit.coefficients[0]
            if np.allclose(
                coefficients[0] + problem.x @ coefficients[1:], scored.scores, atol=1e-4
            ):
                return refit.covariance
        return None
