"""xlwings' entry point for buttons. Stored workbooks call these functions by name."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xlwings as xw

from xl_logreg.books import actions
from xl_logreg.charts.style import PIXELS
from xl_logreg.errors import explain
from xl_logreg.excel.host import ExcelHost
from xl_logreg.sheet.selection import PICTURE, SelectionError, gather

POINTS_PER_PIXEL = 0.75


def draw_chart() -> None:
    """The button in a built workbook."""
    book = xw.Book.caller()
    with _alerting(book.app):
        _draw(book.sheets.active)


def ribbon_chart() -> None:
    with _alerting(app := _application()):
        _draw(app.books.active.sheets.active)


def ribbon_report() -> None:
    with _alerting(app := _application()):
        book = app.books.active
        app.books.open(
            str(actions.write_report(gather(ExcelHost(book.sheets.active)), book.fullname))
        )


def ribbon_help() -> None:
    with _alerting(app := _application()):
        app.books.open(str(actions.write_help()))


def _application() -> xw.App:
    """The caller is the add-in, which xlwings cannot find among a Mac's open workbooks."""
    return (sys.platform == "darwin" and xw.apps.active) or xw.Book.caller().app


@contextmanager
def _alerting(app: xw.App) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        message = str(error) if isinstance(error, SelectionError) else explain(error)
        app.alert(message, title="Logistic regression", mode="critical")


def _draw(sheet: xw.Sheet) -> None:
    host = ExcelHost(sheet)
    picture = actions.chart_picture(gather(host))
    left, top = host.free_corner()
    width, height = (side * POINTS_PER_PIXEL for side in PIXELS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "boundary.png")
        path.write_bytes(picture)
        # Updating keeps the place and size of a picture that has this name already.
        sheet.pictures.add(
            str(path), name=PICTURE, update=True, left=left, top=top, width=width, height=height
        )
