"""Rows for a model that exists already: its columns are found, and read by its levels."""

import re
from collections.abc import Sequence

import numpy as np

from xl_logreg.errors import LogRegError, counted, listing, nearest, shorten
from xl_logreg.table import Array
from xl_logreg.table.dataset import Dataset, Schema, Values
from xl_logreg.table.dataset.outcome import SUCCESS_CLASSES, match_outcome
from xl_logreg.table.dataset.roles import RoleOptions, read_roles
from xl_logreg.table.dataset.rows import Gaps, complete_rows
from xl_logreg.table.labels import Label, label_key, label_text
from xl_logreg.table.read.column import MISSING, UNKNOWN, Column
from xl_logreg.table.read.source import as_cases, as_source
from xl_logreg.table.read.table import Table, read_tables

_AUTOMATIC_NAME = re.compile(r"x\d+")


def dataset_for_model(
    schema: Schema, classes: Sequence[Label] | None, x: object, y: object, options: RoleOptions
) -> Dataset:
    """Rows to score. Incomplete ones are left out, but an unknown level or class is refused."""
    names = list(schema.levels)
    roles = read_roles(x, y, options, names)
    columns = match_columns(roles.table, roles.columns, names)
    values, gaps = _replay(schema, columns)
    if "trials" in roles.by_role and classes is not None and len(classes) > 2:
        raise LogRegError('Option "trials" needs a model with two classes. Use "weights".')
    codes = None
    if "trials" not in roles.by_role:
        codes, classes = match_outcome(roles.outcome, classes, options.event)
    used = complete_rows(roles, codes, gaps)
    if used.rows is not None:
        values = {name: own[used.rows] for name, own in values.items()}
    for (name, levels), column in zip(schema.levels.items(), columns, strict=True):
        if levels:
            _refuse_unknown(column, values[name], used.rows, "level", levels)
    classes = classes or SUCCESS_CLASSES
    _refuse_unknown(roles.outcome, used.y, used.rows, "class", classes)
    return used._replace(classes=classes, schema=schema, values=values)


def _refuse_unknown(
    column: Column, codes: Array, rows: Array | None, kind: str, known: Sequence[Label]
) -> None:
    """Only among the rows used: a totals row, say, may be left out for its blank outcome."""
    if (unknown := codes == UNKNOWN).any():
        row = int(unknown.argmax() if rows is None else rows[unknown.argmax()])
        choices = listing([label_text(label) for label in known], 3)
        column.refuse(row, f"the model has no {kind} {column.shown(row)}. Use one of {choices}.")


def values_for_model(
    schema: Schema, x: object, headers: bool | None
) -> tuple[Table, Values, Array | None]:
    """Rows to predict: their table, their values, and which of them cannot be predicted."""
    names = list(schema.levels)
    table = read_tables({"x": as_cases(as_source(x), names)}, headers, names)["x"]
    if not table.height:
        return table, {name: np.empty(0) for name in names}, None
    values, gaps = _replay(schema, match_columns(table, table.columns, names))
    flaws = [gap for _, gap in gaps] + [values[n] == UNKNOWN for n in names if schema.levels[n]]
    return table, values, np.logical_or.reduce(flaws) if flaws else None


def _replay(schema: Schema, columns: list[Column]) -> tuple[dict[str, Array], Gaps]:
    values, gaps = {}, []
    for (name, levels), column in zip(schema.levels.items(), columns, strict=True):
        if levels:
            values[name] = column.match(levels)
            gaps.append((column.name, values[name] == MISSING))
        else:
            values[name] = column.as_numbers()
            if not column.complete:
                gaps.append((column.name, np.isnan(values[name])))
    return values, gaps


def match_columns(table: Table, columns: list[Column], names: Sequence[str]) -> list[Column]:
    """By name where both sides have names, else by position."""
    automatic = all(map(_AUTOMATIC_NAME.fullmatch, names))
    has_gaps = automatic and names[-1] != f"x{len(names)}" and len(columns) != len(names)
    if table.named or has_gaps:
        by_key = {label_key(column.name): column for column in columns}
        absent = [name for name in names if label_key(name) not in by_key]
        if not absent:
            for name in names:
                if label_key(f"{name} (2)") in by_key and f"{name} (2)" not in names:
                    raise LogRegError(f'x has two columns named "{shorten(name)}". Rename one.')
            return [by_key[label_key(name)] for name in names]
        if not automatic:
            closest = shorten(nearest(absent[0], [column.name for column in columns] or [""]))
            raise LogRegError(
                f'The model needs a column "{shorten(absent[0])}", and the nearest header in x is '
                f'"{closest}". Include that column, or correct the header.'
            )
    if automatic and len(columns) == len(names) + 1 and (columns[0].numbers == 1).all():
        return columns[1:]  # the course's X, with its column of ones
    if len(columns) != len(names):
        raise LogRegError(
            f"The model has {counted(len(names), 'predictor')} ({listing(names, 3)}) and x has "
            f"{counted(len(columns), 'column')}. Select one column for each, in that order."
        )
    return columns
