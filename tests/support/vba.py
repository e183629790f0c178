"""Runs our VBA in pyOpenVBA's interpreter, with stand-ins for xlwings' two entry points."""

import re

from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter._objects import VBAObject, method
from pyopenvba.interpreter._values import EMPTY, VBAArray, VBAErrorValue, error

from xl_logreg import udfs
from xl_logreg.excel import vba

STAND_IN = """
Public Factory As Object
Public Sub UseFactory(ByVal given As Object)
    Set Factory = given
End Sub
Public Function XLPy()
    Set XLPy = Factory.Start()
End Function
Public Sub KillPy()
    Factory.Finish
End Sub
Public Function RunPython(command As String)
    Factory.Shell command
End Function
"""


def from_vba(value):
    """As COM delivers it."""
    if isinstance(value, VBAArray):
        ranges = [range(low, high + 1) for low, high in value.bounds]
        if len(ranges) == 1:
            return tuple(from_vba(value.get([i])) for i in ranges[0])
        return tuple(tuple(from_vba(value.get([i, j])) for j in ranges[1]) for i in ranges[0])
    if isinstance(value, VBAErrorValue):
        return -2146828288 + value.number
    assert not isinstance(value, VBAObject), "a Range reached Python"
    return None if value is EMPTY else value


def to_vba(rows):
    """As xlwings' CallUDF returns it: one cell bare, and one row flat."""
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    flat = len(rows) == 1
    array = VBAArray([(0, len(rows) - 1), (0, len(rows[0]) - 1)][flat:])
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            array.set([i, j][flat:], cell)
    return array


class Server(VBAObject):
    def __init__(self, calls, alive):
        self.calls, self.alive = calls, alive

    @method
    def CallUDF(self, script, name, arguments):
        if not self.alive:
            raise error(462, "The remote server machine does not exist or is unavailable")
        assert script == udfs.__name__
        self.calls.append(from_vba(arguments))
        return to_vba(getattr(udfs, name)(*self.calls[-1]))


class Excel(VBAObject):
    def __init__(self, *edits):
        """`edits` are pairs of old and new text for our modules."""
        self.calls, self.servers, self.commands, self.starts = [], [], [], 0
        self.failure, self.can_import = None, True
        self.app = ExcelApplication()
        self.app.add_workbook()
        for name, source in vba.own_modules().items():
            for edit in edits:
                source = source.replace(*edit)
            self.app.add_module(source, name=name)
        self.app.add_module(STAND_IN, name="xlwings")
        self.app.run("UseFactory", self)
        self._snippets = 0

    @method
    def Start(self):
        self.starts += 1
        if self.failure:
            raise error(1000, self.failure)
        self.servers.append(Server(self.calls, self.can_import))
        return self.servers[-1]

    @method
    def Finish(self):
        self.servers[-1].alive = False

    @method
    def Shell(self, command):
        if self.failure:
            raise error(1000, self.failure)
        self.commands.append(command)

    def run(self, body):
        """Runs lines of VBA and returns what they assign to Result."""
        self._snippets += 1
        name = f"Snippet{self._snippets}"
        self.app.add_module(
            f"Function {name}()\n{body.replace('Result', name)}\nEnd Function", name=f"M{name}"
        )
        return from_vba(self.app.interpreter.run(name))


def server_command(interpreter, system_shell, attempt=0):
    """What the add-in's own copy of xlwings' XLPyCommand would start."""
    function = re.search(
        r"^Function XLPyCommand.*?^End Function", vba.xlwings_module(), re.M | re.S
    )[0]
    cases = "".join(
        f'Case "{key}": GetConfig = "{value}"\n' for key, value in vba.settings(interpreter).items()
    )
    app = ExcelApplication()
    app.add_workbook()
    app.add_module(
        '#Const App = "Microsoft Excel"\n'
        + function.replace('Environ("ComSpec")', f'"{system_shell}"').replace(
            "LogRegAttempt", str(attempt)
        )
        + "\nFunction LogRegIsCalling()\nLogRegIsCalling = True\nEnd Function"
        + "\nFunction GetConfig(key, Optional default)\nSelect Case key\n"
        + cases.replace('"False"', "False")  # the interpreter will not coerce the text
        + "Case Else: Err.Raise 5, , key\nEnd Select\nEnd Function",
        name="xlwings",
    )
    return app.run("XLPyCommand")
