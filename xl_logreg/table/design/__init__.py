"""The terms of a model, and their values on any rows."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from xl_logreg.table import Array
from xl_logreg.table.dataset import Dataset, Levels, Schema
from xl_logreg.table.design.terms import Cases, Level, Power, Term, term_values
from xl_logreg.table.labels import Label
from xl_logreg.table.limits import check_size


class Design(NamedTuple):
    terms: Sequence[Term]  # without the intercept
    schema: Schema
    estimated: Sequence[int]  # the terms that are not a reference level: the matrix's columns

    @classmethod
    def of(cls, terms: Sequence[Term], schema: Schema | None = None) -> "Design":
        """The terms say which predictors and levels there are, and `schema` says the rest."""
        levels: dict[str, dict[Label, int]] = {}
        estimated = []
        for index, term in enumerate(terms):
            for factor in term:
                known = levels.setdefault(factor.name, {})
                is_reference = isinstance(factor, Level) and not known.setdefault(
                    factor.level, len(known)
                )
            if len(term) > 1 or not is_reference:
                estimated.append(index)
        found = {name: list(known) for name, known in levels.items()}
        return cls(terms, Schema(found, *(schema or ())[1:]), estimated)

    @property
    def levels(self) -> Levels:
        return self.schema.levels

    @property
    def columns(self) -> list[Term]:
        return [self.terms[index] for index in self.estimated]

    @property
    def is_plain(self) -> bool:
        """Whether each predictor is a number, and is its own only term."""
        return len(self.terms) == len(self.levels) and all(
            isinstance(factor, Power) and factor.power == 1 and not (factor.centre or others)
            for factor, *others in self.terms
        )

    def subset(self, predictors: Collection[str]) -> "Design":
        """The terms that involve no other predictor."""
        terms = [term for term in self.terms if all(f.name in predictors for f in term)]
        return Design.of(terms, self.schema)

    def columns_with(self, name: str) -> list[int]:
        return [j for j, term in enumerate(self.columns) if any(f.name == name for f in term)]

    def cases(self, dataset: Dataset) -> Cases:
        return Cases(len(dataset.y), self.levels, dataset.values)

    def matrix(self, cases: Cases) -> Array:
        check_size(len(self.estimated), cases.height)
        matrix = np.empty((cases.height, len(self.estimated)), order="F")
        for column, term in enumerate(self.columns):
            matrix[:, column] = term_values(term, cases)
        return matrix

    def matrix_of(self, dataset: Dataset) -> Array:
        """The table's own numbers where they are the design, as copying a million rows is dear."""
        if dataset.matrix is not None and len(self.terms) == len(dataset.values) and self.is_plain:
            return dataset.matrix
        return self.matrix(self.cases(dataset))
