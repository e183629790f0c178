"""xlwings' real server, started by the command line that the add-in's VBA builds."""

import io
import os
import sys
from contextlib import chdir
from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pytest
from pyvbaanalysis import analyze_module

if sys.platform != "win32":
    pytest.skip("needs Windows; test_wine.py runs it under Wine", allow_module_level=True)

import pythoncom
from xlwings.udfs import generate_vba_wrapper

from tests.support.cells import BASE, X, Y, close, coefficients, grid, message, simulated
from tests.support.com import Server, as_range
from tests.support.course import check_course
from tests.support.variants import OMITTED, error_cell
from xl_logreg import udfs
from xl_logreg.cli import main
from xl_logreg.sheet.catalogue import CATEGORY, FUNCTIONS

GIVEN = {"x": grid(["Age", *X]), "y": grid(["Ill", *Y]), "z": grid(X), "first_cell": (("A2",),)}
GIVEN["model"] = udfs.LOGREG_FIT(GIVEN["x"], GIVEN["y"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Started in a stranger's folder, as Excel's may be. Importing from there would end it."""
    folder = tmp_path_factory.mktemp("stranger")
    for name in ("xlwings", "numpy", "xl_logreg"):
        (folder / f"{name}.py").write_text("raise SystemExit('imported from the current folder')")
    with chdir(folder):
        yield (server := Server())
        server.close()


def test_the_course_over_com(server, reference):
    check_course(server.call, reference)


@pytest.mark.parametrize("way", ["ours", "stock"])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function(server, name, way):
    values = [GIVEN[argument] for argument in FUNCTIONS[name].arguments]
    expected = getattr(udfs, name)(*values)
    assert expected[0][0] != "#VALUE!"
    result = (
        server.call(name, *values)
        if way == "ours"
        else server.call_stock(name, *map(as_range, values))
    )
    assert result == [pytest.approx(row, abs=1e-12) for row in expected]


def test_one_cell_a_flat_array_and_omitted_arguments(server):
    assert server.call("LOGREG_PROB", [0.0, 1.0], 0.0) == [[0.5]]
    assert server.call("LOGREG_PROB", [0.0, 1.0], None) == [[""]]
    assert server.call("LOGREG_PREDICT", [0.0, 1.0], 0.0, OMITTED, "threshold", OMITTED) == [[1]]


def test_booleans_blanks_and_errors(server):
    y = grid([*map(bool, Y), True, False])
    block = server.call("LOGREG_FIT", grid([*X, None, error_cell(2042)]), y)
    assert coefficients(block) == close(BASE)
    assert server.call("LOGREG_PREDICT", block, grid([8.0, None, error_cell(2042)])) == [
        [True],
        [""],
        ["#N/A"],
    ]
    for code, name in ((2007, "#DIV/0!"), (2029, "#NAME?"), (2045, "#SPILL!"), (2050, "#CALC!")):
        assert f"row 9: the cell holds {name}" in message(
            server.call("LOGREG_FIT", grid([*X, error_cell(code), 1.0]), y)
        )


def test_dates_and_currency_through_a_range(server):
    for x in ([datetime(2024, 1, int(v), tzinfo=UTC) for v in X], [Decimal(int(v)) for v in X]):
        block = server.call_stock(
            "LOGREG_FIT", as_range(grid(x)), as_range(grid(Y)), "lambda", as_range([[None]])
        )
        assert coefficients(block)[1] == close(BASE[1])


def test_a_hundred_thousand_rows(server):
    x, y = (part.reshape(100_000, -1).astype(float).tolist() for part in simulated(100_000, 3, 1))
    block = server.call("LOGREG_FIT", x, y)
    slopes = coefficients(block)
    chances = np.ravel(server.call("LOGREG_PROB", block, x))
    assert np.abs(chances - 1 / (1 + np.exp(-slopes[0] - np.dot(x, slopes[1:])))).max() < 1e-12
    assert np.abs((chances - np.ravel(y)) @ x).max() < 1e-4


def test_a_dead_server_fails_the_call_and_the_next_attempt_answers():
    server = Server(attempt=1)
    os.kill(server.invoke("Var", server.invoke("Eval", "__import__('os').getpid()")), 9)
    with pytest.raises((pythoncom.com_error, OSError)):
        for _ in range(100):  # ending takes a moment
            server.call("LOGREG_SIGMOID", 0.0)
    server.close()
    server = Server(attempt=2)
    assert server.call("LOGREG_SIGMOID", 0.0) == [[0.5]]
    server.close()


def test_xlwings_own_wrapper_text_is_sound():
    generate_vba_wrapper(udfs.__name__, udfs, text := io.StringIO(), SimpleNamespace(Name="a.xlsm"))
    source = '#Const App = "Microsoft Excel"\n' + text.getvalue()
    assert source.count("\nFunction LOGREG_") == len(FUNCTIONS)
    assert "Function LOGREG_FIT(x, y, ParamArray options())" in source
    assert not [f.message for f in analyze_module(source) if f.severity.value == "error"]
    assert udfs.LOGREG_FIT.__xlfunc__["category"] == CATEGORY


def test_install_and_doctor(tmp_path, monkeypatch):
    monkeypatch.setenv("APPDATA", str(tmp_path))
    assert [
        main([command, "excel"]) for command in ("doctor", "install", "doctor", "uninstall")
    ] == [1, 0, 0, 0]
