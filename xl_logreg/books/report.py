"""The report: a plain .xlsx that needs no add-in. Words, then tables, charts and live sheets."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from xl_logreg.analysis.evaluation import calibration_of, confusion_of, lift_of, metrics_of
from xl_logreg.analysis.outputs import NOT_AVAILABLE, table_cells
from xl_logreg.analysis.result import Result
from xl_logreg.analysis.summaries import stats_of, summary_of
from xl_logreg.books import writer
from xl_logreg.books.calculator import add_calculator
from xl_logreg.books.findings import Analysis, findings
from xl_logreg.books.job import Job
from xl_logreg.books.scored import add_scored_data
from xl_logreg.books.writer import HEADER, NOTE, RIGHT, Book, Sheet, Style
from xl_logreg.charts import performance
from xl_logreg.charts.decision import boundary_of
from xl_logreg.charts.style import PIXELS
from xl_logreg.errors import shorten
from xl_logreg.progress import progress
from xl_logreg.sheet.catalogue import FUNCTIONS
from xl_logreg.table.design.terms import INTERCEPT

_TEXT_WIDTH, _NUMBER_WIDTH = 860, 136

# By title: the worksheet function whose table it is, and the table.
Tables = Mapping[str, tuple[str, Result]]


@np.errstate(all="ignore")
def report_book(job: Job) -> bytes:
    analysis, book = Analysis(job.fit(), job.options), Book()
    summary = summary_of(analysis.fitted, analysis.options)
    steps: list[Callable[[], object]] = [
        partial(_add_summary, book, analysis),
        lambda: _add_tables(book, "Predictors", _predictor_tables(analysis, summary)),
        lambda: _add_tables(book, "Performance", _performance_tables(analysis)),
        partial(_add_charts, book, analysis, summary),
        partial(add_calculator, book, analysis),
        partial(add_scored_data, book, analysis),
    ]
    for step in progress(steps, "Analysing"):
        step()
    return book.finish()


def _add_summary(book: Book, analysis: Analysis) -> None:
    sheet = book.add_sheet("Summary")
    sheet.widths([_TEXT_WIDTH])
    sheet.title(f"Logistic regression: {shorten(analysis.fitted.dataset.outcome, 60)}")
    row = 1
    for heading, sentences in findings(analysis).items():
        sheet.section(row + 1, heading, 0, 0)
        for offset, sentence in enumerate(sentences, 2):
            sheet.put_wrapped(row + offset, 0, sentence, _TEXT_WIDTH, {})
        row += len(sentences) + 2


def _predictor_tables(analysis: Analysis, summary: Result) -> Tables:
    is_intercept = summary["Term"] == INTERCEPT  # its odds are no ratio, and often astronomical
    fields = [
        f._replace(values=np.where(is_intercept, np.nan, f.values)) if f.kind == "ratio" else f
        for f in summary.fields
    ]
    ratios = Result(fields, summary.notes)
    tables = {"Coefficients and odds ratios": ("LOGREG_SUMMARY", ratios)}
    if analysis.is_binary:
        tables["Average effects on the probability"] = ("LOGREG_EFFECTS", analysis.effects)
        tables["What each predictor adds"] = ("LOGREG_ANOVA", analysis.tests)
    return tables


def _performance_tables(analysis: Analysis) -> Tables:
    scored, options = analysis.scored, analysis.options
    tables: dict[str, tuple[str, Result]] = {}
    if analysis.held_out is not None:
        tables["On held-out rows"] = ("LOGREG_CV", analysis.held_out)
    tables["Overall fit"] = ("LOGREG_STATS", stats_of(analysis.fitted))
    tables["Predictions on the fitted rows"] = ("LOGREG_CONFUSION", confusion_of(scored, options))
    if analysis.is_binary:
        tables["Scores on the fitted rows"] = ("LOGREG_METRICS", metrics_of(scored, options))
        tables["Calibration"] = ("LOGREG_CALIBRATION", calibration_of(scored, options))
        tables["Gains and lift"] = ("LOGREG_LIFT", lift_of(scored, options.groups))
    return tables


def _add_tables(book: Book, name: str, tables: Tables) -> None:
    sheet = book.add_sheet(name)
    grids = [table_cells(table) for _, table in tables.values()]
    widths = [_NUMBER_WIDTH] * max(8, *(len(grid[0]) for grid in grids))
    for grid in grids:
        for column, (_, *cells) in enumerate(zip(*grid, strict=True)):
            texts = [cell for cell in cells if isinstance(cell, str)]
            widths[column] = writer.pixels(texts, widths[column], max(widths[column], 420))
    sheet.widths(widths)
    sheet.title(name)
    row, said = 2, set()
    for (title, (function, table)), (header, *rows) in zip(tables.items(), grids, strict=True):
        sheet.section(row, title, 0, len(widths) - 1)
        _put_remark(sheet, row + 1, FUNCTIONS[function].reading, widths)
        labels = sum(field.kind == "label" for field in table.fields) or 1
        for column, text in enumerate(header):
            sheet.put_wrapped(
                row + 2, column, text, widths[column], HEADER | (RIGHT if column >= labels else {})
            )
        for offset, cells in enumerate(rows):
            for column, value in enumerate(cells):
                if column < labels:
                    sheet.put_wrapped(
                        row + 3 + offset, column, str(value).removesuffix(".0"), widths[column], {}
                    )
                else:
                    kind = table.fields[offset if table.is_list else column].kind
                    sheet.put(row + 3 + offset, column, *_shown(value, kind))
        row += len(rows) + 3
        for note in (note for note in table.notes if note not in said):
            _put_remark(sheet, row, f"Note: {note}.", widths)
            said.add(note)
            row += 1
        row += 1


def _put_remark(sheet: Sheet, row: int, text: str, widths: list[int]) -> None:
    sheet.raw.merge_range(row, 0, row, len(widths) - 1, "")
    sheet.put_wrapped(row, 0, text, sum(widths), NOTE)


def _shown(value: Any, kind: str) -> tuple[Any, Style]:
    if isinstance(value, str):
        return "–" if value == NOT_AVAILABLE else value, RIGHT
    if kind == "p":
        return value, {"num_format": '[<0.0001]"< 0.0001";0.0000'}
    if kind == "count":
        return value, {"num_format": "#,##0.0" if round(value, 6) % 1 else "#,##0"}
    if kind == "share":
        return value, writer.PERCENT
    return value, {"num_format": "#,##0.0"} if 1000 <= abs(value) < 1e9 else writer.number_style(
        value
    )


def _add_charts(book: Book, analysis: Analysis, summary: Result) -> None:
    scored, options = analysis.scored, analysis.options
    figures: dict[str, Figure] = {
        "Boundary": boundary_of(scored, options),
        "Odds ratios": performance.odds_ratio_chart(analysis.fitted, summary, options),
    }
    if analysis.is_binary:
        figures["ROC curve"] = performance.roc_chart(scored)
        figures["Calibration"] = performance.calibration_chart(scored, options)
        figures["Gains"] = performance.gains_chart(scored)
    sheet = book.add_sheet("Charts")
    sheet.widths([PIXELS[0] + 24] * 2)
    sheet.title("Charts, on the fitted rows")
    next_rows = [2, 2]
    for description, figure in figures.items():
        column = next_rows.index(min(next_rows))
        sheet.picture(next_rows[column], column, figure, description)
        next_rows[column] += int(figure.bbox.height / writer.ROW_PIXELS) + 2
    sheet.raw.fit_to_pages(1, 1)
