"""A sheet of the live workbook: results, settings, a case to try, model, chart and data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from xlsxwriter.utility import quote_sheetname, xl_col_to_name, xl_range_abs, xl_rowcol_to_cell

from xl_logreg.analysis.fitted import Fitted
from xl_logreg.analysis.outputs import Grid
from xl_logreg.analysis.predictions import probability_name, score_dataset
from xl_logreg.books import writer
from xl_logreg.books.cases import put_case, typical_case
from xl_logreg.books.job import Job
from xl_logreg.books.writer import HEADER, INPUT, NOTE, PERCENT, RESULT, RIGHT, Book, Sheet, Style
from xl_logreg.charts.decision import boundary_of
from xl_logreg.charts.style import PIXELS
from xl_logreg.errors import LogRegError, shorten
from xl_logreg.progress import progress
from xl_logreg.sheet.call import FAILED, call
from xl_logreg.sheet.catalogue import FUNCTIONS
from xl_logreg.sheet.selection import BUTTON_MACRO, DATA, MODEL, SETTINGS
from xl_logreg.table.read.source import SHEET_COLUMNS, SHEET_ROWS

# The ranges reach this far below the last outcome, wherever that is when they are calculated.
SPARE_ROWS = 1000
SPARE_PREDICTIONS = 200  # Calc cannot grow an array, so the file's has room for new rows
NOT_RUNNING = (
    "The formulas cannot calculate. In Excel, enable macros; in Calc, run xl-logreg install calc. "
    "Also check the data for error cells."
)
_CHART_BOTTOM = 4 + PIXELS[1] // writer.ROW_PIXELS
_RANGES = {"x": "Predictors", "y": "Outcome", "model": MODEL}


@dataclass(frozen=True)
class Results:
    cost: float
    accuracy: float


@np.errstate(all="ignore")
def add_live_sheet(book: Book, name: str, job: Job, fitted: Fitted, caption: str) -> Results:
    sheet, chart_column = book.add_sheet(name), len(fitted.model.labels) + 2
    x, y = _put_data(sheet, fitted, chart_column + 1)
    settings: dict[str, object] = {"threshold": 0.5} if len(fitted.model.labels) == 2 else {}
    settings |= {"lambda": 0.0, **job.settings}
    if "headers" in settings:
        settings["headers"] = True  # the sheet has a header row, whether or not the file had
    ranges = {"x": x, "y": y}
    live = _Formulas(sheet, ranges, [list(item) for item in settings.items()])
    fit_formula, block = live.evaluate("LOGREG_FIT")
    ranges["model"] = block

    widths = [
        writer.pixels([row[0] for row in block] + ["Probability of the event"], 160),
        *(writer.pixels([header], 120, 190) for header in block[0][1:-1]),
        writer.pixels([row[-1] for row in block], 110, 210),
    ]
    sheet.widths([*widths, 16, PIXELS[0] + 16])
    last = len(widths) - 1
    outcome = "" if fitted.dataset.outcome == "y" else f": {shorten(fitted.dataset.outcome, 80)}"
    sheet.title(f"Logistic regression{outcome}")
    sheet.put(1, 0, caption, NOTE)

    sheet.section(3, "Results", 0, last)
    results = Results(
        live.single(4, "Cost", "LOGREG_COST", RESULT | writer.DECIMALS),
        live.single(5, "Accuracy", "LOGREG_ACCURACY", RESULT | PERCENT),
    )
    row = _put_settings(sheet, 9, settings, last)
    row = _put_trial(live, row + 1, fitted, widths)
    if any(writer.lines(cells[-1], widths[-1]) > 1 for cells in block):
        row = max(row, _CHART_BOTTOM - 2)  # a long note runs on below the chart
    _put_model(live, row + 1, fit_formula, block, widths)
    _put_status(sheet, 6, row + 2, last)
    column = live.per_row(chart_column + len(x[0]) + 3, "LOGREG_PROB", PERCENT | RIGHT)
    live.per_row(column, "LOGREG_PREDICT", RIGHT)

    button = {"macro": BUTTON_MACRO, "caption": "Redraw chart", "width": 130, "height": 28}
    sheet.raw.insert_button(1, chart_column, button | {"y_offset": 4})
    figure = boundary_of(score_dataset(fitted.model, fitted.dataset), job.options)
    sheet.picture(3, chart_column, figure, "The model's boundary over the data")
    sheet.raw.freeze_panes(1, 0)
    sheet.raw.print_area(0, 0, max(row + len(block) + 2, _CHART_BOTTOM), chart_column)
    return results


def _define(sheet: Sheet, name: str, formula: str) -> None:
    """`formula` has ! wherever the sheet's own name belongs."""
    prefix = f"{quote_sheetname(sheet.raw.name)}!"
    sheet.book.workbook.define_name(prefix + name, "=" + formula.replace("!", prefix))


def _put_data(sheet: Sheet, fitted: Fitted, first: int) -> tuple[Grid, Grid]:
    dataset = fitted.dataset
    columns = [*dataset.table.columns, dataset.outcome_column]
    if (
        first + len(columns) + len(dataset.classes) + 2 > SHEET_COLUMNS
        or dataset.table.height >= SHEET_ROWS
    ):
        raise LogRegError(
            "The table and its results do not fit in a sheet. Use fewer rows or columns."
        )
    written = []
    for offset, column in enumerate(progress(columns, "Writing the data")):
        cells = writer.column_cells(column).tolist()
        style, width = writer.column_look(column, cells)
        sheet.widths([width], first + offset, style)
        sheet.put_wrapped(0, first + offset, column.name, width, writer.header_over(style))
        sheet.put_column(1, first + offset, cells, style)
        written.append([column.name, *cells])
    sheet.widths([16], first + len(columns))

    left, right, outcome = (
        f"${xl_col_to_name(first + j)}" for j in (0, len(columns) - 2, len(columns) - 1)
    )
    whole = f"!{outcome}:{outcome}"
    spare = written[-1].count(None) + SPARE_ROWS
    _define(sheet, "LastRow", f"MIN(ROWS({whole}),COUNTA({whole})+{spare})")
    # INDEX at both ends, so that the ranges survive deleting any row.
    _define(
        sheet,
        "Predictors",
        f"INDEX(!{left}:{right},1,1):INDEX(!{left}:{right},!LastRow,COLUMNS(!{left}:{right}))",
    )
    _define(sheet, "Outcome", f"INDEX({whole},1):INDEX({whole},!LastRow)")
    _define(sheet, DATA, f"!{left}:{outcome}")
    return [list(row) for row in zip(*written[:-1], strict=True)], [[cell] for cell in written[-1]]


@dataclass(frozen=True)
class _Formulas:
    """Writes formulas, each cached with the result of the very call that it will make."""

    sheet: Sheet
    ranges: Mapping[str, Grid]
    settings: Grid

    def evaluate(self, function: str, case: Grid | None = None) -> tuple[str, Grid]:
        arguments = FUNCTIONS[function].arguments
        values = {**self.ranges, "x": case} if case else self.ranges
        names = _RANGES | {"x": "NewCase"} if case else _RANGES
        result = call(function, [*(values[argument] for argument in arguments), self.settings])
        if result[0][0] == FAILED:
            raise LogRegError(result[0][1])
        return f"={function}({','.join([*map(names.__getitem__, arguments), SETTINGS])})", result

    def spill(self, row: int, column: int, formula: str, grid: Grid, style: Style) -> None:
        corner = (row + len(grid) - 1, column + len(grid[0]) - 1)
        cell_format = self.sheet.book.format(style)
        self.sheet.raw.write_dynamic_array_formula(
            row, column, *corner, formula, cell_format, grid[0][0]
        )

    def single(
        self, row: int, label: str, function: str, style: Style, case: Grid | None = None
    ) -> Any:
        formula, grid = self.evaluate(function, case)
        self.sheet.put(row, 0, label)
        self.spill(row, 1, formula, grid, style)
        for column, value in enumerate(grid[0][1:], 2):
            self.sheet.put(row, column, value, style)
        return grid[0][0]

    def per_row(self, column: int, function: str, style: Style) -> int:
        """Gives the first free column to its right."""
        formula, grid = self.evaluate(function)
        grid += [[""] * len(grid[0])] * min(SPARE_PREDICTIONS, SHEET_ROWS - len(grid))
        self.spill(0, column, formula, grid, writer.RESULT_HEADER)
        for offset, (name, *cells) in enumerate(zip(*grid, strict=True)):
            labels = {cell for cell in cells if isinstance(cell, str)}
            self.sheet.widths([writer.pixels([name, *labels], 84)], column + offset, style)
            self.sheet.put_column(1, column + offset, cells, style)
            if offset:
                self.sheet.put(0, column + offset, name, writer.RESULT_HEADER)
        return column + len(grid[0])


def _put_settings(sheet: Sheet, top: int, settings: Mapping[str, object], last: int) -> int:
    sheet.section(top, "Settings", 0, last)
    rows: Sequence[tuple[str | None, object]] = [*settings.items(), (None, None)]
    for row, (name, value) in enumerate(rows, top + 1):
        sheet.put(row, 0, name, {} if name else INPUT | {"align": "left"})
        sheet.put(row, 1, value, INPUT | {"shrink": True})
    sheet.put(row, 2, "another option", NOTE | {"indent": 1})
    _define(sheet, SETTINGS, "!" + xl_range_abs(top + 1, 0, row, 1))
    return row + 1


def _put_trial(live: _Formulas, top: int, fitted: Fitted, widths: Sequence[int]) -> int:
    sheet, classes = live.sheet, fitted.model.labels
    sheet.section(top, "Try a case", 0, len(widths) - 1)
    case = typical_case(fitted.dataset)
    put_case(sheet, top + 1, fitted.dataset, case, widths[0])
    row = top + len(case) + 1
    _define(sheet, "NewCase", "!" + xl_range_abs(top + 1, 0, row - 1, 1))
    grid: Grid = [list(item) for item in case.items()]
    if len(classes) > 2:
        for label in range(len(classes)):
            sheet.put(row, label + 1, probability_name(fitted.model, label), NOTE | RIGHT)
        row += 1
    live.single(
        row,
        "Probability" + " of the event" * (len(classes) == 2),
        "LOGREG_PROB",
        RESULT | PERCENT,
        grid,
    )
    live.single(row + 1, "Prediction", "LOGREG_PREDICT", RESULT, grid)
    return row + 2


def _put_model(live: _Formulas, top: int, formula: str, block: Grid, widths: Sequence[int]) -> None:
    sheet, last = live.sheet, len(widths) - 1
    sheet.section(top, "Model", 0, last)
    live.spill(top + 1, 0, formula, block, HEADER)
    for row, cells in enumerate([*block, *[[None] * len(widths)] * 60], top + 1):
        for column, value in enumerate(cells):
            is_number = 0 < column < last
            style = (
                writer.number_style(value) if is_number else NOTE | {"indent": 1} if column else {}
            )
            if row == top + 1:
                style = HEADER | (RIGHT if is_number else {"indent": 1})
            runs_on = column == last and len(str(value)) * 6 < widths[last] + PIXELS[0]
            if (row, column) == (top + 1, 0):
                continue
            if isinstance(value, str) and not runs_on:
                sheet.put_wrapped(row, column, value, widths[column], style)
            else:
                sheet.put(row, column, value, style)
    _define(sheet, MODEL, "!" + xl_range_abs(top + 1, 0, top + 2 * len(block) + SPARE_ROWS, last))


def _put_status(sheet: Sheet, row: int, model_row: int, last: int) -> None:
    """A failure's message is wider than the cell beside the error, so it is repeated here."""
    error, message = (xl_rowcol_to_cell(model_row, column) for column in (0, 1))
    cause = f'IF(ISTEXT({message}),{message},"{NOT_RUNNING}")'
    style = writer.WRAPPED | {"font_color": "#B00020", "font_size": 9}
    sheet.raw.merge_range(row, 0, row + 2, last, "", sheet.book.format(style))
    formula = f'=IF(ISERROR({error}),{cause},IF(ISERROR(B5),C5&"",""))'
    sheet.formula(row, 0, formula, "", style)
