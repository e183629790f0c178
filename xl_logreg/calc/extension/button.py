"""Lends a workbook's Excel button to this extension, so that it works with macros disabled."""

from typing import Any

import unohelper
from com.sun.star.document import XDocumentEventListener
from com.sun.star.form.FormButtonType import PUSH, URL

from .selection import BUTTON_MACRO


class Buttons(unohelper.Base, XDocumentEventListener):  # type: ignore[misc]
    """Gives the buttons their macro back for as long as the document is being saved."""

    def __init__(self, document: Any, url: str) -> None:
        self._document, self._url = document, url
        self._found = [
            (form, form.getByIndex(index), form.getScriptEvents(index))
            for sheet in document.Sheets
            if sheet.DrawPage.hasForms()
            for form in sheet.DrawPage.Forms
            for index in range(form.Count)
            if any(BUTTON_MACRO in event.ScriptCode for event in form.getScriptEvents(index))
        ]
        if self._found:
            self._lend(True)
            document.addDocumentEventListener(self)

    def _lend(self, lent: bool) -> None:
        was_modified = self._document.isModified()
        for form, button, events in self._found:
            for index in (index for index in range(form.Count) if form.getByIndex(index) == button):
                form.revokeScriptEvents(index)
                if not lent:
                    form.registerScriptEvents(index, events)
                button.FocusOnClick = False  # or the next Enter would press it again
                button.ButtonType, button.TargetURL = (URL, self._url) if lent else (PUSH, "")
        if self._document.isModified() != was_modified:
            self._document.setModified(was_modified)

    def documentEventOccured(self, event: Any) -> None:
        if event.EventName.startswith(("OnSave", "OnCopyTo")):
            self._lend(event.EventName.endswith(("Done", "Failed")))

    def disposing(self, event: Any) -> None:
        self._found = []
