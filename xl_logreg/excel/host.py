"""Reads a live Excel sheet through xlwings, for `sheet.selection`."""

from dataclasses import dataclass
from typing import Any

import xlwings as xw

from xl_logreg.table.read.source import SHEET_ROWS


@dataclass(frozen=True)
class ExcelHost:
    sheet: xw.Sheet

    def has_name(self, name: str) -> bool:
        return any(own.name.rpartition("!")[2] == name for own in self.sheet.names)

    def values(self, reference: str) -> Any:
        sheet_name, _, address = reference.rpartition("!")
        book, sheet = self.sheet.book, self.sheet
        try:
            if sheet_name:
                sheet = book.sheets[
                    sheet_name.removeprefix("'").removesuffix("'").replace("''", "'")
                ]
            elif any(own.name == address for own in book.names) and not self.has_name(address):
                return _rows(book.names[address].refers_to_range)
            return _rows(sheet.range(address))
        except Exception as error:  # each platform raises its own kind
            raise LookupError(reference) from error

    def selected_formula(self) -> str:
        cell = self._selection()[0, 0]
        # Only the first cell of a spilled block holds its formula.
        corner = cell.current_region[0, 0]
        return str(cell.formula if str(cell.formula).startswith("=") else corner.formula)

    def selected_table(self) -> Any:
        return _rows(self._table())

    def free_corner(self) -> tuple[float, float]:
        """Where a new picture goes, in points: right of all that the sheet holds."""
        used = self.sheet.used_range
        return used.left + used.width + 20, used.top + 10

    def _selection(self) -> xw.Range:
        return self.sheet.book.app.selection or self.sheet.used_range

    def _table(self) -> xw.Range:
        selected = self._selection()
        return selected.current_region if min(selected.shape) == 1 else selected


def _rows(cells: xw.Range) -> Any:
    height = cells.shape[0]
    if cells.row + height > SHEET_ROWS:
        height = max(cells.sheet.used_range.last_cell.row - cells.row + 1, 1)
    # Without err_to_str, xlwings would show error cells as empty ones.
    return cells.resize(height).options(ndim=2, err_to_str=True).value
