"""The rows that a fit or a score uses: complete, weighted, and with their classes numbered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from xl_logreg.errors import LogRegError, listing, shorten
from xl_logreg.table import Array
from xl_logreg.table.design import Design, Values, build_design, check_size
from xl_logreg.table.labels import Label, label_text, split_names
from xl_logreg.table.observations import Gaps, read_observations
from xl_logreg.table.outcome import (
    check_classes,
    class_order,
    match_outcome,
    moved_first,
    outcome_labels,
)
from xl_logreg.table.predictors import (
    choose_columns,
    find_references,
    is_category,
    match_columns,
    named_columns,
    refuse_names,
    refuse_numbering,
)
from xl_logreg.table.read.column import MISSING, UNKNOWN, Column
from xl_logreg.table.read.source import as_cases, as_source
from xl_logreg.table.read.spelling import date_text
from xl_logreg.table.read.table import Table, read_tables

_SUCCESS_CLASSES: list[Label] = [0.0, 1.0]


@dataclass
class Reading:
    """The options that decide how a table is read."""

    headers: bool | None = None
    weights: object = None
    trials: object = None
    event: Label | None = None
    reference: Sequence[Label] | Mapping[str, Label] = ()
    columns: Sequence[Label] = ()
    categorical: Sequence[Label] = ()
    interactions: Sequence[Label] = ()
    degree: int = 1


@dataclass
class Sample:
    table: Table
    design: Design
    outcome_column: Column
    classes: Sequence[Label]  # the base first
    values: Values
    y: Array
    weights: Array | None
    rows: Array | None  # each observation's data row; None if they are the same
    rows_used: int
    rows_left_out: int
    notes: list[str]
    trials: Array | None = None  # by data row

    @property
    def outcome(self) -> str:
        return self.outcome_column.name

    def typical(self, name: str) -> float:
        """A predictor's median, or the place of its commonest level."""
        values = self.values[name]
        if self.design.levels[name]:
            return float(np.bincount(values, self.weights).argmax())
        return float(np.quantile(values, 0.5, weights=self.weights, method="inverted_cdf"))

    @property
    def observations(self) -> float:
        return len(self.y) if self.weights is None else float(self.weights.sum())

    @property
    def dates(self) -> set[str]:
        return {column.name for column in self.table.columns if column.kind == "date"}

    def shown(self, name: str, value: float) -> str:
        """One of a predictor's values, briefly."""
        if levels := self.design.levels[name]:
            return label_text(levels[int(value)])
        if name in self.dates:
            return date_text(value)
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"

    def matrix(self) -> Array:
        """The table's own numbers where they are the design, as copying a million rows is dear."""
        table, terms = self.table, self.design.terms
        if (
            table.matrix is not None
            and self.rows is None
            and len(terms) == len(self.values) == len(table.columns)
            and all(
                c.numbers is own for c, own in zip(table.columns, self.values.values(), strict=True)
            )
        ):
            return table.matrix
        return self.design.matrix(self.values, len(self.y))


def sample_for_fit(x: object, y: object, reading: Reading) -> Sample:
    seen = read_observations(x, y, reading.headers, reading.weights, reading.trials)
    outcome, notes = seen.outcome, []
    columns, chosen = choose_columns(seen.columns, reading.columns)
    if empty := [column.name for column in columns if column.is_empty()]:
        notes.append(f"left out as empty: {listing(empty, 3)}")
        columns = [column for column in columns if column.name not in empty]
    if not columns:
        raise LogRegError("x has no predictor with values. Select the columns that hold them.")
    check_size(len(columns), 1)
    names = [column.name for column in columns]
    coded = named_columns(reading.categorical, names, "categorical")

    values: dict[str, Array] = {}
    levels: dict[str, list[Label]] = {}
    gaps: Gaps = []
    for column in columns:
        name = column.name
        if column.repeats(outcome):
            raise LogRegError(f"{shorten(name)} is both in x and the outcome. Leave it out of x.")
        if name in coded or is_category(column):
            values[name], levels[name] = column.as_labels()
            gaps.append((name, values[name] < 0))
        else:
            remedy = ' If it is a category, name it in the option "categorical".'
            values[name], levels[name] = column.as_numbers(remedy), []
            if not column.complete:
                gaps.append((name, np.isnan(values[name])))
    codes, classes = (None, _SUCCESS_CLASSES) if seen.trials else outcome_labels(outcome)
    used = seen.select(codes, gaps)
    rows, codes, weights = used.rows, used.y, used.weights

    if rows is not None:
        codes, classes = _without_unused(codes, classes)
        values = {name: own[rows] for name, own in values.items()}
    check_classes(outcome, codes, used, classes)
    for column in columns:
        name = column.name
        if levels[name]:
            values[name], levels[name] = _without_unused(values[name], levels[name])
            if name not in coded and len(column.words):
                total = len(codes) if weights is None else max(weights.sum(), len(codes))
                refuse_names(column, values[name], levels[name], total)
        elif seen.table.named and not chosen:
            refuse_numbering(column, values[name], seen.table)

    bases = (
        find_references(reading.reference, {outcome.name: classes} | levels)
        if reading.reference
        else {}
    )
    base_class = None if outcome.name in levels else bases.pop(outcome.name, None)
    codes, classes = _reordered(codes, classes, class_order(classes, reading.event, base_class))
    for name, base in bases.items():
        order = moved_first(base, len(levels[name]))
        values[name], levels[name] = _reordered(values[name], levels[name], order)
    design = build_design(levels, values, reading.degree, _interactions(reading, levels))
    check_size(len(design.estimated), len(codes))
    used.notes.extend(notes)
    return Sample(seen.table, design, outcome, classes, values, codes, *used[1:])


def _interactions(reading: Reading, levels: Mapping[str, Sequence[Label]]) -> list[list[str]]:
    texts = map(label_text, reading.interactions)
    groups = [
        group for text in texts for group in split_names(text, levels, ";,*:", "interactions")
    ]
    for group in groups:
        if len(group) < 2 or any(levels[name] and group.count(name) > 1 for name in group):
            raise LogRegError(
                f'Option "interactions": "{shorten(group[0])}" needs another column to multiply. '
                'Write it like "Age*Sex; Dose*Age".'
            )
    return groups


def _without_unused(codes: Array, labels: list[Label]) -> tuple[Array, list[Label]]:
    return _reordered(codes, labels, np.flatnonzero(np.bincount(codes)).tolist())


def _reordered(codes: Array, labels: list[Label], order: list[int]) -> tuple[Array, list[Label]]:
    if order == list(range(len(labels))):
        return codes, labels
    lookup = np.zeros(len(labels), np.intp)
    lookup[order] = np.arange(len(order))
    return lookup[codes], [labels[index] for index in order]


def sample_for_model(
    design: Design, classes: Sequence[Label] | None, x: object, y: object, reading: Reading
) -> Sample:
    """Rows to score. Incomplete ones are left out, but an unknown level or class is refused."""
    names = list(design.levels)
    seen = read_observations(x, y, reading.headers, reading.weights, reading.trials, names)
    columns = match_columns(seen.table, seen.columns, names)
    values, gaps = _replay(design, columns)
    if seen.trials and classes is not None and len(classes) > 2:
        raise LogRegError('Option "trials" needs a model with two classes. Use "weights".')
    codes = None
    if not seen.trials:
        codes, classes = match_outcome(seen.outcome, classes, reading.event)
    used = seen.select(codes, gaps)
    if used.rows is not None:
        values = {name: own[used.rows] for name, own in values.items()}
    for (name, levels), column in zip(design.levels.items(), columns, strict=True):
        if levels:
            _refuse_unknown(column, values[name], used.rows, "level", levels)
    classes = classes or _SUCCESS_CLASSES
    _refuse_unknown(seen.outcome, used.y, used.rows, "class", classes)
    return Sample(seen.table, design, seen.outcome, classes, values, *used)


def _refuse_unknown(
    column: Column, codes: Array, rows: Array | None, kind: str, known: Sequence[Label]
) -> None:
    """Only among the rows used: a totals row, say, may be left out for its blank outcome."""
    if (unknown := codes == UNKNOWN).any():
        row = int(unknown.argmax() if rows is None else rows[unknown.argmax()])
        choices = listing([label_text(label) for label in known], 3)
        column.refuse(row, f"the model has no {kind} {column.shown(row)}. Use one of {choices}.")


def cases_for_model(
    design: Design, x: object, headers: bool | None
) -> tuple[Table, Values, Array | None]:
    """Rows to predict: their table, their values, and which of them cannot be predicted."""
    names = list(design.levels)
    table = read_tables({"x": as_cases(as_source(x), names)}, headers, names)["x"]
    if not table.height:
        return table, {name: np.empty(0) for name in names}, None
    values, gaps = _replay(design, match_columns(table, table.columns, names))
    flaws = [gap for _, gap in gaps] + [values[n] == UNKNOWN for n in names if design.levels[n]]
    return table, values, np.logical_or.reduce(flaws) if flaws else None


def _replay(design: Design, columns: list[Column]) -> tuple[dict[str, Array], Gaps]:
    values, gaps = {}, []
    for (name, levels), column in zip(design.levels.items(), columns, strict=True):
        if levels:
            values[name] = column.match(levels)
            gaps.append((column.name, values[name] == MISSING))
        else:
            values[name] = column.as_numbers()
            if not column.complete:
                gaps.append((column.name, np.isnan(values[name])))
    return values, gaps
