"""The VBA modules: ours by hand, the wrappers from the catalogue, and xlwings' own, adjusted."""

import re
from importlib.util import find_spec
from pathlib import Path

from xl_logreg.resources import VBA_SOURCES
from xl_logreg.sheet.catalogue import CATEGORY, FUNCTIONS, Function

PROJECT = "xl_logreg"
_BOOK = """    Dim book As String
    book = "'" & Replace(ThisWorkbook.Name, "'", "''") & "'!"
"""
_PROCEDURE = re.compile(
    r"^(?:Public |Private )?(Function|Sub) (?!CleanUp)\w+\((?:.*_\n)*.*$", re.MULTILINE
)


def xlwings_folder() -> Path:
    spec = find_spec("xlwings")  # importing it takes a second, and pyplot with it
    assert spec and spec.origin
    return Path(spec.origin).parent


def own_modules() -> dict[str, str]:
    written = {path.stem: path.read_text("ascii") for path in sorted(VBA_SOURCES.glob("*.bas"))}
    return written | {"LogRegFunctions": _functions()}


def workbook_module() -> str:
    return (VBA_SOURCES / "ThisWorkbook.cls").read_text("ascii")


def xlwings_module() -> str:
    """The variant that reads its settings from the file it is in, never the active workbook."""
    source = (xlwings_folder() / "xlwings.bas").read_text("cp1252")
    for old, new in (
        # Our own name keeps us out of the user's xlwings settings.
        ('PROJECT_NAME As String = "xlwings"', f'PROJECT_NAME As String = "{PROJECT}"'),
        # Excel's current folder may be a stranger's. Nothing is to be imported or run from it.
        (" -B -c ", " -B -P -c "),
        ('"cmd.exe ', 'Environ("ComSpec") & " '),
        # The DLL gives each command line one COM identity, which a dead server can keep.
        ('import sys, os;" & ', 'import sys, os;" & LogRegAttempt & ";" & '),
        ("'Version: ", "Option Private Module\n'Version: "),
    ):
        assert old in source, old
        source = source.replace(old, new)
    source = re.sub(r"^Function sql\(.*?^End Function", "", source, flags=re.MULTILINE | re.DOTALL)
    return _PROCEDURE.sub(r"\g<0>\n    If Not LogRegIsCalling() Then Exit \1", source)


def settings(interpreter: str) -> dict[str, str]:
    """Every setting that can affect what runs, so that no file nearby is ever asked for one."""
    unset = ("CONDA PATH", "CONDA ENV", "LICENSE_KEY")
    folders = [
        f"{cloud}_{system}"
        for cloud in ("ONEDRIVE_CONSUMER", "ONEDRIVE_COMMERCIAL", "SHAREPOINT")
        for system in ("WIN", "MAC")
    ]
    switches = ("ADD_WORKBOOK_TO_PYTHONPATH", "USE UDF SERVER", "DEBUG UDFS", "SHOW CONSOLE")
    return (
        dict.fromkeys(("INTERPRETER_WIN", "INTERPRETER_MAC"), interpreter)
        # xlwings puts this on sys.path even if it is empty, which would mean the current folder.
        | {"PYTHONPATH": interpreter}
        | dict.fromkeys(switches, "False")
        | {"UDF MODULES": "xl_logreg.udfs", "TEMP DIR": "%TEMP%", "SHOW_ERROR_POPUPS": "True"}
        | dict.fromkeys([*unset, *folders], "")
    )


def _functions() -> str:
    head = (
        'Attribute VB_Name = "LogRegFunctions"\n\' Generated from the catalogue.\nOption Explicit\n'
    )
    descriptions = _BOOK + "".join(map(_description, FUNCTIONS.values()))
    wrappers = map(_wrapper, FUNCTIONS.values())
    return "\n".join(
        [head, *wrappers, f"Public Sub LogRegDescribeFunctions()\n{descriptions}End Sub\n"]
    )


def _wrapper(function: Function) -> str:
    parameters = [f"{name} As Variant" for name in function.arguments]
    # VBA will not pass a ParamArray on, but it will a copy.
    options = "options" if function.options else "Array()"
    if function.options:
        parameters.append("ParamArray options() As Variant")
    required = ", ".join(function.arguments)
    return (
        f"Public Function {function.name}({', '.join(parameters)}) As Variant\n"
        "    Dim rest As Variant\n"
        f"    rest = {options}\n"
        f'    {function.name} = LogRegCall("{function.name}", Array({required}), rest)\n'
        "End Function\n"
    )


def _description(function: Function) -> str:
    arguments = ", _\n            ".join(map(_literal, function.argument_help.values()))
    return (
        f'    Application.MacroOptions Macro:=book & "{function.name}", _\n'
        f"        Category:={_literal(CATEGORY)}, Description:={_literal(function.help)}, _\n"
        f"        ArgumentDescriptions:=Array({arguments})\n"
    )


def _literal(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
