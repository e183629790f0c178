"""A fitted model: all that prediction needs, and what was noted on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xl_logreg.core import Array
from xl_logreg.core.families import Family, unordered
from xl_logreg.errors import LogRegError
from xl_logreg.notes import Note
from xl_logreg.table.design import Design
from xl_logreg.table.design.terms import INTERCEPT, Cases, term_values, write_term
from xl_logreg.table.design.wording import write_label
from xl_logreg.table.labels import Label

NO_OUTCOME_LABELS = (0.0, 1.0)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    design: Design
    classes: Sequence[Label] | None  # the base first; None for bare coefficients
    matrix: Array  # a row for each class after the base: the intercept, then one for each term
    remarks: Sequence[Note] = ()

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
        return list(map(str, self.remarks))

    @property
    def has_event(self) -> bool:
        """Whether one probability says all: that of the event."""
        return len(self.labels) == 2

    @property
    def references(self) -> list[str]:
        estimated = set(self.design.estimated)
        return [write_term(t) for at, t in enumerate(self.design.terms) if at not in estimated]

    def contrasts(self) -> list[str]:
        base, *others = map(write_label, self.labels)
        return [f"{label} vs {base}" for label in others]

    def by_term(self, matrix: Array, name: str) -> "pd.Series[float] | pd.DataFrame":
        index = pd.Index(self.terms, name="Term")
        if len(matrix) == 1:
            return pd.Series(matrix[0], index, name=name)
        return pd.DataFrame(matrix.T, index, self.contrasts())

    def placed_notes(self) -> tuple[list[str], list[str]]:
        """The notes on the whole fit, and for each term its own, or "reference"."""
        general: list[str] = []
        own: dict[str, list[str]] = {term: [] for term in self.terms}
        for note in self.remarks:
            if note.subject in own:
                own[note.subject].append(note.text)
            else:
                general.append(str(note))
        for term in self.references:
            own[term] = own[term] or ["reference"]
        return general, ["; ".join(own[term]) for term in self.terms]

    def scores(self, cases: Cases) -> Array:
        """Log odds against the base class.

        Summed a term at a time, so that equal rows tie exactly; a matrix product may not tie them.
        """
        by_term: Any = (
            self.matrix[0].tolist() if len(self.matrix) == 1 else self.matrix.T[..., None]
        )
        scores: Array = np.zeros(cases.height) + by_term[0]
        for index in self.design.estimated:
            scores += by_term[index + 1] * term_values(self.design.terms[index], cases)
        return scores

    def require_event(self, what: str) -> None:
        if not self.has_event:
            raise LogRegError(
                f"{what} needs two classes, and the outcome has {len(self.labels)}. "
                "Recode it as one class against the rest."
            )

    def __repr__(self) -> str:
        headers = [f"Coefficient ({contrast})" for contrast in self.contrasts()]
        table = pd.DataFrame(self.matrix.T, self.terms, headers).map(show_number)
        lines = table.rename_axis(columns="Term").to_string().splitlines()
        general, own = self.placed_notes()
        rows = [f"{line}  {note}".rstrip() for line, note in zip(lines, ["", *own], strict=True)]
        return "\n".join([*rows, *(f"Note: {note}" for note in general)])


def show_number(number: float) -> str:
    if number == 0:
        return "0"
    return f"{number:.4f}" if 0.01 <= abs(number) < 1e7 else f"{number:.4g}"
