"""CSV, TXT and XLSX files become rows of cells, for the same reader as a range."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import chardet
import clevercsv
import openpyxl

from xl_logreg.errors import LogRegError, listing, shorten
from xl_logreg.table.labels import label_key, trim
from xl_logreg.table.read.cells import is_blank, read_cell
from xl_logreg.table.read.header import find_top
from xl_logreg.table.read.source import SHEET_COLUMNS, SHEET_ROWS, Cells, Rows
from xl_logreg.table.read.spelling import UNSURE, decimal_mark

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
ROWS_EXAMINED = 1000


class File(NamedTuple):
    cells: Cells
    sheet: str | None = None  # the one that was read, if there was a choice


def read_file(
    path: Path, sheet: str | None = None, encoding: str | None = None, decimal: str | None = None
) -> File:
    raw = path.read_bytes()
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise LogRegError(f"{path.name} is an old or encrypted workbook. Save it as .xlsx or .csv.")
    if raw.startswith(b"PK\x03\x04"):
        sheet, rows = _workbook_rows(path, raw, sheet)
        return File(Cells(_padded(path, rows), decimal), sheet)
    if sheet is not None:
        raise LogRegError(f"{path.name} is a text file and has no sheets. Leave out --sheet.")

    found = (
        encoding
        or chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=ENCODINGS)["encoding"]
    )
    try:
        text = io.StringIO(raw.decode(found or "utf-8"), newline=None).read()
    except (UnicodeError, LookupError):
        raise LogRegError(
            f"{path.name} is not readable text. Save it as CSV UTF-8 or .xlsx, or give --encoding."
        ) from None
    head = "\n".join(filter(trim, text.split("\n", 200)[:200])).replace("\0", "")
    dialect = clevercsv.Detector().detect(head, delimiters=list(",;\t| ")) if head else None
    delimiter = (dialect and dialect.delimiter) or ","
    lines = io.StringIO(text) if delimiter != " " else map(str.strip, text.split("\n"))
    try:
        rows = _limited(path, csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise LogRegError(
            f"{path.name} has a quotation mark that is never closed. Remove it."
        ) from None
    grid = _padded(path, rows)
    start = _refuse_ragged_rows(path, rows, grid, delimiter)
    examined = {trim(cell or "") for cell in chain.from_iterable(grid[start:][:ROWS_EXAMINED])}
    usual = {",": ".", ";": UNSURE}.get(delimiter)
    return File(Cells(_without_r_gaps(grid, start), decimal or decimal_mark(examined) or usual))


def _limited(path: Path, rows: Iterable[Any]) -> list[Any]:
    kept = list(islice(rows, SHEET_ROWS + 1))
    if len(kept) > SHEET_ROWS:
        raise LogRegError(f"{path.name} has more than a sheet's {SHEET_ROWS:,} rows. Use fewer.")
    return kept


def _padded(path: Path, rows: Rows) -> Rows:
    if all(is_blank(cell) for row in rows for cell in row):
        raise LogRegError(f"{path.name} is empty. Export the table again.")
    width = max(map(len, rows))
    if width > SHEET_COLUMNS:
        raise LogRegError(
            f"{path.name} has more than a sheet's {SHEET_COLUMNS:,} columns. Use fewer."
        )
    return [row if len(row) == width else [*row, *[None] * (width - len(row))] for row in rows]


def _refuse_ragged_rows(path: Path, rows: Rows, grid: Rows, delimiter: str) -> int:
    """A stray separator or quote shifts values into the wrong columns. Gives the first data row."""
    top = find_top([grid], None)
    first = top.start if top.header is None else top.header
    width = next((len(row) for row in rows[first:] if not all(map(is_blank, row))), 0)
    for number, row in enumerate(rows[first:], first + 1):
        if len(row) > width and not all(map(is_blank, row[width:])):
            raise LogRegError(
                f"{path.name}, row {number}: {len(row)} values where the table has {width} "
                f"columns. Put quotes around any value that holds {delimiter!r}."
            )
        if any(
            cell.count("\n") > 1 and cell.count(delimiter) >= 2 * (width - 1)
            for cell in row
            if "\n" in cell
        ):
            raise LogRegError(
                f"{path.name}, row {number}: a quotation mark is not closed on its line, and "
                "swallows the rows below. Close it or remove it."
            )
    return top.start


def _without_r_gaps(grid: Rows, start: int) -> Rows:
    """A file that has NA among its numbers uses NA for missing text too, as R writes it."""
    with_gaps = [row for row in grid[start:] if "NA" in row]
    examined = grid[start:][:ROWS_EXAMINED]
    for column in {j for row in with_gaps for j, cell in enumerate(row) if cell == "NA"}:
        others = {row[column] for row in examined} - {"NA", "", None}
        if others and all(cell.lstrip("-").replace(".", "", 1).isdecimal() for cell in others):
            return [
                *grid[:start],
                *([None if c == "NA" else c for c in row] for row in grid[start:]),
            ]
    return grid


def _workbook_rows(path: Path, raw: bytes, wanted: str | None) -> tuple[str | None, Rows]:
    """The sheet asked for, or else the first that holds a table."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and charts, which we skip
            book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            sheets = book.worksheets
            if wanted is not None:
                sheets = [sheet for sheet in sheets if label_key(sheet.title) == label_key(wanted)]
            if not sheets:
                raise LogRegError(
                    f'{path.name} has no sheet "{shorten(str(wanted))}". '
                    f"Use one of {listing(book.sheetnames, 8)}."
                )
            sheet = next(filter(_holds_table, sheets), sheets[0])
            title = sheet.title if sum(map(_holds_table, sheets)) > 1 else None
            return title, _limited(path, _sheet_rows(sheet))
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise LogRegError(
            f"{path.name} is not a whole .xlsx file. Save it again as .xlsx or .csv."
        ) from None


def _sheet_rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some writers record a size that is too small
    return sheet.iter_rows(values_only=True)


def _holds_table(sheet: Any) -> bool:
    rows = islice(_sheet_rows(sheet), 100)
    wide = sum(sum(read_cell(cell) is not None for cell in row) > 1 for row in rows)
    return sheet.sheet_state == "visible" and wide >= 5
