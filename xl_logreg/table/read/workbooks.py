"""A sheet of an Excel or OpenDocument workbook becomes a grid of cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)
from xlsxwriter.utility import xl_col_to_name

from xl_logreg.errors import LogRegError, listing, shorten
from xl_logreg.table.labels import label_key
from xl_logreg.table.read.cells import UNCALCULATED, ErrorCell, is_blank
from xl_logreg.table.read.grid import Grid, grid_of
from xl_logreg.table.read.source import within_sheet

# The end of a formula and then of its cell, with no value between them.
_NO_VALUE = re.compile(
    rb"(?:f>|<(?:\w+:)?f [^<>]*/>)\s*(?:<(?:\w+:)?v ?(?:/>|></[\w:]+>)\s*)?</(?:\w+:)?c>"
)
_STRAYS = "Delete what lies far from the table, or copy the table to a new workbook."
_FORMULA = re.compile(rb"f[ >]")


def read_sheet(name: str, raw: bytes, wanted: str | None) -> tuple[Grid, str | None]:
    """The sheet asked for, or else the first that holds a table; and its name if others do too."""
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            sheets = (
                book.get_sheet_by_name(title, load_merged_cells=False)
                for title in _titles(name, book, wanted)
            )
            sheet = first = next(sheets)
            if not _holds_table(first):
                sheet = next(filter(_holds_table, sheets), first)
            _refuse_strays(name, sheet)
            had_choice = any(map(_holds_table, sheets))
            uncalculated = _formulas(raw, sheet.name) if _may_lack_values(raw) else {}
            grid = grid_of(within_sheet(name, _rows(sheet, uncalculated)))
            return grid, sheet.name if had_choice else None
    except PasswordError:
        raise LogRegError(f"{name} has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        if "Cell limit" in str(error):
            raise LogRegError(f"{name} spans over 100 million cells. {_STRAYS}") from None
        raise LogRegError(
            f"{name} is not a whole workbook, or is encrypted. Save it again as .xlsx or .csv."
        ) from None


def _titles(name: str, book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    titles = [sheet.name for sheet in sheets]
    if not titles:
        raise LogRegError(f"{name} has no worksheet. Export the table again.")
    if wanted is None:
        return [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or titles
    if found := [title for title in titles if label_key(title) == label_key(wanted)]:
        return found[:1]
    raise LogRegError(f'{name} has no sheet "{shorten(wanted)}". Use one of {listing(titles, 8)}.')


def _refuse_strays(name: str, sheet: CalamineSheet) -> None:
    """A lone value far to the right would make every row as wide."""
    if sheet.end and sheet.width > 1000 and sheet.width * sheet.height > 2_000_000:
        rows = sheet.to_python(nrows=20, empty_as_none=True)
        if max(len(row) - row.count(None) for row in rows) < sheet.width / 10:
            column = xl_col_to_name(sheet.end[1])
            raise LogRegError(f"{name} has a value as far out as column {column}. {_STRAYS}")


def _holds_table(sheet: CalamineSheet) -> bool:
    rows = islice(_rows(sheet, {}), (sheet.start or (0, 0))[0] + 100)
    return sum(len(row) - sum(map(is_blank, row)) > 1 for row in rows) >= 5


def _rows(sheet: CalamineSheet, formulas: dict[int, list[int]]) -> Iterator[list[Any]]:
    """From cell A1, with each error, and each formula that has no value, as an ErrorCell."""
    if sheet.start is None:
        return
    margin = [None] * sheet.start[1]
    for at, values in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True)):
        row: list[Any] = [*margin, *values]
        if not {CellError, int}.isdisjoint(map(type, row)):
            row = list(map(_as_cell, row))
        for place in formulas.get(at, ()):
            row += [None] * (place + 1 - len(row))
            row[place] = UNCALCULATED if row[place] is None else row[place]
        yield row


def _as_cell(value: object) -> object:
    if isinstance(value, CellError):
        return ErrorCell(value.value)
    return float(value) if type(value) is int else value


def _may_lack_values(raw: bytes) -> bool:
    """A quick look at the bytes, which spares most files a second, slow reading."""
    if not zipfile.is_zipfile(io.BytesIO(raw)) or not raw.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(raw)) as package:
        for part in package.namelist():
            if part.startswith("xl/worksheets/") and part.endswith(".xml"):
                with package.open(part) as stream:
                    piece = b""
                    while more := stream.read(1 << 20):
                        piece = piece[-200:] + more
                        if _FORMULA.search(piece) and _NO_VALUE.search(piece):
                            return True
    return False


def _formulas(raw: bytes, title: str) -> dict[int, list[int]]:
    """The columns of each row's formulas, which calamine does not tell from blank cells."""
    import openpyxl  # slow to import, and seldom needed

    with warnings.catch_warnings(action="ignore"):  # about styles and charts, which we skip
        sheet = openpyxl.load_workbook(io.BytesIO(raw), read_only=True)[title]
        sheet.reset_dimensions()  # or every row is as wide as the farthest formatting
        return {
            at: places
            for at, row in enumerate(sheet.iter_rows())
            if (places := [place for place, cell in enumerate(row) if cell.data_type == "f"])
        }
