"""Lines x up with y and the other columns that have a role, such as weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from xl_logreg.errors import LogRegError, shorten
from xl_logreg.table import Array
from xl_logreg.table.dataset import Schema
from xl_logreg.table.dataset.conditions import flagged_rows, matching_rows
from xl_logreg.table.dataset.predictors import named_columns
from xl_logreg.table.labels import Label, label_key, leaning
from xl_logreg.table.read.cells import read_cell
from xl_logreg.table.read.column import MISSING, Column
from xl_logreg.table.read.source import Source, as_cases, as_source
from xl_logreg.table.read.table import Table, read_tables

COLUMN_ROLES = ("weights", "trials", "offset", "cluster", "strata", "rows")
_NUMERIC_ROLES = ("weights", "trials", "offset")


class RoleOptions(Protocol):
    """Each role is a column or the name of a column of x; some may be one number."""

    headers: bool | None
    missing_values: Sequence[Label]
    event: Label | None
    weights: object
    trials: object
    offset: object
    cluster: object
    strata: object
    rows: object


class Roles(NamedTuple):
    tables: dict[str, Table]
    columns: list[Column]  # of x, without those that have a role
    by_role: dict[str, Column]
    chosen: Array | None = None  # the rows to use, if not all
    tested: Sequence[Column] = ()  # the columns by which they were chosen

    @property
    def table(self) -> Table:
        return self.tables["x"]

    @property
    def outcome_table(self) -> Table:
        return self.tables["y"]

    @property
    def outcome(self) -> Column:
        return self.outcome_table.columns[0]


def read_roles(x: object, y: object, options: RoleOptions, schema: Schema | None = None) -> Roles:
    """`schema` is a model's, if the rows are to be scored."""
    sources = {"x": as_source(x), "y": as_source(y)}
    if sources["y"].height == 1:  # one case, or data that run across the sheet
        across = sources["y"].width > 1 and sources["x"].width == sources["y"].width
        names = list(schema.levels) if schema else []
        sources["x"] = sources["x"].transposed() if across else as_cases(sources["x"], names)
    roles = _line_up(sources, COLUMN_ROLES, options, schema)
    if not roles.table.height:
        raise LogRegError("x and y have no rows of data. Select the cells that hold them.")
    if options.headers is None and roles.table.top.header is not None:
        _refuse_shifted(roles.outcome)
    return roles


def read_cases(x: object, options: RoleOptions, schema: Schema) -> Roles:
    """Rows to predict, which have no outcome."""
    return _line_up({"x": as_cases(as_source(x), list(schema.levels))}, ["offset"], options, schema)


def read_predictors(x: object, options: RoleOptions) -> Roles:
    """x alone, beside an outcome that is never missing."""
    roles = _line_up({"x": as_source(x)}, [], options, None)
    zeros = Column("", roles.table.top.start + 1, np.zeros(roles.table.height), complete=True)
    return roles._replace(tables=roles.tables | {"y": replace(roles.table, columns=[zeros])})


def _line_up(
    sources: dict[str, Source], wanted: Sequence[str], options: RoleOptions, schema: Schema | None
) -> Roles:
    singles = {}
    for role in wanted:
        if (value := getattr(options, role)) is not None:
            source = as_source(value)
            if source.height * source.width == 1:
                singles[role] = read_cell(np.asarray(source.data, object).flat[0])
            else:
                sources[role] = source
    for role in list(sources)[1:]:
        sources[role] = _one_column(role, sources[role].as_column())
    codes = [*options.missing_values, *(schema.missing_values if schema else ())]
    tables = read_tables(sources, options.headers, list(schema.levels) if schema else (), codes)
    table = tables["x"]
    by_role = {role: own.columns[0] for role, own in tables.items() if role not in ("x", "y")}
    if not (singles or by_role):
        return Roles(tables, table.columns, by_role)

    chosen, tested = None, list[Column]()
    keys = {label_key(column.name) for column in table.columns}
    if isinstance(text := singles.get("rows"), str) and label_key(text) not in keys:
        chosen, tested = matching_rows(text, [*tables["y"].columns, *table.columns])
        del singles["rows"]
    by_role |= {role: _single_column(role, value, table) for role, value in singles.items()}
    if "rows" in by_role:
        chosen = flagged_rows(by_role["rows"])
    columns = [c for c in table.columns if not any(map(c.repeats, by_role.values()))]
    return Roles(tables, columns, by_role, chosen, tested)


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


def _single_column(role: str, value: object, table: Table) -> Column:
    is_number = isinstance(value, float) or (isinstance(value, str) and value.isdecimal())
    if is_number and role in _NUMERIC_ROLES:
        return Column(role, table.top.start + 1, np.full(table.height, value, float))
    by_name = {column.name: column for column in table.columns}
    names = named_columns([value], list(by_name) or [""], role) if isinstance(value, str) else []
    if len(names) != 1:
        forms = ", its name, or a number" if role in _NUMERIC_ROLES else " or its name, such as x1"
        raise LogRegError(f'Option "{role}" must be a column{forms}.')
    return by_name[names[0]]


def _one_column(role: str, source: Source) -> Source:
    if source.width > 1:
        raise LogRegError(
            f"{role} has {source.width} columns and must have one. "
            "The predictors come first and the outcome second; check that they are not swapped."
        )
    return source
