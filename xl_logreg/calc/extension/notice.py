"""Shows a failure's message in a bar above the sheet, as a single cell has room only for the error."""

from collections.abc import Callable
from typing import Any

import unohelper
from com.sun.star.awt import XCallback

_BAR, _WARNING = "xl_logreg", 2
_shown: dict[str, tuple[str, str]] = {}  # by document: what failed, and its message


def show_notice(context: Any, document: Any, source: str, message: str | None) -> None:
    """Without a message, takes down the notice that this source put up."""
    if not (message or _shown):
        return
    shown = _shown.get(identity := document.RuntimeUID)
    if message and not (shown and shown[1] == message and source.isupper()):
        _shown[identity] = source, message
    elif not message and shown and shown[0] == source:
        del _shown[identity]
    else:
        return
    later(context, _update, document)


def _update(document: Any) -> None:
    view = document.CurrentController
    if view and view.hasInfobar(_BAR):
        view.removeInfobar(_BAR)
    if view and (shown := _shown.get(document.RuntimeUID)):
        view.appendInfobar(_BAR, *shown, _WARNING, (), True)


def later(context: Any, action: Callable[[Any], None], document: Any) -> None:
    """Nothing may change in the middle of a recalculation."""
    callback = type("Callback", (unohelper.Base, XCallback), {"notify": staticmethod(action)})
    queue = context.ServiceManager.createInstance("com.sun.star.awt.AsyncCallback")
    queue.addCallback(callback(), document)
