"""The sheets of tables: odds ratios, and how well the model predicts."""

from collections.abc import Sequence

from xl_logreg.analysis.outputs import Grid
from xl_logreg.analysis.result import Kind
from xl_logreg.books import writer
from xl_logreg.books.live.results import failure
from xl_logreg.books.live.sheets import (
    MOST_COLUMNS,
    RED,
    Live,
    at,
    call_text,
    dress_spill,
    spill_table,
    when,
)
from xl_logreg.books.writer import NOTE, RIGHT, Sheet, Style

_TOP = 3
METRIC_NAMES, METRIC_VALUES = "Performance!$A$4:$A$60", "Performance!$B$4:$B$60"
CONFUSION = "Performance!$E$4:$H$6"
_TEXT: Style = {"indent": 1}
_LOOKS: dict[Kind, Style] = {
    "label": {},
    "text": RIGHT | {"bold": True},
    "count": RIGHT,
    "ratio": RIGHT | {"num_format": "[<0.01]0.0E+00;[>=100000]0.0E+00;0.000"},
    "p": RIGHT | {"num_format": '[<0.001]"<0.001";0.000'},
}
_NUMBER: Style = RIGHT | {"num_format": "0.000"}


def _put_table(
    live: Live, sheet: Sheet, left: int, function: str, grid: Grid, styles: Sequence[Style]
) -> None:
    for column, style in enumerate(styles):
        cells = [row[column] for row in grid[1:] if column < len(row)]
        texts = [cell for cell in cells if isinstance(cell, str)]
        texts += str(grid[0][column]).split() if column < len(grid[0]) else []
        width = writer.pixels(texts, 76 if "align" in style else 100, 460)
        sheet.widths([width], left + column, style)
    spill_table(sheet, _TOP, left, call_text(function), grid, styles)
    sheet.make_room(_TOP, 2.6)
    live.define(f"LogReg_{function.removeprefix('LOGREG_').title()}", at(sheet, _TOP, left))


def _put_reading(sheet: Sheet, grid: Grid, reading: str) -> None:
    """How to read the table, or why there is none."""
    corner, message = f"A{_TOP + 1}", f"B{_TOP + 1}"
    formula = f'=IF(ISERROR({corner}),IFERROR({message}&"","See the sheet Fit."),"{reading}")'
    sheet.formula(1, 0, formula, failure(grid) or reading, NOTE)
    when(sheet, (1, 0, 1, 0), f"ISERROR({corner})", {"font_color": RED})
    sheet.raw.freeze_panes(_TOP + 1, 0)


def put_odds(live: Live) -> None:
    sheet, (grid, result) = live.sheets["Odds ratios"], live.results.odds
    sheet.title("Odds ratios")
    _put_reading(
        sheet,
        grid,
        "1.2 means 20% higher odds of the event. Where the interval includes 1, the data do not "
        "show which way the effect goes.",
    )
    styles = [_LOOKS.get(field.kind, _NUMBER) for field in result.fields] if result else [{}]
    _put_table(live, sheet, 0, "LOGREG_ODDS", grid, [*styles, NOTE | _TEXT])
    sheet.widths([76] * 20, len(styles) + 1, _NUMBER)
    dress_spill(sheet, _TOP, 0, len(styles) + 21)


def put_performance(live: Live) -> None:
    sheet, results = live.sheets["Performance"], live.results
    sheet.title("Performance")
    _put_reading(
        sheet,
        results.metrics,
        "On the rows that the model was fitted to, which flatters it. The report also has "
        "figures for rows held out.",
    )
    figures = RIGHT | {"num_format": "[>=100]#,##0;0.000"}
    _put_table(live, sheet, 0, "LOGREG_METRICS", results.metrics, [{}, figures, {}])
    sheet.raw.set_column(2, 2, None, None, {"hidden": True})  # the same notes are at the right
    sheet.widths([40], 3)
    dress_spill(sheet, _TOP, 0, 3)
    classes = max(len(results.confusion[0]) - 2, 2)
    styles = [{}, *[RIGHT] * classes, NOTE | _TEXT]
    _put_table(live, sheet, 4, "LOGREG_CONFUSION", results.confusion, styles)
    dress_spill(sheet, _TOP, 4, MOST_COLUMNS)
