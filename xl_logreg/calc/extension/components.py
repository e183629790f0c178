"""What Calc instantiates: the functions, and the job behind the menu and the button."""

import json
from pathlib import Path
from typing import Any

import uno
import unohelper
from com.sun.star.lang import Locale, XServiceName
from com.sun.star.sheet import LocalizedName, XAddIn, XCompatibilityNames
from com.sun.star.task import XJob, XJobExecutor

from .blanks import restore_blanks
from .button import Buttons
from .client import Worker, WorkerError
from .document import CalcHost, resize_models, service
from .errors import VALUE_ERROR, as_error
from .notice import later, show_notice
from .selection import SelectionError, gather

SETUP = json.loads(Path(__file__).with_name("setup.json").read_text("ascii"))
FUNCTIONS, MODULE = SETUP["functions"], SETUP["module"]
_FUNCTIONS, _ACTIONS = f"{MODULE}.Functions", f"{MODULE}.Actions"
WORKER = Worker(SETUP["command"])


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
        first, *rest = rows[0]
        failed = first != first and len(rows) == len(rest) == 1 and isinstance(rest[0], str)
        show_notice(document, name, rest[0] if failed else None)
        if name == "LOGREG_FIT":
            later(resize_models, document)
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

    def trigger(self, identity: str) -> None:
        """From a button, which names its document."""
        for document in self._desktop.Components:
            if getattr(document, "RuntimeUID", None) == identity:
                self._run("chart", document)

    def _run(self, action: str, document: Any) -> None:
        show_notice(document, action, None)
        try:
            host = CalcHost(document)
            path = uno.fileUrlToSystemPath(document.URL) if document.URL.startswith("file:") else ""
            result = WORKER.ask(action, None if action == "help" else tuple(gather(host)), path)
            if action == "chart":
                host.show_picture(result)
            else:
                self._desktop.loadComponentFromURL(result, "_blank", 0, ())
        except (SelectionError, WorkerError) as error:
            show_notice(document, action, str(error))


g_ImplementationHelper = unohelper.ImplementationHelper()
_register = g_ImplementationHelper.addImplementation
_register(_create_functions, _FUNCTIONS, (_FUNCTIONS, "com.sun.star.sheet.AddIn"))
_register(Actions, _ACTIONS, (_ACTIONS, "com.sun.star.task.Job"))
