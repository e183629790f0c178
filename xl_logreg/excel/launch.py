"""What a workbook's command line runs. Excel is frozen meanwhile, so it must fail or start soon."""

import sys
from importlib import import_module
from importlib.util import find_spec

_PACKAGES = ["numpy", "scipy", "pandas", "matplotlib", "xlwings"]
_PLATFORM_PACKAGES = {"win32": ["win32api"], "darwin": ["appscript"]}


def serve(identity: str) -> None:
    """Answers formulas until Excel ends."""
    _find_packages()
    # xlwings would import pyplot, which no formula uses and which takes a third of the time.
    sys.modules["matplotlib"] = None  # type: ignore[assignment]
    xlwings = import_module("xlwings")
    del sys.modules["matplotlib"]
    import_module("xl_logreg.udfs")  # now, while a failure still reaches the log
    xlwings.serve(identity)


def press(button: str) -> None:
    _find_packages()
    getattr(import_module("xl_logreg.macros"), button)()


def _find_packages() -> None:
    """Importing them would take seconds to reach the missing one, and xlwings hides its own."""
    for name in _PACKAGES + _PLATFORM_PACKAGES.get(sys.platform, []):
        if find_spec(name) is None:
            raise ModuleNotFoundError(f"No module named {name!r}")
