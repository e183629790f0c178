"""Reads and changes a Calc document: its cells and its picture."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

import uno
import unohelper
from com.sun.star.awt import Size, XCallback
from com.sun.star.beans import PropertyValue

from .error_values import NAMES
from .selection import PICTURE

FORMULAS, CONTENTS, DATE_FORMAT = 16, 23, 2  # from CellFlags and NumberFormat
PICTURE_SIZE = (15875, 11906)  # hundredths of a millimetre


def service(name: str, *arguments: object) -> Any:
    manager = uno.getComponentContext().ServiceManager
    return manager.createInstanceWithArguments(f"com.sun.star.{name}", arguments)


def later(action: Callable[[], None]) -> None:
    """Nothing may change in the middle of a recalculation."""
    callback = type("Callback", (unohelper.Base, XCallback), {"notify": lambda *_: action()})
    service("awt.AsyncCallback").addCallback(callback(), None)


def resolve(document: Any, sheet: Any, reference: str) -> Any:
    try:
        for names in (sheet.NamedRanges, document.NamedRanges):
            if names.hasByName(reference):
                return resolve(document, sheet, names[reference].ReferredCells.AbsoluteName)
        if "." in reference:
            (cells,) = document.Sheets.getCellRangesByName(reference)
            return cells
        return sheet.getCellRangeByName(reference)
    except Exception as error:  # UNO has several, and no common base below this
        raise LookupError(reference) from error


class CalcHost:
    """A `selection.Host`."""

    def __init__(self, document: Any) -> None:
        self.document, self.sheet = document, document.CurrentController.ActiveSheet

    def has_name(self, name: str) -> bool:
        return bool(self.sheet.NamedRanges.hasByName(name))

    def values(self, reference: str) -> Any:
        return self._rows(resolve(self.document, self.sheet, reference))

    def selected_formula(self) -> str:
        return str(self._selection().getCellByPosition(0, 0).Formula)

    def selected_table(self) -> Any:
        cursor = self.sheet.createCursorByRange(self._selection())
        if min(cursor.Rows.Count, cursor.Columns.Count) == 1:
            cursor.collapseToCurrentRegion()
        return self._rows(cursor)

    def _selection(self) -> Any:
        selected = self.document.CurrentSelection
        return selected if hasattr(selected, "RangeAddress") else _used_area(self.sheet)

    def _rows(self, cells: Any) -> Any:
        area, sheet = cells.RangeAddress, cells.Spreadsheet
        if area.EndRow == sheet.Rows.Count - 1:
            bottom = max(_used_area(sheet).RangeAddress.EndRow - area.StartRow, 0)
            cells = cells.getCellRangeByPosition(0, 0, area.EndColumn - area.StartColumn, bottom)
        rows = [list(row) for row in cells.DataArray]
        null = self.document.NullDate
        for column in range(len(rows[0])):
            first = next((at for at, row in enumerate(rows) if type(row[column]) is float), 0)
            style = cells.getCellByPosition(column, first).NumberFormat
            is_date = self.document.NumberFormats.getByKey(style).Type & DATE_FORMAT
            for at, row in enumerate(rows):
                if row[column] is None:
                    code = cells.getCellByPosition(column, at).getError()
                    row[column] = NAMES.get(code, f"Err:{code}")
                elif is_date and type(row[column]) is float and 0 < row[column] < 1e6:
                    row[column] = datetime(null.Year, null.Month, null.Day) + timedelta(row[column])
        return rows

    def write(self, name: str, rows: Any) -> None:
        with unrecorded(self.document):
            resolve(self.document, self.sheet, name).DataArray = rows

    def show_picture(self, content: bytes, frame: str | None) -> None:
        view = self.document.CurrentController
        corner = resolve(self.document, self.sheet, frame) if frame else None
        sheet = corner.Spreadsheet if corner else self.sheet
        view.setActiveSheet(sheet)
        shape = next((shape for shape in sheet.DrawPage if shape.Name == PICTURE), None)
        if shape is None:
            if not corner:
                used = _used_area(sheet).RangeAddress
                corner = sheet.getCellByPosition(used.EndColumn + 2, used.StartRow)
                if used.EndColumn + 5 > view.VisibleRange.EndColumn:
                    view.setFirstVisibleColumn(used.EndColumn)
                view.setFirstVisibleRow(used.StartRow)
            shape = self.document.createInstance("com.sun.star.drawing.GraphicObjectShape")
            sheet.DrawPage.add(shape)
            shape.Name, shape.Size, shape.Position = PICTURE, Size(*PICTURE_SIZE), corner.Position
        stream = service("io.SequenceInputStream", uno.ByteSequence(content))
        source = PropertyValue(Name="InputStream", Value=stream)
        shape.Graphic = service("graphic.GraphicProvider").queryGraphic((source,))
        self.document.setModified(True)


@contextmanager
def unrecorded(document: Any) -> Iterator[None]:
    """Keeps our upkeep out of Undo, which is for the user's own edits."""
    document.UndoManager.lock()
    try:
        yield
    finally:
        document.UndoManager.unlock()


def _used_area(sheet: Any) -> Any:
    cursor = sheet.createCursor()
    cursor.gotoStartOfUsedArea(False)
    cursor.gotoEndOfUsedArea(True)
    return cursor
