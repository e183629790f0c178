"""Shows a failure's message in a bar above the sheet: a single cell has room only for the error."""

from collections.abc import Callable
from typing import Any

import unohelper
from com.sun.star.awt import XCallback

from .document import service

_BAR, _WARNING = "xl_logreg", 2
_shown: dict[str, tuple[str, str]] = {}  # by document: what failed, and its message


def show_notice(document: Any, source: str, message: str | None) -> None:
    """Without a message, takes down the notice that this source put up."""
    shown_source, shown_message = _shown.get(identity := document.RuntimeUID, ("", ""))
    if (message and message != shown_message) or (not message and source == shown_source):
        _shown[identity] = (source, message) if message else ("", "")
        later(_update, document)


def _update(document: Any) -> None:
    view, (source, message) = document.CurrentController, _shown[document.RuntimeUID]
    if view and view.hasInfobar(_BAR):
        view.removeInfobar(_BAR)
    if view and message:
        view.appendInfobar(_BAR, source, message, _WARNING, (), True)


def later(action: Callable[[Any], None], document: Any) -> None:
    """Nothing may change in the middle of a recalculation."""
    callback = type("Callback", (unohelper.Base, XCallback), {"notify": staticmethod(action)})
    service("awt.AsyncCallback").addCallback(callback(), document)
