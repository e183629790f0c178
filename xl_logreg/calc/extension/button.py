"""Lends a workbook's Excel buttons to this extension, so that they work with macros disabled."""

from typing import Any

import unohelper
from com.sun.star.document import XDocumentEventListener
from com.sun.star.form.FormButtonType import PUSH, URL

from .selection import BUTTON_MACRO, REPORT_MACRO

_ACTIONS = {BUTTON_MACRO: "chart", REPORT_MACRO: "report"}


class Buttons(unohelper.Base, XDocumentEventListener):  # type: ignore[misc]
    """Gives the buttons their macro back for as long as the document is being saved."""

    def __init__(self, document: Any, url: str) -> None:
        self._document, self._url = document, url
        self._found = [
            (form, form.getByIndex(index), form.getScriptEvents(index), action)
            for sheet in document.Sheets
            if sheet.DrawPage.hasForms()
            for form in sheet.DrawPage.Forms
            for index in range(form.Count)
            for macro, action in _ACTIONS.items()
            if any(macro in event.ScriptCode for event in form.getScriptEvents(index))
        ]
        if self._found:
            self._lend(True)
            document.addDocumentEventListener(self)

    def _lend(self, lent: bool) -> None:
        was_modified = self._document.isModified()
        for form, button, events, action in self._found:
            for index in (index for index in range(form.Count) if form.getByIndex(index) == button):
                form.revokeScriptEvents(index)
                if not lent:
                    form.registerScriptEvents(index, events)
                button.FocusOnClick = False  # or the next Enter would press it again
                button.ButtonType = URL if lent else PUSH
                button.TargetURL = f"{self._url}:{action}" if lent else ""
        if self._document.isModified() != was_modified:
            self._document.setModified(was_modified)

    def documentEventOccured(self, event: Any) -> None:
        if event.EventName.startswith(("OnSave", "OnCopyTo")):
            self._lend(event.EventName.endswith(("Done", "Failed")))

    def disposing(self, event: Any) -> None:
        self._found = []
