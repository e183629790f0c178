"""Lets LibreOffice start from a shell in which our virtual environment is active.

A distribution's LibreOffice takes its modules from the first `python3` on the PATH. In a virtual
environment it finds no `uno`, and then cannot open any file that needs a Python extension.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_FILE = "xl_logreg_calc.pth"
_QUESTION = "import json, sys, uno; print(json.dumps([uno.__file__, *sys.version_info[:2]]))"


def lend_uno() -> None:
    """Adds the folder of `uno` to the environment's path, for an embedded Python alone."""
    system = shutil.which("python3", path=os.defpath)
    if sys.prefix == sys.base_prefix or not system:
        return
    answer = subprocess.run([system, "-I", "-c", _QUESTION], capture_output=True)
    if answer.returncode:
        return  # this LibreOffice has a Python of its own
    module, major, minor = json.loads(answer.stdout)
    # Under the system's version, which need not be the environment's.
    folder = Path(sys.prefix, "lib", f"python{major}.{minor}", "site-packages")
    line = f"import sys; sys.orig_argv or sys.path.append({str(Path(module).parent)!a})\n"
    with suppress(PermissionError):  # the extension still works when started from the desktop
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _FILE).write_text(line, "ascii")


def withdraw_uno() -> None:
    for path in Path(sys.prefix).glob(f"lib/python*/site-packages/{_FILE}"):
        with suppress(PermissionError):
            path.unlink(missing_ok=True)
