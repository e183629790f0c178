"""A live Excel sheet, through xlwings, for `sheet.selection`."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import xlwings as xw

from xl_logreg.charts.style import PIXELS
from xl_logreg.excel import engines
from xl_logreg.sheet.selection import PICTURE
from xl_logreg.table.read.source import SHEET_COLUMNS, SHEET_ROWS

POINTS_PER_PIXEL = 0.75
# In points. A picture that starts further right than this may be off a small screen.
_IN_SIGHT = 500


@dataclass(frozen=True)
class ExcelHost:
    sheet: xw.Sheet

    def has_name(self, name: str) -> bool:
        return any(own.name.rpartition("!")[2] == name for own in self.sheet.names)

    def values(self, reference: str) -> Any:
        return _rows(self._range(reference))

    def write(self, name: str, rows: Sequence[Sequence[object]]) -> None:
        # Excel reads what is put in a cell as if it were typed. An apostrophe keeps text as text.
        self._range(name).value = [
            [f"'{cell}" if cell and isinstance(cell, str) else cell for cell in row] for row in rows
        ]

    def selected_formula(self) -> str:
        cell = self._selection()[0, 0]
        # Only the first cell of a spilled block holds its formula.
        corner = cell.current_region[0, 0]
        return str(cell.formula if str(cell.formula).startswith("=") else corner.formula)

    def selected_table(self) -> Any:
        selected = self._selection()
        return _rows(selected.current_region if min(selected.shape) == 1 else selected)

    def show_picture(self, content: bytes, frame: str | None) -> None:
        if frame:
            corner = self._range(frame)
            sheet, left, top = corner.sheet, corner.left, corner.top
            sheet.impl.activate()  # sheet.activate() also reorders the desktop's windows
        else:
            sheet, used = self.sheet, self.sheet.used_range
            left, top = used.left + used.width + 20, used.top + 10
            if left > _IN_SIGHT and PICTURE not in sheet.pictures:
                engines.scroll_to(sheet.book.app, used.row, used.last_cell.column)
        width, height = (side * POINTS_PER_PIXEL for side in PIXELS)
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "boundary.png")).write_bytes(content)
            # The Microsoft Store's Python has a private TEMP, which Excel finds by its real path.
            # Updating keeps the place and size of a picture that has this name already.
            sheet.pictures.add(
                path.resolve(),
                name=PICTURE,
                update=True,
                left=left,
                top=top,
                width=width,
                height=height,
            )

    def _range(self, reference: str) -> xw.Range:
        sheet_name, _, address = reference.rpartition("!")
        try:
            if sheet_name:
                unquoted = sheet_name.removeprefix("'").removesuffix("'").replace("''", "'")
                cells = self.sheet.book.sheets[unquoted].range(address)
            elif address in self._book_names and not self.has_name(address):
                cells = self._book_names[address].refers_to_range
            else:
                cells = self.sheet.range(address)
            cells.shape  # noqa: B018 (a Mac looks the address up only when it is used)
        except Exception as error:  # each platform raises its own kind
            raise LookupError(reference) from error
        return cells

    @cached_property
    def _book_names(self) -> dict[str, xw.Name]:
        """Kept, because each name costs several calls to Excel."""
        return {name.name: name for name in self.sheet.book.names}

    def _selection(self) -> xw.Range:
        # app.selection counts the cells, which overflows if the whole sheet is selected.
        selected = self.sheet.book.app.impl.selection
        return self.sheet.used_range if selected is None else xw.Range(impl=selected)


def _rows(cells: xw.Range) -> Any:
    """Whole columns and whole rows end where the sheet's used range does."""
    if cells.row + cells.shape[0] > SHEET_ROWS:
        cells = cells[: max(cells.sheet.used_range.last_cell.row - cells.row + 1, 1), :]
    if cells.column + cells.shape[1] > SHEET_COLUMNS:
        cells = cells[:, : max(cells.sheet.used_range.last_cell.column - cells.column + 1, 1)]
    return engines.rows_of(cells)
