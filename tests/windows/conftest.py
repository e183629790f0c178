import os
import sys
from pathlib import Path

import pytest

from tests.support.excel.vba import Excel, modules_in

collect_ignore_glob = [] if sys.platform == "win32" else ["test_com.py", "test_starting.py"]


@pytest.fixture(scope="session")
def open_workbook(request):
    """Opens a built workbook's own VBA in a new Excel. Under Wine, it was built on Linux."""
    from tests.support.excel.com import Machine

    path = os.environ.get("XL_LOGREG_WORKBOOK") or request.getfixturevalue("sample_workbook")
    modules, machines = modules_in(Path(path)), []

    def start(*edits):
        machines.append(Machine())
        return Excel(*edits, machine=machines[-1], modules=modules)

    yield start
    for machine in machines:
        machine.close()


def pytest_collection_modifyitems(items):
    """The run under Wine is the longest test, so a parallel run must not start it last."""
    items.sort(key=lambda item: item.path.name != "test_wine.py")
