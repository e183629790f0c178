"""A spec becomes a design, with all that must be learnt from the rows at hand."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, groupby, product
from math import comb, floor, log10, prod

from xl_logreg.table import Array
from xl_logreg.table.dataset import Dataset
from xl_logreg.table.design import Design
from xl_logreg.table.design.spec import Spec
from xl_logreg.table.design.terms import Cases, Factor, Level, Power, Term
from xl_logreg.table.limits import check_size

# A power of a value this many spreads from zero would leave a prediction under nine digits.
FAR_FROM_ZERO = 1e7


def learn_design(dataset: Dataset, spec: Spec) -> Design:
    """Main effects in the table's order, then powers and products by degree, then interactions."""
    terms: list[Term] = []
    for name, levels in dataset.levels.items():
        terms += [(Level(name, level),) for level in levels] if levels else [(Power(name),)]
    if spec.degree > 1 or spec.interactions:
        terms += _products(Cases(len(dataset.y), dataset.levels, dataset.values), spec)
    design = Design.of(terms, dataset.schema)
    check_size(len(design.estimated), len(dataset.y))
    return design


def _products(cases: Cases, spec: Spec) -> list[Term]:
    levels, degree = cases.levels, spec.degree
    numeric = [name for name in levels if not levels[name]]
    size = comb(len(numeric) + degree, degree) - 1 + sum(len(v) - 1 for v in levels.values() if v)
    check_size(size, cases.height)
    higher = [
        names
        for power in range(2, degree + 1)
        for names in combinations_with_replacement(numeric, power)
    ]
    for wanted in spec.interactions:
        check_size(2 ** len(wanted) - 1, 1)
        ordered = sorted(wanted, key=list(levels).index)
        higher += [part for n in range(2, len(wanted) + 1) for part in combinations(ordered, n)]
    higher = list(dict.fromkeys(higher))
    highest = {name: len(names) for names in sorted(higher, key=len) for name in names}
    centres = {n: _centre(cases.values[n], highest[n]) for n in numeric if n in highest}

    def factors(name: str, power: int) -> Sequence[Factor]:
        if levels[name]:
            return [Level(name, level) for level in levels[name][1:]]
        return [Power(name, power, centres[name])]

    terms: list[Term] = []
    for names in higher:
        choices = [factors(name, len(list(repeats))) for name, repeats in groupby(names)]
        check_size(len(terms) + prod(map(len, choices)), cases.height)
        terms += product(*choices)
    return terms


def _centre(numbers: Array, power: int) -> float:
    """Zero, unless raw powers would cancel; then a round number inside the data."""
    low, high = float(numbers.min()), float(numbers.max())
    middle, spread = low / 2 + high / 2, high / 4 - low / 4
    if not spread or abs(middle) / spread < FAR_FROM_ZERO ** (1 / power):
        return 0.0
    return round(middle, -floor(log10(spread)))
