"""Runs Windows Python from the folder that .ci/wine sets up."""

import os
import subprocess
from pathlib import Path

WINE = "/usr/lib/wine/wine64"


def windows_python(folder, *arguments, cwd, timeout=840, **variables):
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("XL_LOGREG_", "PYTEST_", "PYTHON", "COV"))
    }
    environment |= {
        "WINEPREFIX": str(Path(folder, "prefix")),
        "WINEDEBUG": "-all",
        # numpy needs Microsoft's own C runtime.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=d",
        "XL_LOGREG_EXAMPLES": "10",
        "LC_ALL": "C.UTF-8",  # or Wine can make no file whose name is not ASCII
        **variables,
    }
    if reference := os.environ.get("XL_LOGREG_REFERENCE"):
        environment["XL_LOGREG_REFERENCE"] = f"Z:{reference}"
    command = [WINE, Path(folder, "python", "python.exe"), *arguments]
    try:
        return subprocess.run(
            command,
            cwd=cwd,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
    finally:
        subprocess.run(
            [Path(WINE).with_name("wineserver"), "-k"], env=environment, capture_output=True
        )
