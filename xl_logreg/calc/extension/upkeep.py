"""What follows each edit or recalculation: results are resized, and the bar is put right."""

from typing import Any

import unohelper
from com.sun.star.util import XModifyListener

from .document import later
from .notice import Notice, shows_failure
from .selection import LAYOUT
from .spills import Spills, fill_scores


class Upkeep(unohelper.Base, XModifyListener):  # type: ignore[misc]
    def __init__(self, document: Any) -> None:
        self._document, self._identity = document, document.RuntimeUID
        self.notice, self._spills = Notice(document), Spills(document)
        self._failures: dict[str, str] = {}  # the latest message of each function
        self._is_due = self._is_listening = self._has_predicted_text = False

    def record(self, function: str, rows: Any) -> None:
        """Each result, as it goes to Calc."""
        first, *rest = rows[0]
        if first != first and len(rows) == len(rest) == 1 and isinstance(rest[0], str):
            self._failures[function] = rest[0]
        elif function == "LOGREG_PREDICT" and not self._has_predicted_text:
            labels = (label for label, *_ in rows[len(rows) > 1 :])  # below any header
            self._has_predicted_text = any(isinstance(label, str) and label for label in labels)
            # A live workbook hands its predictions on as Calc's own text.
            if self._has_predicted_text and not self._document.NamedRanges.hasByName(LAYOUT):
                later(self.notice.warn_of_text)
        self._spills.record(function, rows)
        self.modified(None)

    def modified(self, event: Any) -> None:
        if not self._is_due:
            self._is_due = True
            later(self._run)

    def disposing(self, event: Any) -> None:
        _all.pop(self._identity, None)

    def _run(self) -> None:
        try:
            if self._identity not in _all:
                return
            if not self._is_listening:  # a repair, such as clearing a cell, may call no function
                self._is_listening = True
                self._document.addModifyListener(self)
            blocked = self._spills.resize()
            fill_scores(self._document)
            self._show(blocked)
        finally:
            self._is_due = False

    def _show(self, blocked: str | None) -> None:
        """The oldest failure that is still there, as later ones often follow from it."""
        for function in list(self._failures):  # looking may calculate, and so add to them
            if not shows_failure(self._document, function):
                del self._failures[function]
        if blocked:
            self.notice.show("No room", blocked)
        elif self._failures:
            self.notice.show(*next(iter(self._failures.items())))
        else:
            self.notice.clear()


_all: dict[str, Upkeep] = {}


def upkeep_of(document: Any) -> Upkeep:
    if (identity := document.RuntimeUID) not in _all:
        _all[identity] = Upkeep(document)
    return _all[identity]
