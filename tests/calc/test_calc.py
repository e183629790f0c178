"""The extension in a real LibreOffice, always through cells."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import xl_logreg as lr
from tests.support.cells import BASE, X, Y, close, coefficients, grid
from tests.support.office import FORMAT_1, Office, command, private_environment
from xl_logreg import udfs
from xl_logreg.resources import SAMPLES
from xl_logreg.sheet.catalogue import FUNCTIONS

pytestmark = pytest.mark.xdist_group("calc")
VALUE_ERROR, NOT_AVAILABLE = ("#VALUE!",), ("#N/A",)


@pytest.fixture
def table(office):
    """Laid out as the catalogue's examples expect."""
    office.open()
    data = pd.read_csv(SAMPLES / "admissions.csv")
    office.write("A1", [list(data), *data.to_numpy().tolist()])
    office.enter_array("E1", "=LOGREG_FIT(A1:B101, C1:C101)", 4, 3)
    return office


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_from_a_cell_with_excels_formula_text(table, name):
    def evaluate(text):
        if re.fullmatch(r"[A-Z]\d+:[A-Z]\d+", text):
            return table.read(text)
        if text.startswith("{"):
            return [list(map(float, text[1:-1].split(",")))]
        return text.strip('"') if text.startswith('"') else float(text)

    function = FUNCTIONS[name]
    expected = getattr(udfs, name)(*map(evaluate, function.example.split(", ")))
    assert expected[0][0] != "#VALUE!"
    result = table.enter_array("J1", function.formula, len(expected), len(expected[0]))
    result = [["#N/A" if cell == NOT_AVAILABLE else cell for cell in row] for row in result]
    assert result == [pytest.approx(row, abs=1e-12) for row in expected]


def test_the_wizard_has_the_catalogues_help(office):
    assert office.wizard_help() == {
        name: (f.help, f.argument_help) for name, f in FUNCTIONS.items()
    }


def test_a_failure_is_a_real_error_with_its_message_in_sight(table):
    ((error, text),) = table.enter_array("J1", "=LOGREG_FIT(A1:B101, C1:C100)", 1, 2)
    assert (error, text[:14]) == (VALUE_ERROR, "x has 101 rows")
    table.enter("J3", '=IFERROR(LOGREG_SIGMOID("a"), "caught")')
    assert table.read("J3") == [["caught"]]
    assert table.has_notice()


def test_the_bar_stays_for_as_long_as_a_failure_does(table):
    for cell in ("J1", "J2"):
        table.enter(cell, '=LOGREG_SIGMOID("a")')
    table.read("J1:J2")
    table.enter("J2", "=LOGREG_SIGMOID(1)")
    table.read("J2")
    assert table.has_notice()
    table.write("J1", [[1.0]])  # which calls no function
    assert not table.has_notice()


def test_predicted_text_comes_with_the_way_to_compare_it(table):
    assert not table.has_notice("xl_logreg_text")
    table.enter_array("J1", "=LOGREG_PREDICT(E1:G4, A1:B101)", 101, 1)
    table.enter("L1", '=SUMPRODUCT(J2:J101&""=C2:C101)')
    assert table.read("L1") == [[90]] and table.has_notice("xl_logreg_text")


def test_a_single_blank_cell_is_not_zero(table):
    table.enter("J1", "=LOGREG_PROB({0,1}, Z1)")
    table.enter("J2", '=LOGREG_ACCURACY(E1:G4, A1:B101, C1:C101, "threshold", Z1)')
    assert table.read("J1:J2") == [[""], [0.9]]
    table.write("Z1", [[0.0]])
    assert table.read("J1:J2") == [[0.5], [table.read("C2:C101").count(["Yes"]) / 100]]
    table.enter("J3", "=LOGREG_PROB({0,1}, Z2)")  # now a 0 could come from either formula
    assert table.read("J3") == [[VALUE_ERROR]]
    table.enter("J3", '=LOGREG_PROB({0,1}, Z2&"")')
    table.enter("J4", "=LOGREG_SIGMOID(INDEX(Z1:Z2, 2))")
    assert table.read("J3:J4") == [[""], [VALUE_ERROR]]


def test_true_and_error_cells_give_no_other_number(office):
    office.open()
    office.write("A1", grid(X))
    for row, value in enumerate(Y, 1):
        office.enter(f"B{row}", f"={bool(value)}()")
    assert coefficients(
        office.enter_array("D1", '=LOGREG_FIT(A1:A9, B1:B9, "event", TRUE)', 3, 3)
    ) == close(BASE)
    office.write("B9", [[1.0]])
    for error in ("=1/0", "=NA()"):
        office.enter("A9", error)
        office.enter("H1", "=LOGREG_COST({0,1}, A1:A9, B1:B9)")
        inside_a_formula = office.enter_array("H2", "=LOGREG_COST({0,1}, A1:A9*1, B1:B9)", 1, 1)
        assert isinstance(office.read("H1")[0][0], tuple) and isinstance(
            inside_a_formula[0][0], tuple
        )
    assert coefficients(
        office.enter_array("J1", '=LOGREG_FIT(IFNA(A1:A9, ""), B1:B9)', 3, 3)
    ) == close(BASE)


def test_the_menu(table):
    for selected in ("B5", "F3"):  # in the table, then in the formula
        table.select(selected)
        table.dispatch("vnd.sun.star.job:alias=logreg_chart")
        ((_, left, _, _),) = table.pictures()
        assert left > table.corner("H1")[0] and not table.has_notice()
    for action in ("report", "help"):
        table.dispatch(f"vnd.sun.star.job:alias=logreg_{action}")
    assert {"logreg-report.xlsx", "xl_logreg help.xlsx"} < set(table.titles())
    table.enter("A5", "=1/0")
    table.select("B5")
    table.dispatch("vnd.sun.star.job:alias=logreg_chart")
    assert table.has_notice()


def test_the_worker_is_replaced_opens_no_port_and_ends_with_calc(environment, tmp_path):
    office = Office(environment | {"UserInstallation": tmp_path.as_uri()})
    try:
        office.open()
        for number in (1.0, 2.0):
            office.enter("A1", f"=LOGREG_SIGMOID({number})")
            assert office.read("A1") == close([[lr.sigmoid(number)]])
            (worker,) = office.workers()
            if number == 1:
                os.kill(worker, signal.SIGKILL)
                time.sleep(0.5)
        files = [path.readlink().name for path in Path(f"/proc/{worker}/fd").iterdir()]
        assert not [name for name in files if name.startswith("socket")]
        office.quit()
        office.process.wait(30)
        deadline = time.monotonic() + 10
        while office.workers() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert office.workers() == []
    finally:
        office.kill()


def test_a_shell_with_the_virtual_environment_active_can_start_it(environment, tmp_path):
    active = {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    line = ["soffice", "--headless", "--convert-to", "csv", "--outdir", tmp_path, FORMAT_1]
    profile = {"UserInstallation": (tmp_path / "profile").as_uri()}
    subprocess.run(line, env=environment | active | profile, timeout=120, check=True)
    assert "Cost,0.2610" in (tmp_path / "workbook_v1.csv").read_text()


def test_doctor_and_uninstall(environment, tmp_path):
    environment = private_environment(tmp_path)
    steps = ("doctor", "install", "doctor", "uninstall", "doctor", "uninstall")
    assert [command(environment, step).returncode for step in steps] == [1, 0, 0, 0, 1, 0]
