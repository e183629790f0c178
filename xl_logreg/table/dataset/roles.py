"""Lines x up with y and the other columns that have a role, such as weights."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from xl_logreg.errors import LogRegError, shorten
from xl_logreg.table.dataset.predictors import named_columns
from xl_logreg.table.labels import Label, label_key, leaning
from xl_logreg.table.read.cells import read_cell
from xl_logreg.table.read.column import MISSING, Column
from xl_logreg.table.read.source import Source, as_cases, as_source
from xl_logreg.table.read.table import Table, read_tables

COLUMN_ROLES = ("weights", "trials")


class RoleOptions(Protocol):
    """Each role is a column, the name of a column of x, or one number."""

    headers: bool | None
    weights: object
    trials: object
    event: Label | None


class Roles(NamedTuple):
    table: Table
    outcome_table: Table
    columns: list[Column]  # of x, without those that have a role
    by_role: dict[str, Column]

    @property
    def outcome(self) -> Column:
        return self.outcome_table.columns[0]


def read_roles(x: object, y: object, options: RoleOptions, predictors: Sequence[str] = ()) -> Roles:
    """`predictors` are a model's, if the rows are to be scored."""
    sources = {"x": as_source(x), "y": as_source(y)}
    if sources["y"].height == 1:  # one case, or data that run across the sheet
        across = sources["y"].width > 1 and sources["x"].width == sources["y"].width
        sources["x"] = sources["x"].transposed() if across else as_cases(sources["x"], predictors)
    constants = {}
    for role in COLUMN_ROLES:
        if (value := getattr(options, role)) is not None:
            source = as_source(value)
            if source.height * source.width == 1:
                constants[role] = read_cell(np.asarray(source.data, object).flat[0])
            else:
                sources[role] = source
    for role in list(sources)[1:]:
        sources[role] = _one_column(role, sources[role].as_column())

    tables = read_tables(sources, options.headers, predictors)
    table = tables["x"]
    if not table.height:
        raise LogRegError("x and y have no rows of data. Select the cells that hold them.")
    if options.headers is None and table.top.header is not None:
        _refuse_shifted(tables["y"].columns[0])
    extra = {role: own.columns[0] for role, own in tables.items() if role not in ("x", "y")}
    extra |= {role: _constant_column(role, value, table) for role, value in constants.items()}
    columns = table.columns
    for taken in extra.values():
        columns = [column for column in columns if not column.repeats(taken)]
    return Roles(table, tables["y"], columns, extra)


def _refuse_shifted(outcome: Column) -> None:
    """If y starts a row too low, its first label passes for a header. "Admitted" may be both."""
    key = label_key(outcome.name)
    if outcome.codes is None or key not in map(label_key, outcome.texts[:100]):
        return
    ends_early = np.flatnonzero(outcome.codes == MISSING).tolist() == [len(outcome.codes) - 1]
    if key == "yes" or leaning(outcome.name) < 0 or (ends_early and key != "y"):
        raise LogRegError(
            f'y starts with "{shorten(outcome.name)}", which is one of its labels, beside '
            'x\'s header. Start both on the same row, or set "headers" to TRUE.'
        )


def _constant_column(role: str, value: object, table: Table) -> Column:
    if isinstance(value, float) or (isinstance(value, str) and value.isdecimal()):
        return Column(role, table.top.start + 1, np.full(table.height, float(value)))
    by_name = {column.name: column for column in table.columns}
    names = named_columns([value], list(by_name) or [""], role) if isinstance(value, str) else []
    if len(names) != 1:
        raise LogRegError(f'Option "{role}" must be a column, its name, or a number.')
    return by_name[names[0]]


def _one_column(role: str, source: Source) -> Source:
    if source.width > 1:
        raise LogRegError(
            f"{role} has {source.width} columns and must have one. "
            "The predictors come first and the outcome second; check that they are not swapped."
        )
    return source
