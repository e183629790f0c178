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
from xl_logreg.table.labels import Label, label_key, label_text, tidy
from xl_logreg.table.read.cells import COM_ERRORS, ErrorCell, is_blank, read_cell
from xl_logreg.table.read.column import Column, from_cells, from_numbers, from_series, kind_of
from xl_logreg.table.read.header import Top, find_top
from xl_logreg.table.read.source import Rows, Source, has_default_names


@dataclass
class Table:
    source: Source
    top: Top
    height: int  # rows of data, without the blank ones at the bottom
    columns: list[Column]
    named: bool
    matrix: Array | None  # the columns side by side, if they hold finite numbers only
    notes: list[Note] = field(default_factory=list)  # on what was passed over

    @property
    def starts_unnamed(self) -> bool:
        """Whether the header row leaves the first column blank, as over an exported index."""
        rows, header = self.source.rows, self.top.header
        if rows is None or header is None or self.columns[0].name != "x1":
            return False
        return all(read_cell(cell) != "x1" for cell in rows[header])

    def blank_rows(self, candidates: Array) -> Array:
        """Which of these data rows are empty, as opposed to holding a missing value."""
        rows, start = self.source.rows, self.top.start
        if rows is None:
            return np.zeros(len(candidates), bool)
        return np.array([all(map(is_blank, rows[start + row])) for row in candidates], bool)


def read_tables(
    sources: dict[str, Source],
    headers: bool | None,
    predictors: Sequence[str] = (),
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
    top, end = Top(None, 0), x.height
    if len(parts) == len(sources):
        end = max(map(_used_height, parts))
        top = (
            find_top([part[:end] for part in parts], headers, set(map(label_key, predictors)))
            if end
            else top
        )
        if end <= top.start + 1 and not predictors:
            raise LogRegError(
                "The table has fewer than two rows of data. Select the cells that hold them."
            )
        end = max(end, top.start)
    return {
        role: _read(role, source, top, end, len(predictors)) for role, source in sources.items()
    }


def read_numbers(role: str, source: Source) -> Array:
    """Every cell as a number, with NaN for a missing one."""
    if isinstance(source.data, np.ndarray) or not source.height * source.width:
        return np.asarray(source.data, float).reshape(source.height, source.width)
    columns = _read(role, source, Top(None, 0), source.height, 0).columns
    return np.column_stack([column.as_numbers() for column in columns])


def _used_height(rows: Rows) -> int:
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


def _read(role: str, source: Source, top: Top, end: int, expected_width: int) -> Table:
    data, first_row = source.data, top.start + 1
    headings: list[object] = [None] * source.width
    matrix = None
    if isinstance(data, pd.DataFrame):
        if not has_default_names(data):
            headings = [
                name if pd.api.types.is_scalar(name) else str(name) for name in data.columns
            ]
        dtypes = data.dtypes.tolist()
        if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in dtypes):
            columns, matrix = _numeric_columns(data.to_numpy(float), 1, ["number"] * source.width)
        else:
            columns = [from_series(str(name), series) for name, series in data.items()]
    elif isinstance(data, np.ndarray):
        kinds = ["boolean" if data.dtype == bool else "number"] * source.width
        columns, matrix = _numeric_columns(data.astype(float, copy=False), 1, kinds)
    else:
        headings = headings if top.header is None else list(data[top.header])
        mark = source.cells.decimal_mark if source.cells else None
        columns, matrix = _cell_columns(role, data[top.start : end], first_row, source.width, mark)

    named = not all(map(is_blank, headings))
    if matrix is None and role == "x" and (named or source.width != expected_width):
        kept = [j for j, c in enumerate(columns) if not (is_blank(headings[j]) and c.is_empty())]
        columns, headings = [columns[j] for j in kept], [headings[j] for j in kept]
    names = column_names(headings) if named else []
    for position, (column, heading) in enumerate(zip(columns, headings, strict=True)):
        column.name = names[position] if named else f"x{position + 1}" if role == "x" else role
        if named and isinstance(cell := read_cell(heading), ErrorCell):
            column.fault = (top.header or 0) - top.start, f"the header is {cell.name}. Type a name."
            column.complete = False
    return Table(source, top, end - top.start, columns, named, matrix)


def column_names(headings: Sequence[object]) -> list[str]:
    """A column without a header is named by its position, and a repeated header is numbered."""
    names: dict[str, str] = {}
    for position, heading in enumerate(map(read_cell, headings), 1):
        unnamed = heading is None or isinstance(heading, ErrorCell)
        name = plain = f"x{position}" if unnamed else tidy(label_text(heading))  # type: ignore[arg-type]
        copy = 1
        while label_key(name) in names:
            copy += 1
            name = tidy(f"{plain} ({copy})")
        names[label_key(name)] = name
    return list(names.values())


def _numeric_columns(
    matrix: Array, first_row: int, kinds: list[str]
) -> tuple[list[Column], Array | None]:
    pairs = zip(matrix.T, kinds, strict=True)
    # One pass proves every number finite; only a doubtful matrix is examined by column.
    if np.add.reduce(matrix, axis=None) * 0 == 0:
        return [Column("", first_row, numbers, kind, True) for numbers, kind in pairs], matrix
    return [from_numbers("", first_row, numbers, kind) for numbers, kind in pairs], None


def _cell_columns(
    role: str, rows: Rows, first_row: int, width: int, mark: str | None
) -> tuple[list[Column], Array | None]:
    try:
        # Packing is the quickest way from rows to an array, and refuses text and blanks.
        packed = b"".join(starmap(struct.Struct(f"{width}d").pack, rows))
    except (struct.error, TypeError, OverflowError):
        packed = b""
    if packed and any(isinstance(cell, np.datetime64 | np.timedelta64) for cell in rows[0]):
        packed = b""  # these packed as nanoseconds
    matrix = np.frombuffer(packed).reshape(-1, width)
    if packed and not ((matrix >= COM_ERRORS.start) & (matrix < COM_ERRORS.stop)).any():
        return _numeric_columns(matrix, first_row, [kind_of(cell) for cell in rows[0]])
    cells = np.fromiter(chain.from_iterable(rows), object, len(rows) * width).reshape(-1, width)
    return [from_cells(role, first_row, column, mark) for column in cells.T], None
