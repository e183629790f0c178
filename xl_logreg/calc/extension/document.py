"""Reads and changes a Calc document: its cells, its picture and its model block."""

import re
from datetime import datetime, timedelta
from typing import Any

import uno
from com.sun.star.awt import Point, Size
from com.sun.star.beans import PropertyValue

from .errors import NAMES
from .selection import DATA, MODEL, PICTURE

FORMULAS, CONTENTS, DATE_FORMAT = 16, 23, 2  # from CellFlags and NumberFormat
PICTURE_SIZE = (15875, 11906)  # hundredths of a millimetre


def service(name: str, *arguments: object) -> Any:
    manager = uno.getComponentContext().ServiceManager
    return manager.createInstanceWithArguments(f"com.sun.star.{name}", arguments)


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
    """For `selection.gather`."""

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

    def show_picture(self, content: bytes) -> None:
        shape = next((shape for shape in self.sheet.DrawPage if shape.Name == PICTURE), None)
        if shape is None:
            shape = self.document.createInstance("com.sun.star.drawing.GraphicObjectShape")
            self.sheet.DrawPage.add(shape)
            used = _used_area(self.sheet)
            shape.Name, shape.Size = PICTURE, Size(*PICTURE_SIZE)
            shape.Position = Point(used.Position.X + used.Size.Width + 700, used.Position.Y + 350)
        stream = service("io.SequenceInputStream", uno.ByteSequence(content))
        source = PropertyValue(Name="InputStream", Value=stream)
        shape.Graphic = service("graphic.GraphicProvider").queryGraphic((source,))
        self.document.setModified(True)


def resize_models(document: Any) -> None:
    """Calc does not spill, so a built workbook's model block is fitted to its terms here."""
    for sheet in (sheet for sheet in document.Sheets if sheet.NamedRanges.hasByName(DATA)):
        room = resolve(document, sheet, MODEL)
        block = sheet.createCursorByRange(room.getCellByPosition(0, 0))
        block.collapseToCurrentArray()
        last = room.Columns.Count - 1
        stated = re.fullmatch(r"Note \((\d+) terms\)", room.getCellByPosition(last, 0).String)
        height = min(int(stated[1]) + 1, room.Rows.Count) if stated else block.Rows.Count
        wanted, end = room.getCellRangeByPosition(0, 0, last, height - 1), block.RangeAddress.EndRow
        is_free = all(c.RangeAddress.EndRow <= end for c in wanted.queryContentCells(CONTENTS))
        if block.ArrayFormula and height != block.Rows.Count and is_free:
            formula = room.getCellByPosition(0, 0).Formula
            document.UndoManager.lock()  # undoing the edit itself resizes the block again
            block.ArrayFormula = ""
            wanted.ArrayFormula = formula[1:-1]
            document.UndoManager.unlock()


def _used_area(sheet: Any) -> Any:
    cursor = sheet.createCursor()
    cursor.gotoStartOfUsedArea(False)
    cursor.gotoEndOfUsedArea(True)
    return cursor
