"""Puts the add-in where Excel loads it at start, takes it away again, and checks each step."""

import os
import shutil
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from xl_logreg.books.saving import save
from xl_logreg.errors import LogRegError
from xl_logreg.excel.package import addin
from xl_logreg.excel.vba import xlwings_folder
from xl_logreg.sheet.checks import Check, python_check

NAME = "Excel"
_MAC_STARTUP = (
    "Library/Group Containers/UBF8T346G9.Office/User Content.localized/Startup.localized/Excel"
)
_MAC_SCRIPTS = "Library/Application Scripts/com.microsoft.Excel"


def _system() -> str:
    return sys.platform


def is_present() -> bool:
    if _system() == "darwin":
        return Path("/Applications/Microsoft Excel.app").exists()
    return _system() == "win32" and _addin_path().parent.parent.is_dir()


def _addin_path() -> Path:
    if _system() == "darwin":
        return Path.home() / _MAC_STARTUP / "xl_logreg.xlam"
    if _system() == "win32":
        return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", "xl_logreg.xlam")
    raise LogRegError("Excel runs on Windows and macOS only. Here, use: xl-logreg install calc")


def _script_path() -> Path:
    """xlwings' AppleScript for RunPython. The user's own xlwings may have put it there."""
    return Path.home() / _MAC_SCRIPTS / f"xlwings-{version('xlwings')}.applescript"


def _script_receipt() -> Path:
    return _script_path().with_name(f"{_script_path().name}.from-xl_logreg")


def install() -> str:
    path = _addin_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        save(path, addin(sys.executable), replace=True)
    except PermissionError:
        raise LogRegError(f"{path} is in use. Close Excel, and run this again.") from None
    if _system() == "darwin" and not (script := _script_path()).exists():
        script.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(xlwings_folder() / script.name, script)
        _script_receipt().touch()
    return f"Installed {path}. Restart Excel to get the LogReg tab."


def uninstall() -> str:
    ours = [_addin_path()]
    if _system() == "darwin" and _script_receipt().exists():
        ours += [_script_path(), _script_receipt()]
    found = [path for path in ours if path.exists()]
    for path in found:
        path.unlink()
    return f"Removed {found[0]}." if found else "The Excel add-in was not installed."


def checks() -> Iterator[Check]:
    path, again = _addin_path(), "Run: xl-logreg install excel"
    yield Check("Excel is installed", is_present(), "Install Excel and start it once.")
    yield Check(f"The add-in is at {path}", path.exists(), again)
    if path.exists():
        is_current = path.read_bytes() == addin(sys.executable)
        yield Check("The add-in was built by this version, for this Python", is_current, again)
    if _system() == "darwin":
        yield Check("xlwings' AppleScript is installed", _script_path().exists(), again)
        yield Check(
            "Python's path has no space, which xlwings cannot run on a Mac",
            " " not in sys.executable,
            "Make the environment in a folder without spaces.",
        )
    else:
        name, folder = f"xlwings64-{version('xlwings')}.dll", Path(sys.executable).parent
        yield Check(
            f"{name} is beside Python",
            (folder / name).exists() or (folder.parent / name).exists(),
            "Install xl_logreg in a virtual environment, not with pip's --user.",
        )
    yield python_check("xl_logreg.udfs, xl_logreg.macros")
