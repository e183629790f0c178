"""Makes any input two-dimensional, once, at the edge: as rows of cells, an array or a frame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xl_logreg.errors import LogRegError
from xl_logreg.notes import Note
from xl_logreg.table import Array
from xl_logreg.table.labels import label_key
from xl_logreg.table.read.cells import read_cell
from xl_logreg.table.read.grid import Grid
from xl_logreg.table.read.grid import Rows as Rows
from xl_logreg.table.read.header import Top

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
_ROW_TYPES = (tuple, list, np.ndarray, pd.Series, range)


@dataclass(frozen=True)
class Cells:
    """Marks a range of a sheet or a file. Results per row come back as aligned cells."""

    values: Any
    decimal_mark: str | None = None
    missing_texts: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    # For columns taken from a wider table: where that starts, and what it calls them.
    top: Top | None = None
    names: Sequence[str] = ()


class Source(NamedTuple):
    data: Rows | Array | pd.DataFrame
    height: int
    width: int
    flat: bool = False  # it had one dimension, and stands as a column until shown to be a row
    row_index: "pd.Index[Any] | None" = None
    cells: Cells | None = None
    single_case: bool = False  # it listed one case downwards, so its result has no header

    @property
    def rows(self) -> Rows | None:
        return None if isinstance(self.data, np.ndarray | pd.DataFrame) else self.data

    def transposed(self) -> "Source":
        if isinstance(self.data, pd.DataFrame):
            return as_source(self.data.T.infer_objects())
        data = (
            self.data.T if isinstance(self.data, np.ndarray) else list(zip(*self.data, strict=True))
        )
        return Source(data, self.width, self.height, cells=self.cells)

    def as_column(self) -> "Source":
        return self.transposed() if self.height == 1 < self.width else self


def as_source(value: object) -> Source:
    if isinstance(value, np.ndarray):
        return _from_array(
            np.ma.filled(value.astype(float), np.nan) if np.ma.is_masked(value) else value
        )
    if isinstance(value, Cells):
        return as_source(value.values)._replace(cells=value)
    if isinstance(value, Grid):
        return Source(value, len(value), value.width)
    if isinstance(value, tuple | list):
        return _from_sequence(value)
    if isinstance(value, Mapping):
        columns = {
            name: pd.Series(np.atleast_1d(np.array(cells, object))) for name, cells in value.items()
        }
        if len({len(cells) for cells in columns.values()}) > 1:
            raise LogRegError("The columns differ in length. Give each one a value for every row.")
        return as_source(pd.DataFrame(columns))
    if isinstance(value, pd.Series):
        is_named = isinstance(value.name, str) or _is_large(value.name)
        return as_source(value.to_frame(value.name if is_named else 0))._replace(flat=True)
    if isinstance(value, pd.DataFrame):
        if _may_hold_its_header(value):
            return _from_array(value.to_numpy(object))._replace(row_index=value.index)
        return Source(value, *value.shape, row_index=value.index)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        if hasattr(value, "columns"):  # another library's frame
            return as_source({str(name): np.asarray(value[name]) for name in value.columns})  # type: ignore[index]
        return _from_sequence(list(value))
    return Source(((value,),), 1, 1)


def _is_large(name: object) -> bool:
    """Whether it is a number, such as a year, and hardly a column's position."""
    return isinstance(name, int | float | np.number) and bool(name >= 100)


def _may_hold_its_header(frame: pd.DataFrame) -> bool:
    """Whether it was read without a header, and is all text, as a header would make it."""
    return (
        frame.columns.dtype.kind == "i"
        and not _is_large(frame.columns.min())
        and all(t.kind == "O" and not isinstance(t, pd.CategoricalDtype) for t in frame.dtypes)
    )


def within_sheet(name: str, rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    """A file's rows, refused as soon as they pass a sheet's size."""
    for number, row in enumerate(rows, 1):
        if number > SHEET_ROWS or len(row) > SHEET_COLUMNS:
            most = f"{SHEET_ROWS:,} rows" if number > SHEET_ROWS else f"{SHEET_COLUMNS:,} columns"
            raise LogRegError(f"{name} has more than a sheet's {most}. Use fewer.")
        yield row


def as_cases(source: Source, names: Sequence[str]) -> Source:
    """Turn a single case into a row: a flat list, or two columns of names and values."""
    if source.flat and len(names) > 1:
        if source.row_index is not None and source.rows is not None:
            source = source._replace(data=pd.DataFrame(list(source.rows), source.row_index))
        return source.transposed()
    rows = source.rows
    if (
        rows is not None
        and source.width == 2
        and 0 < len(names) <= source.height <= len(names) + 50
    ):
        wanted = set(map(label_key, names))
        in_column, in_row = (
            wanted <= {label_key(cell) for cell in map(read_cell, cells) if isinstance(cell, str)}
            for cells in ([row[0] for row in rows], rows[0])
        )
        if in_column and (len(names) > 1 or source.height == 1) and not (in_row and len(rows) > 1):
            return source.transposed()._replace(single_case=True)
    return source


def _from_array(array: Array) -> Source:
    if array.ndim > 2:
        raise LogRegError(f"An array has {array.ndim} dimensions. Give rows and columns only.")
    flat = array.ndim < 2
    array = np.asarray(array).reshape(-1, 1) if flat else np.asarray(array)
    if array.dtype.kind in "biuf":
        return Source(array, len(array), array.shape[1], flat)
    data = pd.DataFrame(array) if array.dtype.kind in "mM" else array.tolist()
    return Source(data, len(array), array.shape[1], flat)


def _from_sequence(values: Sequence[Any]) -> Source:
    if len(values) > SHEET_ROWS:
        raise LogRegError(
            f"There are {len(values):,} rows, and a sheet holds {SHEET_ROWS:,}. Use fewer rows."
        )
    if not values or not isinstance(values[0], _ROW_TYPES):
        return Source(list(zip(values)), len(values), 1, flat=True)
    if not set(map(type, values)) <= {tuple, list}:
        values = [list(row) if isinstance(row, _ROW_TYPES) else [row] for row in values]
    if len(set(map(len, values))) > 1:
        values = list(zip(*zip_longest(*values), strict=True))
    return Source(values, len(values), len(values[0]))
