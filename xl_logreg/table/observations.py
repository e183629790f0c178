"""Lines x up with y, weights and trials, and decides which rows count and for how much."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xl_logreg.errors import LogRegError, counted, listing, shorten
from xl_logreg.table import Array
from xl_logreg.table.labels import label_key, leaning
from xl_logreg.table.predictors import named_columns
from xl_logreg.table.read.cells import read_cell
from xl_logreg.table.read.column import MISSING, Column
from xl_logreg.table.read.source import Source, as_cases, as_source
from xl_logreg.table.read.table import Table, read_tables

HEAVIEST = 1e15  # counts stay exact in a double

# Columns by name, each with the rows where it is missing.
Gaps = list[tuple[str, Array]]


class Used(NamedTuple):
    y: Array
    weights: Array | None
    rows: Array | None
    rows_used: int
    rows_left_out: int
    notes: list[str]
    trials: Array | None = None


class Observations(NamedTuple):
    table: Table
    outcome_table: Table
    columns: list[Column]  # of x, without those that hold weights or trials
    weights: Column | None
    trials: Column | None

    @property
    def outcome(self) -> Column:
        return self.outcome_table.columns[0]

    def select(self, codes: Array | None, gaps: Gaps) -> Used:
        """`codes` are the rows' classes, or None with trials. `gaps` mark missing predictors.

        With trials, a row becomes one weighted observation for each class that it holds.
        """
        height, outcome = self.table.height, self.outcome
        weights = None if self.weights is None else _counts(self.weights, "a weight", whole=False)
        for column in (self.weights, self.trials, outcome if codes is None else None):
            if column is not None:
                gaps = [*gaps, (column.name, np.isnan(column.as_numbers()))]
        if codes is not None and not outcome.complete:
            gaps = [*gaps, (outcome.name, codes == MISSING)]
        if codes is not None and not gaps:
            return Used(codes, None, None, height, 0, [])

        incomplete = np.logical_or.reduce([np.zeros(height, bool), *(gap for _, gap in gaps)])
        (left_out,) = incomplete.nonzero()
        (rows,) = (~incomplete).nonzero()
        left_out = left_out[
            ~self.table.blank_rows(left_out) | ~self.outcome_table.blank_rows(left_out)
        ]
        notes = (
            [_left_out_note(gaps, left_out, len(rows), outcome.first_row)] if len(left_out) else []
        )
        used = len(rows)
        if self.trials is not None:
            amounts = np.concatenate([self._failures(self.trials)[rows], outcome.numbers[rows]])
            y, rows = np.repeat([0, 1], used), np.tile(rows, 2)
            weights = amounts if weights is None else amounts * weights[rows]
        else:
            assert codes is not None
            y, weights = codes[rows], None if weights is None else weights[rows]
        if weights is not None:
            order = np.flatnonzero(weights)
            order = order[np.argsort(rows[order], stable=True)]
            y, rows, weights = y[order], rows[order], weights[order]
        if not len(rows):
            cause = notes[0].partition("; ")[2] if notes else "none has data and a weight above 0"
            raise LogRegError(f"No row can be used: {cause}. Fill in or leave out that column.")
        unchanged = len(rows) == height and self.trials is None
        trials = None if self.trials is None else self.trials.numbers
        return Used(y, weights, None if unchanged else rows, used, len(left_out), notes, trials)

    def _failures(self, trials: Column) -> Array:
        successes = _counts(self.outcome, "a count of successes", whole=True)
        failures = _counts(trials, "a count of trials", whole=True) - successes
        for row in np.flatnonzero(failures < 0)[:1]:
            problem = f"{successes[row]:g} successes is more than the {trials.shown(row)} trials"
            self.outcome.refuse(row, f"{problem}. Correct one of them.")
        return np.asarray(failures)


def _counts(column: Column, meaning: str, whole: bool) -> Array:
    numbers = column.as_numbers()
    wrong = (numbers < 0) | (numbers > HEAVIEST) | ((numbers % 1 > 0) & whole)
    for row in np.flatnonzero(wrong)[:1]:
        form = "a whole number" if whole else "a number"
        column.refuse(row, f"{column.shown(row)} is not {meaning}. Use {form} from 0 to 1e15.")
    return numbers


def _left_out_note(gaps: Gaps, left_out: Array, used: int, first_row: int) -> str:
    rows = {name: left_out[gap[left_out]] + first_row for name, gap in gaps}
    worst = sorted((name for name in rows if len(rows[name])), key=lambda name: -len(rows[name]))
    causes = [
        f"{shorten(name, 24)} is missing in row{'s' * (len(rows[name]) > 1)} "
        + listing(rows[name].tolist(), 3)
        for name in worst[:2]
    ]
    more = [f"gaps in {counted(len(worst) - 2, 'more column')}"] if len(worst) > 2 else []
    return "; ".join([f"{used:,} of {used + len(left_out):,} rows used", *causes, *more])


def read_observations(
    x: object,
    y: object,
    headers: bool | None,
    weights: object,
    trials: object,
    predictors: Sequence[str] = (),
) -> Observations:
    """`weights` and `trials` are each a column, the name of a column of x, or one number."""
    sources = {"x": as_source(x), "y": as_source(y)}
    if sources["y"].height == 1:  # one case, or data that run across the sheet
        across = sources["y"].width > 1 and sources["x"].width == sources["y"].width
        sources["x"] = sources["x"].transposed() if across else as_cases(sources["x"], predictors)
    constants = {}
    for role, value in (("weights", weights), ("trials", trials)):
        if value is not None:
            source = as_source(value)
            if source.height * source.width == 1:
                constants[role] = read_cell(np.asarray(source.data, object).flat[0])
            else:
                sources[role] = source
    for role in list(sources)[1:]:
        sources[role] = _one_column(role, sources[role].as_column())

    tables = read_tables(sources, headers, predictors)
    table = tables["x"]
    if not table.height:
        raise LogRegError("x and y have no rows of data. Select the cells that hold them.")
    if headers is None and table.top.header is not None:
        _refuse_shifted(tables["y"].columns[0])
    extra = {role: own.columns[0] for role, own in tables.items() if role not in ("x", "y")}
    extra |= {role: _constant_column(role, value, table) for role, value in constants.items()}
    columns = table.columns
    for taken in extra.values():
        columns = [column for column in columns if not column.repeats(taken)]
    return Observations(table, tables["y"], columns, extra.get("weights"), extra.get("trials"))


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
