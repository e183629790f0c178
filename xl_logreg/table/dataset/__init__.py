"""A table's columns get their roles, and its rows are chosen, weighted and given their classes."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from xl_logreg.notes import Note
from xl_logreg.table import Array
from xl_logreg.table.labels import Label, label_text
from xl_logreg.table.read.column import Column
from xl_logreg.table.read.spelling import date_text
from xl_logreg.table.read.table import Table

# By predictor: its numbers, or for a category each row's place among the levels.
Values = Mapping[str, Array]
# For every predictor in order: none for a number, and the reference first.
Levels = Mapping[str, Sequence[Label]]
EMPTY: Mapping[str, Any] = MappingProxyType({})


class Schema(NamedTuple):
    """What a model asks of any table that it is applied to."""

    levels: Levels


class Dataset(NamedTuple):
    """The observations that a fit or a score uses. With trials, a row gives one for each class."""

    table: Table
    outcome_column: Column
    y: Array
    weights: Array | None
    rows: Array | None  # each observation's data row; None if they are the same
    rows_used: int
    rows_left_out: int
    notes: list[Note]
    trials: Array | None = None  # by data row
    classes: Sequence[Label] = ()  # the base first
    schema: Schema = Schema(EMPTY)
    values: Values = EMPTY
    matrix: Array | None = None  # the values side by side, where the table holds them so

    @property
    def outcome(self) -> str:
        return self.outcome_column.name

    @property
    def levels(self) -> Levels:
        return self.schema.levels

    @property
    def observations(self) -> float:
        return len(self.y) if self.weights is None else float(self.weights.sum())

    @property
    def dates(self) -> set[str]:
        return {column.name for column in self.table.columns if column.kind == "date"}

    def take(self, rows: Array, weights: Array | None) -> "Dataset":
        """Some of the observations, with new weights: a fold, or a bootstrap sample."""
        matrix = None if self.matrix is None else self.matrix.take(rows, axis=0)
        columns = (own[rows] for own in self.values.values()) if matrix is None else matrix.T
        return self._replace(
            y=self.y[rows],
            weights=weights,
            rows=rows if self.rows is None else self.rows[rows],
            values=dict(zip(self.values, columns, strict=True)),
            matrix=matrix,
        )

    def typical(self, name: str) -> float:
        """A predictor's median, or the place of its commonest level."""
        values = self.values[name]
        if self.levels[name]:
            return float(np.bincount(values, self.weights).argmax())
        return float(np.quantile(values, 0.5, weights=self.weights, method="inverted_cdf"))

    def shown(self, name: str, value: float) -> str:
        """One of a predictor's values, briefly."""
        if levels := self.levels[name]:
            return label_text(levels[int(value)])
        if name in self.dates:
            return date_text(value)
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
