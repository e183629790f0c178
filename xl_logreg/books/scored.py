"""The report's scored data: every fitted row in native formulas, below a live confusion table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from xlsxwriter.utility import xl_col_to_name, xl_range_abs

from xl_logreg.books import writer
from xl_logreg.books.calculator import SCORED_SHEET, Output, outputs
from xl_logreg.books.findings import Analysis
from xl_logreg.books.writer import HEADER, INPUT, NOTE, PERCENT, RESULT, RIGHT, Book, Sheet, Style
from xl_logreg.core import Array
from xl_logreg.core.metrics import count_pairs
from xl_logreg.progress import progress
from xl_logreg.sheet.formula import LONGEST_FORMULA
from xl_logreg.sheet.inputs import literal
from xl_logreg.table.dataset import Dataset
from xl_logreg.table.labels import label_text
from xl_logreg.table.read.source import SHEET_ROWS

_ROW = "\0"  # stands for the row number in a formula that is filled down
_OUTCOME, _WEIGHT = 1, 2  # columns


class _Given(NamedTuple):
    heading: str
    cells: Sequence[Any]
    style: Style
    width: int


def add_scored_data(book: Book, analysis: Analysis) -> None:
    sheet, dataset = book.add_sheet(SCORED_SHEET), analysis.fitted.dataset
    labels = [label_text(label) for label in dataset.classes]
    top = len(labels) + 9
    height = min(len(dataset.y), SHEET_ROWS - top - 1)
    given, scores = _given_columns(dataset, height), analysis.scored.scores[..., :height]
    places = [f"{xl_col_to_name(column)}{_ROW}" for column in range(len(given) + 2 * len(labels))]
    inputs = {column.heading: place for column, place in zip(given, places, strict=False)}
    results = outputs(analysis, inputs, places[len(given) :], scores)

    widths = [column.width for column in given]
    widths += [writer.pixels([result.heading, *labels], 90, 200) for result in results]
    widths[0] = writer.pixels([f"Actual {label}" for label in labels], 100)
    for column, label in enumerate(labels, 1):
        widths[column] = max(widths[column], writer.pixels([f"Predicted {label}"], most=200))
    sheet.widths(widths)
    sheet.title(SCORED_SHEET)

    for column, (heading, cells, style, _) in enumerate(progress(given, "Writing the data")):
        sheet.put_wrapped(top, column, heading, widths[column], writer.header_over(style))
        sheet.put_column(top + 1, column, cells, style)
    remark = f"The {'first ' * (height < len(dataset.y))}{height:,} rows that the fit used."
    if not all([_fill(sheet, top, j, own, widths[j]) for j, own in enumerate(results, len(given))]):  # noqa: C419
        remark += " The model is too long for a plain formula, so its scores are fixed values."
    sheet.put(1, 0, remark, NOTE)

    weights = None if dataset.weights is None else dataset.weights[:height]
    predicted = analysis.fitted.model.family.predicted(scores, analysis.options.cut)
    counts = count_pairs(dataset.y[:height], predicted, weights, len(labels))
    _put_confusion(sheet, analysis, counts, range(top + 1, top + height + 1), widths)


def _given_columns(dataset: Dataset, height: int) -> list[_Given]:
    rows = np.arange(height) if dataset.rows is None else dataset.rows[:height]
    numbers = (rows + dataset.outcome_column.first_row).tolist()
    outcomes = np.array(dataset.classes, object)[dataset.y[:height]].tolist()
    given = [
        _Given("Source row", numbers, {"align": "left"}, 0),
        _Given(
            dataset.outcome, outcomes, RIGHT, writer.pixels([dataset.outcome, *dataset.classes])
        ),
    ]
    if dataset.weights is not None:
        given.append(_Given("Weight", dataset.weights[:height].tolist(), RIGHT, 80))
    for column in dataset.table.columns:
        if levels := dataset.levels.get(column.name):  # spelt as the formulas expect them
            cells = np.array(levels, object)[dataset.values[column.name][:height]].tolist()
        else:
            cells = writer.column_cells(column)[rows].tolist()
        given.append(_Given(column.name, cells, *writer.column_look(column, cells)))
    return given


def _fill(sheet: Sheet, top: int, column: int, result: Output, width: int) -> bool:
    """Whether the formula was short enough to use."""
    sheet.put_wrapped(top, column, result.heading, width, writer.RESULT_HEADER)
    values, cell_format = result.values.tolist(), sheet.book.format(result.style)
    if len(result.formula.replace(_ROW, str(top + len(values) + 1))) > LONGEST_FORMULA:
        sheet.put_column(top + 1, column, values, result.style)
        return False
    for row, value in enumerate(progress(values, "Writing formulas"), top + 1):
        formula = result.formula.replace(_ROW, str(row + 1))
        sheet.raw.write_formula(row, column, formula, cell_format, value)
    return True


def _put_confusion(
    sheet: Sheet, analysis: Analysis, counts: Array, rows: range, widths: Sequence[int]
) -> None:
    dataset = analysis.fitted.dataset
    actual, weights, predicted = (
        xl_range_abs(rows[0], column, rows[-1], column)
        for column in (_OUTCOME, _WEIGHT, len(widths) - 1)
    )
    if analysis.is_binary:
        sheet.put(2, 0, "Threshold", {"bold": True})
        sheet.put(2, 1, analysis.options.cut, INPUT)
        share = {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": 1}
        sheet.raw.data_validation(2, 1, 2, 1, share)
    sheet.put(4, 0, None, HEADER)
    for i, label in enumerate(dataset.classes):
        text = label_text(label)
        sheet.put_wrapped(4, i + 1, f"Predicted {text}", widths[i + 1], HEADER | RIGHT)
        sheet.put_wrapped(5 + i, 0, f"Actual {text}", widths[0], {})
        for j, guess in enumerate(dataset.classes):
            # COUNTIFS would read a label such as ">5" or "a*" as a pattern.
            factors = [f"({actual}={literal(label)})", f"({predicted}={literal(guess)})"]
            product = "*".join(factors + [weights] * (dataset.weights is not None))
            style = RIGHT | {"bold": i == j}
            sheet.formula(5 + i, j + 1, f"=SUMPRODUCT({product})", counts[i, j], style)
    size = len(counts)
    diagonal = "+".join(f"{xl_col_to_name(i + 1)}{6 + i}" for i in range(size))
    formula = f"=({diagonal})/SUM({xl_range_abs(5, 1, 4 + size, size)})"
    sheet.put(6 + size, 0, "Accuracy", {"bold": True})
    sheet.formula(6 + size, 1, formula, counts.trace() / counts.sum(), RESULT | PERCENT)
