"""Adds and removes the extension with LibreOffice's unopkg, and checks each step."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from xl_logreg.calc.package import IDENTIFIER, extension, stamp
from xl_logreg.errors import LogRegError
from xl_logreg.sheet.checks import Check, python_check

NAME = "LibreOffice Calc"
OLDEST = (25, 2)
_USUAL_FOLDERS = (
    "/Applications/LibreOffice.app/Contents/MacOS",
    r"C:\Program Files\LibreOffice\program",
)
_TOO_OLD = (
    "Before 25.2, LibreOffice saves these formulas under names that Excel cannot read. Upgrade it."
)
_NEEDS_PYTHON = "Close LibreOffice and try again. On Linux it needs its Python support: python3-uno, or libreoffice-pyuno."


def _program(name: str) -> str | None:
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *_USUAL_FOLDERS]))


def is_present() -> bool:
    return _program("soffice") is not None


def _run(name: str, *arguments: str) -> "subprocess.CompletedProcess[str]":
    if (program := _program(name)) is None:
        raise LogRegError(
            f"LibreOffice's {name} was not found. Install LibreOffice, or put it on the PATH."
        )
    # LibreOffice finds its own Python through the PATH, where ours must not come first.
    folders = [
        folder
        for folder in os.get_exec_path()
        if Path(folder) != Path(sys.executable).parent or sys.prefix == sys.base_prefix
    ]
    return subprocess.run(
        [program, *arguments],
        env=os.environ | {"PATH": os.pathsep.join(folders)},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=300,
    )


def _unopkg(command: str, *arguments: str) -> "subprocess.CompletedProcess[str]":
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # unopkg refuses root a private copy
    return _run("unopkg", command, *["--shared"] * is_root, *arguments)


def _version() -> tuple[int, ...]:
    found = re.search(r"(\d+)\.(\d+)", _run("soffice", "--version").stdout)
    return tuple(map(int, found.groups())) if found else (0, 0)


def install() -> str:
    if (found := _version()) < OLDEST:
        raise LogRegError(f"This is LibreOffice {found[0]}.{found[1]}. {_TOO_OLD}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "xl_logreg.oxt")
        path.write_bytes(extension(sys.executable))
        result = _unopkg("add", "--force", str(path))
    if result.returncode:
        raise LogRegError(
            f"unopkg could not add the extension. {_NEEDS_PYTHON}\n{result.stderr.strip()}"
        )
    return "Installed the Calc extension. Restart LibreOffice to get the LogReg menu."


def uninstall() -> str:
    if _unopkg("list", IDENTIFIER).returncode:
        return "The Calc extension was not installed."
    if (result := _unopkg("remove", IDENTIFIER)).returncode:
        raise LogRegError(f"Close LibreOffice and try again. {result.stderr.strip()}")
    return "Removed the Calc extension."


def checks() -> Iterator[Check]:
    yield Check("LibreOffice is installed", is_present(), "Install LibreOffice 25.2 or later.")
    if is_present():
        yield Check("It is version 25.2 or later", _version() >= OLDEST, _TOO_OLD)
        listing = (
            _unopkg("list", IDENTIFIER).stdout
            + _run("unopkg", "list", "--shared", IDENTIFIER).stdout
        )
        again = "Run: xl-logreg install calc"
        yield Check(
            "The extension is enabled",
            set(re.findall(r"is registered: (\w+)", listing)) == {"yes"},
            again,
        )
        yield Check(
            "It was built by this version, for this Python", stamp(sys.executable) in listing, again
        )
    yield python_check("xl_logreg.calc.worker")
