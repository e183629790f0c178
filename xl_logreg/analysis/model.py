"""A fitted model: all that prediction needs, and what was noted on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from xl_logreg.analysis.terms import INTERCEPT, write_label, write_term
from xl_logreg.core import Array
from xl_logreg.core.families import Family, unordered
from xl_logreg.errors import LogRegError
from xl_logreg.table.design import Design, Values
from xl_logreg.table.labels import Label

NO_OUTCOME_LABELS = (0.0, 1.0)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    design: Design
    classes: Sequence[Label] | None  # the base first; None for bare coefficients
    matrix: Array  # a row for each class after the base: the intercept, then one for each term
    fit_notes: Sequence[str] = ()
    term_notes: Mapping[int, str] = field(default_factory=dict)

    @property
    def labels(self) -> Sequence[Label]:
        return self.classes or NO_OUTCOME_LABELS

    @property
    def family(self) -> Family:
        return unordered(len(self.labels))

    @property
    def terms(self) -> list[str]:
        return [INTERCEPT, *map(write_term, self.design.terms)]

    @property
    def coefficients(self) -> "pd.Series[float] | pd.DataFrame":
        """By term, intercept first. With three or more classes, a column for each contrast."""
        return self.by_term(self.matrix, "Coefficient")

    @property
    def notes(self) -> list[str]:
        """Whatever was left out, recoded or corrected."""
        terms = self.design.terms
        own = (f"{write_term(terms[index])}: {note}" for index, note in self.term_notes.items())
        return [*self.fit_notes, *own]

    def contrasts(self) -> list[str]:
        base, *others = map(write_label, self.labels)
        return [f"{label} vs {base}" for label in others]

    def by_term(self, matrix: Array, name: str) -> "pd.Series[float] | pd.DataFrame":
        index = pd.Index(self.terms, name="Term")
        if len(matrix) == 1:
            return pd.Series(matrix[0], index, name=name)
        return pd.DataFrame(matrix.T, index, self.contrasts())

    def row_notes(self) -> list[str]:
        """For each term, "reference" or its own note."""
        estimated = set(self.design.estimated)
        return [
            self.term_notes.get(index, "" if index in estimated else "reference")
            for index in range(len(self.design.terms))
        ]

    def scores(self, values: Values, height: int) -> Array:
        """Log odds against the base class.

        Summed a term at a time, so that equal rows tie exactly; a matrix product may not tie them.
        """
        by_term: Any = (
            self.matrix[0].tolist() if len(self.matrix) == 1 else self.matrix.T[..., None]
        )
        scores: Array = np.zeros(height) + by_term[0]
        for index in self.design.estimated:
            scores += by_term[index + 1] * self.design.term_values(self.design.terms[index], values)
        return scores

    def require_two_classes(self, what: str) -> None:
        if len(self.labels) > 2:
            raise LogRegError(
                f"{what} needs two classes, and the outcome has {len(self.labels)}. "
                "Recode it as one class against the rest."
            )

    def __repr__(self) -> str:
        headers = [f"Coefficient ({contrast})" for contrast in self.contrasts()]
        table = pd.DataFrame(self.matrix.T, self.terms, headers).map(show_number)
        lines = table.rename_axis(columns="Term").to_string().splitlines()
        notes = ["", "", *self.row_notes()]
        rows = [f"{line}  {note}".rstrip() for line, note in zip(lines, notes, strict=True)]
        return "\n".join([*rows, *(f"Note: {note}" for note in self.fit_notes)])


def show_number(number: float) -> str:
    if number == 0:
        return "0"
    return f"{number:.4f}" if 0.01 <= abs(number) < 1e7 else f"{number:.4g}"
