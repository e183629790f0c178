import re
from xml.etree import ElementTree

import pytest

from tests.support.cells import BASE, DIV0, NA, X, Y, close, coefficients
from tests.support.vba import Excel, server_command
from xl_logreg import macros
from xl_logreg.excel import vba
from xl_logreg.resources import VBA_SOURCES
from xl_logreg.sheet.catalogue import FUNCTIONS

VALUE_ERROR = -2146826273
FIT = 'Result = LOGREG_FIT(Range("A1:A8"), Range("B1:B8"))'


@pytest.fixture
def excel():
    excel = Excel()
    excel.run(
        "\n".join(
            f"Cells({row}, 1) = {x}: Cells({row}, 2) = {y}"
            for row, (x, y) in enumerate(zip(X, Y, strict=True), 1)
        )
    )
    return excel


def test_a_fit_from_ranges(excel):
    assert coefficients(excel.run(FIT)) == close(BASE)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_wrapper_reaches_python(excel, name):
    given = {
        "x": 'Range("A1:A8")',
        "y": 'Range("B1:B8")',
        "model": "Array(-2.5, 0.5)",
        "z": "0.5",
        "first_cell": '"A2"',
    }
    result = excel.run(f"Result = {name}({', '.join(given[a] for a in FUNCTIONS[name].arguments)})")
    assert len(excel.calls) == 1
    assert str(VALUE_ERROR) not in str(result)


def test_arguments_are_packed_as_plain_values(excel):
    excel.run(
        'Range("D1") = CVErr(2007): Range("D2") = DateSerial(2024, 1, 1): '
        'Range("D3") = True: Range("F9") = 1'
    )
    excel.run(
        'Result = LOGREG_PREDICT(Array(0.5, 1.5), Range("D1:D4"), , "threshold", Range("E1"))'
    )
    assert excel.calls == [
        ((0.5, 1.5), ((DIV0,), (45292.0,), (True,), (None,)), None, "threshold", None)
    ]


@pytest.mark.parametrize(
    ("ranges", "expected"),
    [
        (["A:B", "C:C", "D:D"], ["A1:B10", "C1:C10", "D1:D10"]),
        (["A:A", "B2:B1048576", "C1:C500"], ["A1:A10", "B2:B10", "C1:C500"]),
        (["A:A", "Other!A:A", "A1:A3"], ["A1:A30", "A1:A30", "A1:A3"]),
        (["A20:A99999", "B20:B99999", "A1"], ["A20", "B20", "A1"]),
    ],
)
def test_tall_ranges_lose_the_same_unused_rows_and_keep_their_top(ranges, expected):
    # The interpreter's Value2 clips by itself, so the addresses are sent in place of the values.
    excel = Excel(("area.Value2", "area.Address(False, False)"))
    excel.run('Worksheets.Add(After:=Worksheets(1)).Name = "Other"\nRange("C30") = 1')
    excel.run('Worksheets(1).Activate\nRange("A3:B10") = 1')
    excel.run(
        'Result = LOGREG_FIT(Range("{}"), Range("{}"), "weights", Range("{}"))'.format(*ranges)
    )
    assert excel.calls == [(*expected[:2], "weights", expected[2])]


def test_errors_become_real(excel):
    excel.run('Range("A2") = CVErr(2042)')
    assert excel.run('Result = LOGREG_PROB(Array(0, 0), Range("A1:A2"))') == ((0.5,), (NA,))
    assert excel.run('Result = LOGREG_PROB(Array(0, 0), Range("A2"))') == NA
    error, text = excel.run('Result = LOGREG_FIT(Range("A1:A8"), Range("B1:B7"))')
    assert (error, text[:12]) == (VALUE_ERROR, "x has 8 rows")


def test_a_range_in_several_parts_is_refused(excel):
    assert (
        "separate parts"
        in excel.run('Result = LOGREG_FIT(Range("A1:A8,C1:C8"), Range("B1:B8"))')[1]
    )


def test_the_server_is_kept_and_replaced_when_it_dies(excel):
    excel.run(FIT)
    excel.run(FIT)
    assert excel.starts == 1
    excel.servers[0].alive = False
    assert coefficients(excel.run(FIT)) == close(BASE)
    assert (excel.starts, excel.run("Result = LogRegAttempt")) == (2, 1)


def test_a_server_that_starts_but_cannot_answer_is_not_started_for_every_cell(excel):
    excel.can_import = False
    assert [excel.run(FIT)[0] for _ in range(3)] == [VALUE_ERROR] * 3
    assert excel.starts == 1


def test_a_python_that_cannot_start_gives_one_line_and_is_not_hammered(excel):
    excel.failure = "Traceback:\r\n  File x\r\nModuleNotFoundError: numpy\r\n"
    for _ in range(3):
        error, text = excel.run(FIT)
    assert (error, excel.starts) == (VALUE_ERROR, 1)
    assert (
        text
        == "Python did not answer. Run xl-logreg doctor in a terminal. ModuleNotFoundError: numpy"
    )
    excel.run("LogRegDrawChart")
    assert "Python did not start" in str(excel.app.dialogs)


def test_on_a_mac_the_cell_says_why():
    error, text = Excel(("#If Mac", "#If True")).run("Result = LOGREG_SIGMOID(0)")
    assert (error, text[:13]) == (VALUE_ERROR, "Excel for Mac")


def test_the_button_and_each_ribbon_callback_run_a_function_that_exists(excel):
    buttons = ElementTree.parse(VBA_SOURCES / "ribbon.xml").findall(".//{*}button")
    assert [button.get("label") for button in buttons] == ["Boundary chart", "Report", "Help"]
    excel.run(
        "\n".join(["LogRegDrawChart", *(f"{button.get('onAction')} Nothing" for button in buttons)])
    )
    names = [
        re.fullmatch(r"import xl_logreg.macros; xl_logreg.macros.(\w+)\(\)", c)[1]
        for c in excel.commands
    ]
    assert names == ["draw_chart", "ribbon_chart", "ribbon_report", "ribbon_help"]
    assert all(callable(getattr(macros, name)) for name in names)


def test_no_other_workbook_can_choose_what_runs(excel):
    source = vba.xlwings_module()
    assert "ActiveWorkbook" not in source
    asked = set(re.findall(r'GetConfig\("([^"]+)"', source)) - {
        "INTERPRETER"
    }  # only if _WIN is empty
    assert asked == set(vba.settings("python"))
    command = server_command(r"C:\env\python.exe", r"C:\Windows\cmd.exe")
    assert command.startswith(r'C:\Windows\cmd.exe  /K ""C:\env\python.exe" -B -P -c ')
    assert r"prepare_sys_path(\"False;Book1;Book1;;;;C:\\env\\python.exe\")" in command


def test_a_cell_cannot_call_xlwings_own_functions(excel):
    source = vba.xlwings_module()
    headers = re.findall(r"^(?:Public |Private )?(?:Function|Sub) (?!CleanUp)", source, re.M)
    assert source.count("If Not LogRegIsCalling() Then Exit") == len(headers) > 30
    excel.run(FIT)
    excel.run("LogRegDrawChart")
    assert excel.run("Result = LogRegIsCalling()") is False
