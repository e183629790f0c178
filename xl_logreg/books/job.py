"""A table with its outcome and options: what a command, a button or a menu hands over."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from xl_logreg.analysis.fitting import Fitted, fit_table
from xl_logreg.analysis.options import OPTIONS, Options
from xl_logreg.analysis.settings import read_options
from xl_logreg.errors import LogRegError
from xl_logreg.sheet import selection
from xl_logreg.sheet.call import read_pairs
from xl_logreg.table.dataset.predictors import named_columns
from xl_logreg.table.labels import label_key
from xl_logreg.table.read.cells import is_blank
from xl_logreg.table.read.header import find_top
from xl_logreg.table.read.source import Cells, as_source
from xl_logreg.table.read.table import column_names


@dataclass(frozen=True)
class Job:
    x: Cells
    y: Cells
    settings: Mapping[str, Any]
    outcome: str = ""  # its name, where it was picked from a table

    @property
    def options(self) -> Options:
        return read_options(self.settings, list(OPTIONS))

    @np.errstate(all="ignore")
    def fit(self) -> Fitted:
        return fit_table(self.x, self.y, self.options)


def job_from_selection(found: selection.Gathered) -> Job:
    settings = read_pairs(found.options, list(OPTIONS), "lambda")
    if found.y is None:
        return job_from_table(Cells(found.x), None, settings)
    return Job(Cells(found.x), Cells(found.y), settings)


def job_from_table(cells: Cells, outcome: str | None, settings: Mapping[str, Any]) -> Job:
    """The outcome is the last column with values that is not the weights, unless it is named."""
    source, options = as_source(cells), read_options(settings, list(OPTIONS))
    rows = source.rows or [()]
    top = find_top([rows], options.headers)
    examined = rows[top.start if top.header is None else top.header :][:10_000]
    used = [
        j for j, column in enumerate(zip(*examined, strict=True)) if not all(map(is_blank, column))
    ]
    if len(used) < 2:
        raise LogRegError(
            "The table needs at least two columns: the predictors, then the outcome. "
            "Check its separators, or in a sheet select a cell inside it."
        )
    if sum(not all(map(is_blank, row)) for row in examined) < 2:
        raise LogRegError("The table has no rows of data. Export or select all of it.")
    names = column_names([None if top.header is None else rows[top.header][j] for j in used])
    counts = [value for value in (options.weights, options.trials) if isinstance(value, str)]
    taken = {label_key(name) for name in counts}
    body = rows[top.start :]
    filled = [n for n, j in zip(names, used, strict=True) if not all(is_blank(r[j]) for r in body)]
    free = [name for name in filled if label_key(name) not in taken] or names
    chosen = named_columns([outcome], names, "outcome") if outcome else free[-1:]
    if len(chosen) != 1:
        raise LogRegError("The outcome must be one column. Give its name or its position.")
    at = used[names.index(chosen[0])]
    x = [(*row[:at], *row[at + 1 :]) for row in rows]
    return Job(
        Cells(x, cells.decimal_mark),
        Cells([row[at : at + 1] for row in rows], cells.decimal_mark),
        settings,
        chosen[0],
    )
