"""Calc neither spills results nor fills a table's formulas down, so we do, in built workbooks."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from .document import CONTENTS, FORMULAS, resolve, unrecorded
from .selection import CORNER, DATA, FIT, LAYOUT, MODEL, SCORES, SelectionError, read_extents

_COMPARED_ROWS, _RESULTS_KEPT = 50, 8


class Outline(NamedTuple):
    """Of a result. Calc does not say which cell is calling, so we know it by its first rows."""

    height: int
    width: int
    top: list[list[Any]]

    def is_shown_in(self, cells: Any) -> bool:
        right, bottom = min(self.width, cells.Columns.Count), min(len(self.top), cells.Rows.Count)
        shown = cells.getCellRangeByPosition(0, 0, right - 1, bottom - 1).DataArray
        return [list(row) for row in shown] == [row[:right] for row in self.top[:bottom]]


class Spills:
    def __init__(self, document: Any) -> None:
        self._document = document
        # Results of one row are kept apart, since a formula that is filled down gives thousands.
        self._latest: dict[tuple[str, bool], deque[Outline]] = defaultdict(
            lambda: deque(maxlen=_RESULTS_KEPT)
        )

    def record(self, function: str, rows: Any) -> None:
        # An error goes to Calc as a NaN, and comes back as None.
        top = [[cell if cell == cell else None for cell in row] for row in rows[:_COMPARED_ROWS]]
        self._latest[function, len(rows) == 1].appendleft(Outline(len(rows), len(rows[0]), top))

    def resize(self) -> str | None:
        """Gives each array its result's size. Says what is in the way of one that cannot grow."""
        blocked = [self._resize(corner) for corner in self._corners()]
        return next(filter(None, blocked), None)

    def _corners(self) -> Iterator[Any]:
        """The model first, since the other results need the whole of it."""
        document = self._document
        for sheet in document.Sheets:
            if sheet.NamedRanges.hasByName(DATA):
                yield resolve(document, sheet, MODEL).getCellByPosition(0, 0)
        names = [name for name in document.NamedRanges.ElementNames if name.startswith(CORNER)]
        for name in sorted(names, key=lambda name: name != FIT):
            cells = document.NamedRanges[name].ReferredCells
            if cells:  # unless it was deleted
                yield cells.getCellByPosition(0, 0)

    def _resize(self, corner: Any) -> str | None:
        formula, sheet, at = corner.Formula, corner.Spreadsheet, corner.CellAddress
        if not (called := re.match(r"\{=.*?(LOGREG_[A-Z]+)\(", formula)):
            return None
        function = called[1]
        corner.getError()  # calculates it, if that is still to do
        array = sheet.createCursorByRange(corner)
        array.collapseToCurrentArray()
        known = [*self._latest[function, False], *self._latest[function, True]]
        result = next((outline for outline in known if outline.is_shown_in(array)), None)
        if not result or (result.height, result.width) == (array.Rows.Count, array.Columns.Count):
            return None
        right, bottom = at.Column + result.width - 1, at.Row + result.height - 1
        wanted, end = (
            sheet.getCellRangeByPosition(at.Column, at.Row, right, bottom),
            array.RangeAddress,
        )
        for cells in wanted.queryContentCells(CONTENTS):
            if (
                cells.RangeAddress.EndRow > end.EndRow
                or cells.RangeAddress.EndColumn > end.EndColumn
            ):
                area = wanted.AbsoluteName.replace("$", "")
                return f"{function} needs all of {area}. Move what you typed there."
        with unrecorded(self._document):  # undoing the edit itself resizes the array again
            array.ArrayFormula = ""
            wanted.ArrayFormula = formula[1:-1]
        return None


def fill_scores(document: Any) -> None:
    """Gives new rows of data their probability and prediction. Every row has the same formulas."""
    if not document.NamedRanges.hasByName(LAYOUT):
        return
    sheet = document.Sheets[0]
    try:
        last = read_extents(lambda name: resolve(document, sheet, name).DataArray).last_row - 1
        scores = resolve(document, sheet, SCORES)
    except (SelectionError, LookupError):
        return  # they were deleted
    for index in range(scores.Columns.Count if last > 0 else 0):
        column = scores.getCellRangeByPosition(index, 1, index, last)
        gaps = column.queryEmptyCells()
        if gaps.Count and (filled := column.queryContentCells(FORMULAS)).Count:
            formula = filled[0].getCellByPosition(0, 0).Formula
            with unrecorded(document):  # a formula of the user's own is no mere name
                for gap in gaps if document.NamedRanges.hasByName(formula[1:]) else ():
                    gap.FormulaArray = ((formula,),) * gap.Rows.Count
