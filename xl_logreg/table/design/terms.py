"""A term is a product of factors, such as `Age^2 * Region = West`.

Each kind of factor has its values, slope, text and native formula here, and nowhere else.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from xl_logreg.table import Array
from xl_logreg.table.dataset import Levels, Values
from xl_logreg.table.design.wording import (
    NUMBER,
    WORD,
    formula_number,
    quote,
    read_label,
    unquote,
    write_label,
)
from xl_logreg.table.labels import Label, label_text

INTERCEPT = "(Intercept)"


class Cases(NamedTuple):
    """Rows as a design's terms see them."""

    height: int
    levels: Levels
    values: Values

    def at(self, settings: Mapping[str, Array | float]) -> "Cases":
        """The same rows with some predictors set to other values."""
        changed = {
            name: np.broadcast_to(np.asarray(own, int if self.levels[name] else float), self.height)
            for name, own in settings.items()
        }
        return self._replace(values={**self.values, **changed})


class Inputs(Protocol):
    """A row's predictors, as parts of a spreadsheet formula."""

    def number(self, name: str) -> str: ...

    def is_level(self, name: str, level: Label) -> str: ...


def _pattern(factor: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{factor})(?: \* (?=.)|\Z)", re.ASCII | re.DOTALL)


@dataclass(frozen=True)
class Power:
    """(name - centre) ** power"""

    name: str
    power: int = 1
    centre: float = 0.0

    pattern: ClassVar = _pattern(
        rf"(?:\((?P<centred>{WORD}) (?P<sign>[-+]) (?P<centre>{NUMBER})\)|(?!\()(?P<name>{WORD}))"
        r"(?:\^(?P<power>[1-9]\d{0,2}))?"
    )

    @classmethod
    def read(cls, match: re.Match[str]) -> "Power":
        centre = -float(match["sign"] + match["centre"]) if match["centre"] else 0.0
        return cls(unquote(match["centred"] or match["name"]), int(match["power"] or 1), centre)

    @property
    def is_curved(self) -> bool:
        return self.power > 1

    def values(self, cases: Cases) -> Array:
        numbers = cases.values[self.name]
        shifted = numbers - self.centre if self.centre else numbers
        return shifted if self.power == 1 else shifted**self.power

    def slope(self, cases: Cases) -> Array:
        return self.power * (cases.values[self.name] - self.centre) ** (self.power - 1)

    def text(self) -> str:
        text = quote(self.name)
        if self.centre:
            sign, size = "-" if self.centre > 0 else "+", label_text(abs(self.centre))
            text = f"({quote(self.name, ')' in self.name)} {sign} {size})"
        return text if self.power == 1 else f"{text}^{self.power}"

    def formula(self, inputs: Inputs) -> str:
        cell = inputs.number(self.name)
        base = f"({cell}{formula_number(-self.centre, '+')})" if self.centre else cell
        return base if self.power == 1 else f"{base}^{self.power}"


@dataclass(frozen=True)
class Level:
    """Whether a category is at this level."""

    name: str
    level: Label

    pattern: ClassVar = _pattern(rf"(?!\()(?P<name>{WORD}) = (?P<level>{WORD})")
    is_curved: ClassVar = False

    @classmethod
    def read(cls, match: re.Match[str]) -> "Level":
        return cls(unquote(match["name"]), read_label(match["level"]))

    def values(self, cases: Cases) -> Array:
        return np.asarray(cases.values[self.name] == cases.levels[self.name].index(self.level))

    def slope(self, cases: Cases) -> Array:
        return np.zeros(cases.height)

    def text(self) -> str:
        return f"{quote(self.name)} = {write_label(self.level)}"

    def formula(self, inputs: Inputs) -> str:
        return inputs.is_level(self.name, self.level)


KINDS = (Power, Level)
Factor = Power | Level
Term = tuple[Factor, ...]


def term_values(term: Term, cases: Cases) -> Array:
    return reduce(np.multiply, [factor.values(cases) for factor in term])


def term_slope(term: Term, name: str, cases: Cases) -> Array:
    """The derivative of a term in one of its predictors."""
    return reduce(np.multiply, [(f.slope if f.name == name else f.values)(cases) for f in term])


def write_term(term: Term) -> str:
    return " * ".join(factor.text() for factor in term)


def read_term(text: str) -> Term | None:
    factors: list[Factor] = []
    position = 0
    while position < len(text):
        for kind in KINDS:
            if match := kind.pattern.match(text, position):
                factors.append(kind.read(match))
                position = match.end()
                break
        else:
            return None
    return tuple(factors) or None
