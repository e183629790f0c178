"""The one reader: ranges, arrays, frames and files all become tables of columns here."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, starmap
from typing import Any

import numpy as np
import pandas as pd

from xl_logreg.errors import LogRegError, counted
from xl_logreg.notes import Note
from xl_logreg.table import Array
from xl_logreg.table.labels import Label
from xl_logreg.table.read.cells import COM_ERRORS, ErrorCell, is_blank, read_cell
from xl_logreg.table.read.column import Column
from xl_logreg.table.read.grid import Grid, Rows
from xl_logreg.table.read.header import (
    Predictors,
    Top,
    column_names,
    find_top,
    headings_of,
    row_span,
)
from xl_logreg.table.read.missing import declared
from xl_logreg.table.read.parsing import Context, from_cells, from_numbers, from_series, kind_of
from xl_logreg.table.read.source import Cells, Source

_NO_CELLS, _NO_HEADER = Cells(None), Top(None, 0)


@dataclass
class Table:
    source: Source
    top: Top
    height: int  # rows of data, without the blank ones at the bottom
    columns: list[Column]
    named: bool
    matrix: Array | None  # the columns side by side, if they hold finite numbers only
    notes: list[Note] = field(default_factory=list)  # on what was passed over

    def blank_rows(self, candidates: Array) -> Array:
        """Which of these data rows are empty, as opposed to holding a missing value."""
        rows, start = self.source.rows, self.top.start
        if rows is None:
            return np.zeros(len(candidates), bool)
        if isinstance(rows, Grid) and len(candidates):
            return np.asarray(~rows.filled_rows()[start + candidates])
        return np.array([all(map(is_blank, rows[start + row])) for row in candidates], bool)


def read_tables(
    sources: dict[str, Source],
    headers: bool | None,
    predictors: Predictors = (),
    missing_values: Sequence[Label] = (),
) -> dict[str, Table]:
    """Read x, and the columns beside it, with one decision on where the data start and end."""
    x = sources["x"]
    for role, source in sources.items():
        if not source.height * source.width:
            raise LogRegError(f"{role} is empty. Select the cells that hold the data.")
        if source.height != x.height:
            raise LogRegError(
                f"x has {counted(x.height, 'row')} and {role} has {source.height:,}. "
                "Select the same rows for both, with the header in both or in neither."
            )
        own, other = x.row_index, source.row_index
        if not (own is None or other is None or own.equals(other)):
            raise LogRegError(
                f"x and {role} have different indexes, so their rows may not match. "
                "Take both from one frame, or pass arrays."
            )
    parts = [source.rows for source in sources.values() if source.rows is not None]
    cells = x.cells or _NO_CELLS
    missing = declared(missing_values, cells.missing_texts)
    top, end = _NO_HEADER, x.height
    if len(parts) == len(sources):
        end = max(map(_used_height, parts))
        if end:
            top = cells.top or find_top([p[:end] for p in parts], headers, predictors, missing)
        end = max(end, top.start)
    tables = {}
    for role, source in sources.items():
        context = Context(role, top.start + 1, cells.decimal_mark, missing)
        tables[role] = _read(source, top, end, context, predictors if role == "x" else ())
    return tables


def read_numbers(role: str, source: Source) -> Array:
    """Every cell as a number, with NaN for a missing one."""
    if isinstance(source.data, np.ndarray) or not source.height * source.width:
        return np.asarray(source.data, float).reshape(source.height, source.width)
    columns = _read(source, _NO_HEADER, source.height, Context(role), ()).columns
    return np.column_stack([column.as_numbers() for column in columns])


def _used_height(rows: Rows) -> int:
    if isinstance(rows, Grid) and all(map(is_blank, rows[-1])):
        return int(np.flatnonzero(np.r_[True, rows.filled_rows()])[-1])
    end, blank = len(rows), None
    # Comparing with a row known to be blank is quick enough for a whole column of a sheet.
    while end and (_same(rows[end - 1], blank) or all(map(is_blank, rows[end - 1]))):
        end, blank = end - 1, rows[end - 1]
    return end


def _same(row: Sequence[Any], blank: Sequence[Any] | None) -> bool:
    try:
        return row == blank
    except (TypeError, ValueError):  # pandas' NA, or an array in a cell
        return False


def _read(source: Source, top: Top, end: int, context: Context, predictors: Predictors) -> Table:
    data, cells, is_x = source.data, source.cells or _NO_CELLS, context.role == "x"
    headings: list[object] = [None] * source.width
    matrix = None
    if isinstance(data, pd.DataFrame):
        data, headings = _labelled(data, predictors)
        if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in data.dtypes):
            kinds = ["number"] * source.width
            columns, matrix = _numeric_columns(data.to_numpy(float), kinds, context)
        else:
            columns = [from_series(series, context) for _, series in data.items()]
    elif isinstance(data, np.ndarray):
        kinds = ["boolean" if data.dtype == bool else "number"] * source.width
        columns, matrix = _numeric_columns(data.astype(float, copy=False), kinds, context)
    else:
        headings = headings_of(data, top)
        columns, matrix = _cell_columns(data[top.start : end], source.width, context)

    named = not isinstance(data, np.ndarray) and not all(map(is_blank, headings))
    for position, (column, heading) in enumerate(zip(columns, headings, strict=True), 1):
        column.position, column.has_header = position, named and not is_blank(heading)
        if named and isinstance(cell := read_cell(heading), ErrorCell):
            column.fault = (top.header or 0) - top.start, f"the header is {cell.name}. Type a name."
            column.complete = False
    # Among new rows, a blank column without a header may be a predictor that is missing.
    if matrix is None and is_x and (named or not predictors):
        columns = [column for column in columns if column.has_header or not column.is_empty()]
    names = column_names([headings[column.position - 1] for column in columns]) if named else []
    for place, column in enumerate(columns):
        if cells.names:
            column.name = cells.names[column.position - 1]
        else:
            column.name = names[place] if named else f"x{place + 1}" if is_x else context.role
    notes = [*cells.notes, *_header_notes(top)] if is_x else []
    return Table(source, top, end - top.start, columns, named, matrix, notes)


def _header_notes(top: Top) -> list[Note]:
    if top.header is None or top.start == top.header + 1:
        return []
    return [Note("layout", f"{row_span(top.header + 1, top.start)} read as part of the header")]


def _labelled(frame: pd.DataFrame, predictors: Predictors) -> tuple[pd.DataFrame, list[object]]:
    """The labels 0, 1, 2 are pandas' own and name nothing, unless a model has them as names."""
    labels: list[Any] = frame.columns.tolist()
    is_numbered = frame.columns.dtype.kind == "i" and sorted(labels) == list(range(len(labels)))
    if is_numbered and predictors and not set(predictors) <= set(map(str, labels)):
        return frame.sort_index(axis=1), [None] * len(labels)
    if is_numbered and not predictors and labels == sorted(labels):
        return frame, [None] * len(labels)
    return frame, [label if pd.api.types.is_scalar(label) else str(label) for label in labels]


def _numeric_columns(
    matrix: Array, kinds: list[str], context: Context
) -> tuple[list[Column], Array | None]:
    pairs = [(matrix[:, place], kind) for place, kind in enumerate(kinds)]
    # One pass proves every number finite; only a doubtful matrix is examined by column.
    if not context.missing.numbers and np.add.reduce(matrix, axis=None) * 0 == 0:
        return [Column("", context.first_row, own, kind, True) for own, kind in pairs], matrix
    return [from_numbers(numbers, kind, context) for numbers, kind in pairs], None


def _cell_columns(rows: Rows, width: int, context: Context) -> tuple[list[Column], Array | None]:
    if isinstance(rows, Grid):
        if (numbers := rows.numbers()) is not None:
            return _numeric_columns(numbers, ["number"] * width, context)
        return [from_cells(rows.column(place), context) for place in range(width)], None
    try:
        # Packing is the quickest way from rows to an array, and refuses text and blanks.
        packed = b"".join(starmap(struct.Struct(f"{width}d").pack, rows))
    except (struct.error, TypeError, OverflowError):
        packed = b""
    if packed and any(isinstance(cell, np.datetime64 | np.timedelta64) for cell in rows[0]):
        packed = b""  # these packed as nanoseconds
    matrix = np.frombuffer(packed).reshape(-1, width)
    if packed and not ((matrix >= COM_ERRORS.start) & (matrix < COM_ERRORS.stop)).any():
        return _numeric_columns(matrix, [kind_of(cell) for cell in rows[0]], context)
    cells = np.fromiter(chain.from_iterable(rows), object, len(rows) * width).reshape(-1, width)
    return [from_cells(column, context) for column in cells.T], None
