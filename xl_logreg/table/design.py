"""The terms of a model, and their values on any rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, combinations_with_replacement, groupby, product
from math import comb, floor, log10, prod
from typing import NamedTuple

import numpy as np

from xl_logreg.errors import LogRegError
from xl_logreg.table import Array
from xl_logreg.table.labels import Label

MOST_TERMS = 2000
MOST_NUMBERS = 250_000_000
# A power of a value this many spreads from zero would leave a prediction under nine digits.
FAR_FROM_ZERO = 1e7

# By predictor: its numbers, or for a category each row's place among the levels.
Values = Mapping[str, Array]
Levels = Mapping[str, Sequence[Label]]


class Factor(NamedTuple):
    """(name - centre) ** power, or with a level, whether the category is at that level."""

    name: str
    power: int = 1
    centre: float = 0.0
    level: Label | None = None


Term = tuple[Factor, ...]


@dataclass(frozen=True)
class Design:
    terms: Sequence[Term]  # without the intercept
    levels: Levels  # for every predictor in order: none for a number, the reference first
    estimated: Sequence[int]  # the terms that are not a reference level

    @classmethod
    def of(cls, terms: Sequence[Term]) -> "Design":
        levels: dict[str, dict[Label, int]] = {}
        estimated = []
        for index, term in enumerate(terms):
            for name, _, _, level in term:
                known = levels.setdefault(name, {})
                place = None if level is None else known.setdefault(level, len(known))
            if len(term) > 1 or place != 0:
                estimated.append(index)
        return cls(terms, {name: list(known) for name, known in levels.items()}, estimated)

    def factor_values(self, factor: Factor, values: Values) -> Array:
        name, power, centre, level = factor
        if level is not None:
            return np.asarray(values[name] == self.levels[name].index(level))
        shifted = values[name] - centre if centre else values[name]
        return shifted if power == 1 else shifted**power

    def term_values(self, term: Term, values: Values) -> Array:
        return reduce(np.multiply, [self.factor_values(factor, values) for factor in term])

    def slope_values(self, term: Term, name: str, values: Values) -> Array:
        """The derivative of a term in one of its numeric predictors."""
        (power,) = (factor.power for factor in term if factor.name == name)
        lowered = tuple(f._replace(power=power - 1) if f.name == name else f for f in term)
        return power * self.term_values(lowered, values)

    def matrix(self, values: Values, height: int) -> Array:
        check_size(len(self.estimated), height)
        matrix = np.empty((height, len(self.estimated)), order="F")
        for column, index in enumerate(self.estimated):
            matrix[:, column] = self.term_values(self.terms[index], values)
        return matrix

    def terms_with(self, name: str) -> list[int]:
        """Columns of the matrix that involve a predictor."""
        terms = (self.terms[index] for index in self.estimated)
        return [column for column, term in enumerate(terms) if any(f.name == name for f in term)]


def check_size(terms: int, height: int) -> None:
    if terms > MOST_TERMS:
        count = f"{terms:,}" if terms < 10**9 else "billions of"
        raise LogRegError(
            f"The model would have {count} terms, and the limit is {MOST_TERMS:,}. "
            "Use fewer predictors or levels, or a lower degree."
        )
    if terms * height > MOST_NUMBERS:
        raise LogRegError(
            f"{height:,} rows by {terms:,} terms is over the limit of 250 million numbers. "
            "Use fewer rows or terms."
        )


def build_design(
    levels: Levels, values: Values, degree: int, interactions: Sequence[Sequence[str]]
) -> Design:
    """Main effects in the table's order, then powers and products by degree, then interactions."""
    terms: list[Term] = []
    for name, own in levels.items():
        terms += [(Factor(name, level=level),) for level in own] if own else [(Factor(name),)]
    if degree > 1 or interactions:
        terms += _products(levels, values, degree, interactions)
    return Design.of(terms)


def _products(
    levels: Levels, values: Values, degree: int, interactions: Sequence[Sequence[str]]
) -> list[Term]:
    numeric = [name for name in levels if not levels[name]]
    order = list(levels)
    height = len(values[order[0]])
    size = comb(len(numeric) + degree, degree) - 1 + sum(len(v) - 1 for v in levels.values() if v)
    check_size(size, height)
    higher = [
        names
        for power in range(2, degree + 1)
        for names in combinations_with_replacement(numeric, power)
    ]
    for names in interactions:
        check_size(2 ** len(names) - 1, 1)
        ordered = sorted(names, key=order.index)
        higher += [part for n in range(2, len(names) + 1) for part in combinations(ordered, n)]
    higher = list(dict.fromkeys(higher))

    terms: list[Term] = []
    highest = {name: len(names) for names in sorted(higher, key=len) for name in names}
    centres = {name: _centre(values[name], highest[name]) for name in numeric if name in highest}
    for names in higher:
        choices = [
            [Factor(name, level=level) for level in levels[name][1:]]
            if levels[name]
            else [Factor(name, len(list(repeats)), centres[name])]
            for name, repeats in groupby(names)
        ]
        check_size(len(terms) + prod(map(len, choices)), height)
        terms += product(*choices)
    return terms


def _centre(numbers: Array, power: int) -> float:
    """Zero, unless raw powers would cancel; then a round number inside the data."""
    low, high = float(numbers.min()), float(numbers.max())
    middle, spread = low / 2 + high / 2, high / 4 - low / 4
    if not spread or abs(middle) / spread < FAR_FROM_ZERO ** (1 / power):
        return 0.0
    return round(middle, -floor(log10(spread)))
