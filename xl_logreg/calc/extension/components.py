"""What Calc instantiates: the functions, and the job behind the menu and the button."""

import json
from pathlib import Path
from typing import Any

import uno
import unohelper
from com.sun.star.lang import XServiceName
from com.sun.star.sheet import XAddIn, XCompatibilityNames
from com.sun.star.task import XJob, XJobExecutor

from .blanks import restore_blanks
from .button import Buttons
from .client import Worker, WorkerError
from .document import CalcHost, resize_models
from .errors import VALUE_ERROR, as_error
from .notice import later, show_notice
from .selection import SelectionError, gather

SETUP = json.loads(Path(__file__).with_name("setup.json").read_text("ascii"))
FUNCTIONS, MODULE = SETUP["functions"], SETUP["module"]
WORKER = Worker(SETUP["command"])


class Functions(unohelper.Base, XAddIn, XServiceName, XCompatibilityNames):  # type: ignore[misc]
    """Calc counts the document, which it passes first, among a function's arguments."""

    def __init__(self, context: Any) -> None:
        self.context = context
        self._locale = uno.createUnoStruct("com.sun.star.lang.Locale", "en", "US", "")

    def getServiceName(self) -> str:
        return f"{MODULE}.Functions"

    def setLocale(self, locale: Any) -> None:
        pass

    def getLocale(self) -> Any:
        return self._locale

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
        return (uno.createUnoStruct("com.sun.star.sheet.LocalizedName", self._locale, name),)


def _method(name: str) -> Any:
    has_options = "options" in FUNCTIONS[name]["arguments"]

    def function(self: Functions, document: Any, *arguments: Any) -> Any:
        values = [*arguments[:-1], *arguments[-1]] if has_options else list(arguments)
        try:
            given = restore_blanks(document, name, values, len(arguments) - has_options)
            rows = WORKER.ask(name, *given)
        except WorkerError as error:
            rows = [[as_error(VALUE_ERROR), str(error)]]
        first = rows[0]
        failed = (
            len(rows) == 1 and len(first) == 2 and first[0] != first[0] and type(first[1]) is str
        )
        show_notice(self.context, document, name, first[1] if failed else None)
        if name == "LOGREG_FIT":
            later(self.context, resize_models, document)
        return rows

    return function


def _create_functions(context: Any) -> Any:
    """Our interface is not known yet when unopkg first loads this file."""
    bases = Functions, uno.getClass(f"{MODULE}.XFunctions")
    return type("AllFunctions", bases, {name: _method(name) for name in FUNCTIONS})(context)


class Actions(unohelper.Base, XJob, XJobExecutor):  # type: ignore[misc]
    def __init__(self, context: Any) -> None:
        self._context = context
        self._desktop = context.getValueByName("/singletons/com.sun.star.frame.theDesktop")

    def execute(self, arguments: Any) -> None:
        """From a menu item, which knows its frame, or when a document has loaded."""
        given = {item.Name: item.Value for group in arguments for item in group.Value}
        if given["action"] != "load":
            self._run(given["action"], given["Frame"].Controller.Model)
        elif hasattr(document := given.get("Model"), "Sheets"):
            Buttons(document, f"service:{MODULE}.Actions?{document.RuntimeUID}")  # type: ignore[union-attr]

    def trigger(self, identity: str) -> None:
        """From a button, which names its document."""
        for document in self._desktop.Components:
            if getattr(document, "RuntimeUID", None) == identity:
                self._run("chart", document)

    def _run(self, action: str, document: Any) -> None:
        try:
            host = CalcHost(document)
            path = uno.fileUrlToSystemPath(document.URL) if document.URL.startswith("file:") else ""
            result = WORKER.ask(action, None if action == "help" else tuple(gather(host)), path)
            show_notice(self._context, document, action, None)
            if action == "chart":
                host.show_picture(self._context, result)
            else:
                self._desktop.loadComponentFromURL(result, "_blank", 0, ())
        except (SelectionError, WorkerError) as error:
            show_notice(self._context, document, action, str(error))


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(
    _create_functions, f"{MODULE}.Functions", ("com.sun.star.sheet.AddIn", f"{MODULE}.Functions")
)
g_ImplementationHelper.addImplementation(
    Actions, f"{MODULE}.Actions", ("com.sun.star.task.Job", f"{MODULE}.Actions")
)
