import sys

import pytest

from tests.support.excel import mac
from tests.support.excel.sheets import Excel
from xl_logreg.excel import setting

WINDOWS = pytest.param(
    "windows", marks=pytest.mark.skipif(sys.platform != "win32", reason="runs under Wine")
)


@pytest.fixture(params=["mac", "mac that drops errors", WINDOWS])
def running(request, monkeypatch, tmp_path):
    """Opens an openpyxl workbook in a stand-in for Excel. All of xlwings above it is real."""

    def start(*arguments, **state):
        excel = Excel(*arguments, **state)
        if request.param == "windows":
            from tests.support.excel import windows

            windows.connect(excel, monkeypatch)
            # As version 0.1.0's workbooks pass them. Ours now pass the last alone.
            flags = ["--wb=a=b.xlsm", "--from_xl=1", "--app=C:\\Excel", f"--hwnd={windows.HWND}"]
            monkeypatch.setattr(sys, "argv", ["-c", *flags])
        else:
            monkeypatch.setattr(setting, "system", lambda: "darwin")
            mac.connect(excel, monkeypatch, tmp_path, "drops" in request.param)
        return excel

    return start
