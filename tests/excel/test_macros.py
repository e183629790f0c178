from types import SimpleNamespace

import openpyxl
import pytest
import xlwings as xw
from openpyxl.workbook.defined_name import DefinedName

from tests.support.cells import BASE, X, Y, close
from tests.support.fake_xlwings import Book
from xl_logreg import macros
from xl_logreg.books import actions
from xl_logreg.sheet.selection import PICTURE


@pytest.fixture
def drawn(monkeypatch):
    """The model and threshold of each chart."""
    seen, draw = [], actions.boundary_of

    def spy(scored, options):
        seen.append((scored.model.matrix[0].tolist(), options.cut))
        return draw(scored, options)

    monkeypatch.setattr(actions, "boundary_of", spy)
    return seen


@pytest.fixture
def caller(monkeypatch):
    def become(*arguments):
        book = Book(*arguments)
        monkeypatch.setattr(xw.Book, "caller", lambda: book)
        monkeypatch.setattr(macros, "sys", SimpleNamespace(platform="win32"))
        return book

    return become


@pytest.fixture
def built(sample_workbook):
    return openpyxl.load_workbook(sample_workbook, data_only=True)


@pytest.fixture
def own():
    source = openpyxl.Workbook()
    for row in [["Age", "Ill"], *zip(X, Y, strict=True)]:
        source.active.append(row)
    source.create_sheet("Bob's, 2")["A1"] = 0.3
    source.defined_names["Ages"] = DefinedName("Ages", attr_text="Sheet!$A$1:$A$9")
    return source


def test_a_second_press_replaces_the_picture_in_place_and_touches_no_other(built, caller, drawn):
    book = caller(built)
    placed = book.sheets.active.pictures._placed
    placed |= {PICTURE: (b"old", {"left": 7}), "Logo": (b"logo", {})}
    macros.draw_chart()
    first = placed[PICTURE][0]
    built.active["B24"], built.active["B11"] = 0.2, 0.3
    macros.draw_chart()
    assert book.app._alerts == []
    assert first.startswith(b"\x89PNG") and placed[PICTURE][0] != first
    assert (placed[PICTURE][1], placed["Logo"], len(placed)) == ({"left": 7}, (b"logo", {}), 2)
    assert (drawn[1][0][1], drawn[1][1]) == (0.2, 0.3)


def test_where_formulas_cannot_compute_it_fits_the_data(built, caller, drawn):
    expected = [cell.value for (cell,) in built.active["B23:B25"]]
    built.active["A22"], built.active["B22"] = (
        "#VALUE!",
        "Excel for Mac cannot run Python formulas.",
    )
    caller(built)
    macros.draw_chart()
    assert drawn[0][0] == close(expected)


def test_a_failure_is_a_short_message(built, caller):
    built.active["F5"] = "oops"
    book = caller(built)
    macros.draw_chart()
    assert book.app._alerts == [
        'Exam 1, row 5: "oops" is not a number. Correct it, or clear the cell to leave the row out.'
    ]
    assert book.sheets.active.pictures._placed == {}


@pytest.mark.parametrize(
    ("selected", "formula", "threshold"),
    [
        ("A4", None, 0.5),
        ("A1:B9", None, 0.5),
        ("A:B", None, 0.5),
        ("E1", "=LOGREG_FIT(A:A,$B:$B)", 0.5),
        (
            "E2",
            """='C:\\x (1)\\xl_logreg.xlam'!LOGREG_FIT(Ages, Sheet!B1:B9, , """
            """ "headers", TRUE, "threshold", 'Bob''s, 2'!A1, "degree", 1)""",
            0.3,
        ),
    ],
)
def test_the_ribbon_finds_the_table_or_the_formula(
    own, caller, drawn, selected, formula, threshold
):
    own.active["E1"] = formula
    book = caller(own)
    book.app.selection = book.sheets.active.range(selected)
    macros.ribbon_chart()
    assert book.app._alerts == []
    assert drawn == [(close(BASE), threshold)]
    assert book.sheets.active.pictures._placed[PICTURE][1]["left"] > 96


@pytest.mark.parametrize("argument", ["SORT(A1:A9)", "A1:A9*2"])
def test_an_expression_is_not_evaluated(own, caller, argument):
    own.active["E1"] = f"=LOGREG_FIT({argument}, B1:B9)"
    book = caller(own)
    book.app.selection = book.sheets.active.range("E1")
    macros.ribbon_chart()
    assert "is not a plain range or value" in book.app._alerts[0]


def test_report_and_help_open_new_files(own, caller, tmp_path):
    own.save(path := tmp_path / "study.xlsx")
    before, book = path.read_bytes(), caller(own, str(path))
    macros.ribbon_report()
    macros.ribbon_report()
    macros.ribbon_help()
    assert book.app._alerts == []
    first, second, help_file = book.app.books._opened
    assert [first.name, second.name, path.read_bytes()] == [
        "study-report.xlsx",
        "study-report-2.xlsx",
        before,
    ]
    assert openpyxl.load_workbook(help_file).sheetnames == ["Help"]
