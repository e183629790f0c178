"""A built workbook finds a Python that is installed elsewhere, or says quickly why it cannot."""

import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path

import pytest

from tests.support.cells import BASE, X, Y, close, coefficients
from xl_logreg.cli import main
from xl_logreg.excel import setting

FIT = 'Result = LOGREG_FIT(Range("A1:A8"), Range("B1:B8"))'
STAND_IN = """
import atexit, pathlib, sys
sys.path.append({root!r})
import openpyxl, pytest
from tests.support.excel import sheets, windows
book = openpyxl.load_workbook({root!r} + "/tests/fixtures/workbook_v1.xlsx", data_only=True)
excel = sheets.Excel(book)
windows.connect(excel, pytest.MonkeyPatch())
atexit.register(lambda: pathlib.Path({picture!r}).write_bytes(
    excel.pictures_on(excel.book.active)[0].content))
"""


@pytest.fixture(autouse=True)
def profile(tmp_path, monkeypatch):
    (profile := tmp_path / "Zoë 王 a=b $(c)").mkdir()
    monkeypatch.setenv("USERPROFILE", str(profile))
    monkeypatch.setenv("APPDATA", str(profile / "AppData"))


def environment(folder, has_packages=True):
    venv.create(folder, system_site_packages=has_packages)
    for bits in (32, 64):
        shutil.copy(setting._xlwings_dll(bits), folder)
    return folder / "Scripts" / "python.exe"


def install(python):
    command = [python, "-P", "-m", "xl_logreg", "install", "excel"]
    subprocess.run(command, check=True, capture_output=True)


def record(python, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(python))
    setting.write()


def quick_failure(excel):
    """The cell's message, which the button must give too."""
    start = time.perf_counter()
    text = excel.run("Result = LOGREG_SIGMOID(0)")[1]
    print(f"{time.perf_counter() - start:.2f} s: {text}")
    # Three seconds on an idle machine. What this guards against took two minutes.
    assert time.perf_counter() - start < 15
    assert text.endswith("in a terminal, then press Ctrl+Alt+F9.")
    return text


def test_it_computes_again_once_python_has_moved_and_install_was_rerun(open_workbook, tmp_path):
    def fit():
        excel = open_workbook().fill(zip(X, Y, strict=True))
        block, server = excel.run(FIT), excel.machine.reply
        assert coefficients(block) == close(BASE)
        prefix = server.invoke("Var", server.invoke("Eval", "__import__('sys').prefix"))
        excel.machine.close()
        return Path(prefix)

    assert "not set up on this computer. Run xl-logreg install" in quick_failure(open_workbook())
    first, second = tmp_path / "café & a=b (1) 5% !x!", tmp_path / "模型 env"
    install(environment(first))
    assert fit().samefile(first)
    first.rename(second)
    assert f"Python is no longer at {first}"[-40:] in quick_failure(open_workbook())
    install(second / "Scripts" / "python.exe")
    assert fit().samefile(second)


def test_the_button_draws_on_the_excel_that_started_it(open_workbook, tmp_path, monkeypatch):
    """The real command and a new Python, in which the stand-in for Excel is set up first."""
    record(environment(tmp_path / "café env"), monkeypatch)
    (tmp_path / "café env/Lib/site-packages/sitecustomize.py").write_text(
        STAND_IN.format(root=str(Path(__file__).parents[2]), picture=str(tmp_path / "drawn.png")),
        "utf-8",
    )
    (excel := open_workbook()).run("LogRegDrawChart")
    assert excel.app.dialogs == []
    assert (tmp_path / "drawn.png").read_bytes().startswith(b"\x89PNG")


def test_a_missing_module(open_workbook, tmp_path, monkeypatch):
    record(environment(tmp_path / "bare", has_packages=False), monkeypatch)
    cause = "(ModuleNotFoundError: No module named 'xl_logreg')"
    excel = open_workbook()
    assert cause in quick_failure(excel)
    excel.run("LogRegDrawChart")
    assert cause in excel.app.dialogs[0][1]


@pytest.mark.parametrize("name", ["scipy", "win32api"])
def test_a_missing_dependency(open_workbook, tmp_path, monkeypatch, name):
    record(environment(tmp_path / "env"), monkeypatch)
    hiding = f"import sys; sys.modules[{name!r}] = None"
    (tmp_path / "env/Lib/site-packages/sitecustomize.py").write_text(hiding)
    assert f"No module named {name!r}" in quick_failure(open_workbook())


def test_an_environment_whose_python_was_removed(open_workbook, tmp_path, monkeypatch):
    record(environment(tmp_path / "orphan"), monkeypatch)
    (tmp_path / "orphan" / "pyvenv.cfg").write_text("home = C:\\Gone\n")
    assert "C:\\Gone" in quick_failure(open_workbook())


def test_a_missing_dll(open_workbook):
    setting.write()
    (setting.folder() / "xl_logreg64.dll").unlink()
    assert "xl_logreg64.dll is missing" in quick_failure(open_workbook())


def test_doctor_names_a_path_that_excel_cannot_start(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "executable", str(environment(tmp_path / "a$(b)")))
    assert main(["install", "excel"]) == main(["doctor", "excel"]) == 1
    said = capsys.readouterr()
    assert "that path holds $(" in said.out and "that path holds $(" in said.err


def test_install_and_doctor():
    steps = ("doctor", "install", "doctor", "uninstall")
    assert [main([command, "excel"]) for command in steps] == [1, 0, 0, 0]
