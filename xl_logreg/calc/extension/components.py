"""What Calc instantiates: the functions, and the job behind the menu and the button."""

import json
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import uno
import unohelper
from com.sun.star.awt.PosSize import SIZE
from com.sun.star.beans import PropertyValue
from com.sun.star.document.MacroExecMode import NEVER_EXECUTE
from com.sun.star.lang import Locale, XServiceName
from com.sun.star.sheet import LocalizedName, XAddIn, XCompatibilityNames
from com.sun.star.task import XJob, XJobExecutor

from .blanks import restore_blanks
from .button import Buttons
from .client import Worker, WorkerError
from .document import CalcHost, later, service
from .error_values import VALUE_ERROR, as_error
from .selection import Gathered, SelectionError, gather, redraw
from .upkeep import upkeep_of

SETUP = json.loads(Path(__file__).with_name("setup.json").read_text("ascii"))
FUNCTIONS, MODULE = SETUP["functions"], SETUP["module"]
_FUNCTIONS, _ACTIONS = f"{MODULE}.Functions", f"{MODULE}.Actions"
# Two, because showing an action's stage repaints the sheet, which may calculate its formulas.
WORKER, ACTOR = Worker(SETUP["command"]), Worker(SETUP["command"])
_acting = Lock()


class Functions(unohelper.Base, XAddIn, XServiceName, XCompatibilityNames):  # type: ignore[misc]
    """Calc counts the document, which it passes first, among a function's arguments."""

    def getServiceName(self) -> str:
        return _FUNCTIONS

    def setLocale(self, locale: Any) -> None:
        """The names and the help are English everywhere."""

    def getDisplayFunctionName(self, name: str) -> str:
        return name if name in FUNCTIONS else ""

    getProgrammaticFuntionName = getDisplayFunctionName  # so spelt in the interface

    def getFunctionDescription(self, name: str) -> Any:
        return FUNCTIONS[name]["help"] if name in FUNCTIONS else ""

    def getDisplayArgumentName(self, name: str, index: int) -> Any:
        return list(FUNCTIONS[name]["arguments"])[index - 1] if name in FUNCTIONS else ""

    def getArgumentDescription(self, name: str, index: int) -> Any:
        return list(FUNCTIONS[name]["arguments"].values())[index - 1] if name in FUNCTIONS else ""

    def getProgrammaticCategoryName(self, name: str) -> str:
        return "Statistical"

    getDisplayCategoryName = getProgrammaticCategoryName

    def getCompatibilityNames(self, name: str) -> Any:
        return (LocalizedName(Locale("en", "US", ""), name),)


def _method(name: str) -> Any:
    has_options = "options" in FUNCTIONS[name]["arguments"]

    def function(self: Functions, document: Any, *arguments: Any) -> Any:
        values = [*arguments[:-1], *arguments[-1]] if has_options else list(arguments)
        try:
            given = restore_blanks(document, name, values, len(arguments) - has_options)
            rows = WORKER.ask(name, *given)
        except WorkerError as error:
            rows = [[as_error(VALUE_ERROR), str(error)]]
        upkeep_of(document).record(name, rows)
        return rows

    return function


def _create_functions(context: Any) -> Any:
    """Our interface is not known yet when unopkg first loads this file."""
    bases = Functions, uno.getClass(f"{MODULE}.XFunctions")
    return type("AllFunctions", bases, {name: _method(name) for name in FUNCTIONS})()


class Actions(unohelper.Base, XJob, XJobExecutor):  # type: ignore[misc]
    def __init__(self, context: Any) -> None:
        self._desktop = service("frame.Desktop")

    def execute(self, arguments: Any) -> None:
        """From a menu item, which knows its frame, or when a document has loaded."""
        given = {item.Name: item.Value for group in arguments for item in group.Value}
        if given["action"] != "load":
            self._run(given["action"], given["Frame"].Controller.Model)
        elif hasattr(document := given["Model"], "Sheets"):
            Buttons(document, f"service:{_ACTIONS}?{document.RuntimeUID}")

    def trigger(self, argument: str) -> None:
        """From a button, which names its document and its action."""
        identity, action = argument.split(":")
        for document in self._desktop.Components:
            if getattr(document, "RuntimeUID", None) == identity:
                self._run(action, document)

    def _run(self, action: str, document: Any) -> None:
        if not _acting.acquire(blocking=False):  # the status bar lets a second click through
            return
        notice, frame = upkeep_of(document).notice, document.CurrentController.Frame
        notice.clear()
        status = frame.createStatusIndicator()
        status.start(SETUP["menu"][action], 0)
        try:
            host = CalcHost(document)
            path = uno.fileUrlToSystemPath(document.URL) if document.URL.startswith("file:") else ""

            def ask(found: Gathered | None) -> Any:
                return ACTOR.ask(action, found and tuple(found), path, on_stage=status.setText)

            if action == "chart":
                redraw(host, ask)
            else:
                self._open(ask(None if action == "help" else gather(host)), frame)
        except (SelectionError, WorkerError) as error:
            # After any upkeep that is due, which would take the bar down again.
            later(partial(notice.show, SETUP["menu"][action], str(error)))
        finally:
            status.end()
            _acting.release()

    def _open(self, url: str, over: Any) -> None:
        """In front, and as large as the window that asked for it."""
        # Our buttons work without the workbook's VBA, so there is no need to ask about macros.
        no_macros = PropertyValue(Name="MacroExecutionMode", Value=NEVER_EXECUTE)
        settings = (no_macros,) if url.endswith(".xlsm") else ()
        opened = self._desktop.loadComponentFromURL(url, "_blank", 0, settings)
        window, old = opened.CurrentController.Frame.ContainerWindow, over.ContainerWindow
        window.setPosSize(0, 0, old.PosSize.Width, old.PosSize.Height, SIZE)
        window.IsMaximized = old.IsMaximized
        later(window.toFront)  # once the menu has closed and given the focus back


g_ImplementationHelper = unohelper.ImplementationHelper()
_register = g_ImplementationHelper.addImplementation
_register(_create_functions, _FUNCTIONS, (_FUNCTIONS, "com.sun.star.sheet.AddIn"))
_register(Actions, _ACTIONS, (_ACTIONS, "com.sun.star.task.Job"))
