"""Shows a failure's message in a bar above the sheet: a single cell has room only for the error."""

from typing import Any

from com.sun.star.sheet.FormulaResult import ERROR

from .error_values import VALUE_ERROR

_BAR, _TEXT_BAR, _WARNING = "xl_logreg", "xl_logreg_text", 2
_ABOUT_TEXT = (
    'Calc cannot compare text from an add-in: =K2="Yes" is FALSE and COUNTIF counts 0. '
    'Write K2&""="Yes", or count with SUMPRODUCT(K2:K9&""="Yes").'
)


class Notice:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._shown: tuple[str, str] | None = None  # what failed, and its message

    def show(self, source: str, message: str) -> None:
        if (source, message) != self._shown and (view := self._document.CurrentController):
            self.clear()
            view.appendInfobar(_BAR, source, message, _WARNING, (), True)
            self._shown = source, message

    def warn_of_text(self) -> None:
        """Calc compares pooled texts by address, and does not pool those in an add-in's array."""
        view = self._document.CurrentController
        if view and not view.hasInfobar(_TEXT_BAR):
            view.appendInfobar(_TEXT_BAR, "LOGREG_PREDICT", _ABOUT_TEXT, _WARNING, (), True)

    def clear(self) -> None:
        view, self._shown = self._document.CurrentController, None
        if view and view.hasInfobar(_BAR):
            view.removeInfobar(_BAR)


def shows_failure(document: Any, function: str) -> bool:
    """Whether a cell that calls the function has the error that we return."""
    return any(
        function in formula and cells.getCellByPosition(j, i).getError() == VALUE_ERROR
        for sheet in document.Sheets
        for cells in sheet.queryFormulaCells(ERROR)
        for i, row in enumerate(cells.FormulaArray)
        for j, formula in enumerate(row)
    )
