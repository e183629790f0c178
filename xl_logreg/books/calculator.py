"""The report's two live sheets, in native formulas: one case to type, and all rows scored."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name, xl_range_abs

from xl_logreg.analysis.model import Model
from xl_logreg.analysis.options import Options
from xl_logreg.analysis.scoring import predicted_classes, probability_name
from xl_logreg.books import writer
from xl_logreg.books.cases import put_case, typical_case
from xl_logreg.books.findings import Analysis
from xl_logreg.books.writer import HEADER, INPUT, NOTE, PERCENT, RESULT, RIGHT, Book, Sheet
from xl_logreg.core import Array
from xl_logreg.core.metrics import count_pairs
from xl_logreg.core.objective import probabilities
from xl_logreg.sheet.formula import (
    LONGEST_FORMULA,
    probability_formula,
    score_formula,
    text_literal,
)
from xl_logreg.table.labels import Label, label_text
from xl_logreg.table.sample import Sample
from xl_logreg.table.source import SHEET_ROWS

THRESHOLD = "'Scored data'!$B$3"
_TOO_LONG = (
    "This model is too long for a plain formula, so its probabilities here are fixed values."
)
_ROW = "\0"  # stands for the row number in a formula that is filled down


def _outputs(
    model: Model, inputs: Mapping[str, str], places: Sequence[str], scores: Array, options: Options
) -> list[tuple[str, str, Array]]:
    """Heading, formula and values of each result. `places` are the cells that they will fill."""
    labels = [_literal(label) for label in model.labels]
    shares = probabilities(scores)
    predictions = np.array(model.labels, object)[predicted_classes(scores, options)]
    if len(labels) == 2:
        return [
            (probability_name(model, 1), probability_formula(model, inputs), shares[1]),
            ("Prediction", f"=IF({places[0]}>={THRESHOLD},{labels[1]},{labels[0]})", predictions),
        ]
    count = len(labels)
    odds = ["0", *places[: count - 1]]
    top = f"MAX(0,{odds[1]}:{odds[-1]})"
    total = "+".join(f"EXP({cell}-{top})" for cell in odds)
    chances = f"{places[count - 1]}:{places[2 * count - 2]}"
    return [
        *(
            (f"Log odds: {name}", score_formula(model, k, inputs), scores[k])
            for k, name in enumerate(model.contrasts())
        ),
        *(
            (probability_name(model, k), f"=EXP({odds[k]}-{top})/({total})", shares[k])
            for k in range(count)
        ),
        (
            "Prediction",
            f"=CHOOSE(MATCH(MAX({chances}),{chances},0),{','.join(labels)})",
            predictions,
        ),
    ]


def _literal(label: Label) -> str:
    return text_literal(label) if isinstance(label, str) else label_text(label)


def _style(heading: str) -> writer.Style:
    return RIGHT | (
        PERCENT
        if heading.startswith("P(")
        else writer.DECIMALS
        if heading.startswith("Log")
        else {}
    )


def add_calculator(book: Book, analysis: Analysis) -> None:
    sheet, sample, model = (
        book.add_sheet("Calculator"),
        analysis.fitted.sample,
        analysis.fitted.model,
    )
    case, levels = typical_case(sample), sample.design.levels
    first_output, first_input = 4, 6 + (2 if analysis.is_binary else 2 * len(model.labels))
    places = [f"B{first_output + offset + 1}" for offset in range(2 * len(model.labels))]
    values = {n: np.array([levels[n].index(v) if levels[n] else v]) for n, v in case.items()}
    inputs = {name: f"B{row}" for row, name in enumerate(case, first_input + 1)}
    outputs = _outputs(model, inputs, places, model.scores(values, 1), analysis.options)
    all_labels = [label for own in [*levels.values(), model.labels] for label in own]
    widths = [
        writer.pixels([*case, *(o[0] for o in outputs)], 200, 420),
        writer.pixels(all_labels, 130),
        300,
    ]
    sheet.widths(widths)
    sheet.title("Calculator")
    if any(len(formula) > LONGEST_FORMULA for _, formula, _ in outputs):
        sheet.put(1, 0, "This model is too long for a plain formula. Use LOGREG_PROB.", NOTE)
        return
    sheet.put(
        1, 0, "Type a case in the yellow cells. A blank or an unknown level gives #N/A.", NOTE
    )
    sheet.section(first_input - 1, "Case", 0, 2)
    put_case(sheet, first_input, sample, case, widths[0])
    _put_guides(sheet, first_input, sample)
    sheet.section(first_output - 1, f"Result for {sample.outcome}", 0, 2)
    for row, (heading, formula, (value,)) in enumerate(outputs, first_output):
        sheet.put_wrapped(row, 0, heading, widths[0], {})
        sheet.formula(
            row, 1, formula, value, _style(heading) | ({} if heading.startswith("Log") else RESULT)
        )


def _put_guides(sheet: Sheet, top: int, sample: Sample) -> None:
    """Drop-downs read hidden cells, since a typed list cannot hold commas or much text."""
    listed, hidden = 0, 4
    for row, (name, levels) in enumerate(sample.design.levels.items(), top):
        if levels:
            sheet.put_column(top + listed, hidden, levels, {})
            source = "=" + xl_range_abs(
                top + listed, hidden, top + listed + len(levels) - 1, hidden
            )
            sheet.raw.data_validation(row, 1, row, 1, {"validate": "list", "source": source})
            listed += len(levels)
            guide = "choose from the list"
        else:
            ends = (sample.values[name].min(), sample.values[name].max())
            guide = "the data run from {} to {}".format(*(sample.shown(name, end) for end in ends))
        sheet.put(row, 2, guide, NOTE | {"indent": 1})
    sheet.raw.set_column(hidden, hidden, None, None, {"hidden": True})


def add_scored_data(book: Book, analysis: Analysis) -> None:
    """One row for each observation that the fit used, below the confusion table."""
    sheet, sample, model = (
        book.add_sheet("Scored data"),
        analysis.fitted.sample,
        analysis.fitted.model,
    )
    top = len(model.labels) + 9
    height = min(len(sample.y), SHEET_ROWS - top - 1)
    rows = np.arange(height) if sample.rows is None else sample.rows[:height]
    columns: list[tuple[str, Sequence[Any], writer.Style, int]] = [
        ("Source row", (rows + sample.outcome_column.first_row).tolist(), {"align": "left"}, 0),
        (
            sample.outcome,
            np.array(model.labels, object)[sample.y[:height]].tolist(),
            RIGHT,
            writer.pixels([sample.outcome, *model.labels]),
        ),
    ]
    if sample.weights is not None:
        columns.append(("Weight", sample.weights[:height].tolist(), RIGHT, 80))
    inputs = {}
    for source in sample.table.columns:
        if source.name in sample.design.levels:
            inputs[source.name] = f"{xl_col_to_name(len(columns))}{_ROW}"
        levels, values = sample.design.levels.get(source.name), sample.values.get(source.name)
        cells = (
            np.array(levels, object)[values[:height]]
            if levels and values is not None
            else writer.column_cells(source)[rows]
        )
        columns.append((source.name, cells.tolist(), *writer.column_look(source, cells.tolist())))

    places = [
        f"{xl_col_to_name(len(columns) + offset)}{_ROW}" for offset in range(2 * len(model.labels))
    ]
    scores = analysis.scored.scores[..., :height]
    outputs = _outputs(model, inputs, places, scores, analysis.options)
    headings = [f"Predicted {label_text(label)}" for label in model.labels]
    widths = [width for *_, width in columns] + [
        writer.pixels([heading, *model.labels], 90, 200) for heading, _, _ in outputs
    ]
    widths[0] = writer.pixels([f"Actual {label_text(label)}" for label in model.labels], 100)
    for column, heading in enumerate(headings, 1):
        widths[column] = max(widths[column], writer.pixels([heading], most=200))
    sheet.widths(widths)
    sheet.title("Scored data")
    remarks = [
        f"The {height:,} rows that the fit used."
        if height == len(sample.y)
        else f"The first {height:,} rows, which is all that fit."
    ]

    for column, (heading, values_in_column, style, _) in enumerate(
        writer.progress(columns, "Writing the data")
    ):
        sheet.put_wrapped(top, column, heading, widths[column], writer.header_over(style))
        sheet.put_column(top + 1, column, values_in_column, style)
    for column, (heading, formula, results) in enumerate(outputs, len(columns)):
        sheet.put_wrapped(top, column, heading, widths[column], writer.RESULT_HEADER)
        if len(formula.replace(_ROW, str(top + height + 1))) > LONGEST_FORMULA:
            sheet.put_column(top + 1, column, results.tolist(), _style(heading))
            remarks[1:] = [_TOO_LONG]
            continue
        cell_format, cached = book.format(_style(heading)), results.tolist()
        for offset in writer.progress(range(height), "Writing formulas"):
            row = top + 1 + offset
            sheet.raw.write_formula(
                row, column, formula.replace(_ROW, str(row + 1)), cell_format, cached[offset]
            )
    sheet.put(1, 0, " ".join(remarks), NOTE)

    def cells_of(column: int) -> str:
        return xl_range_abs(top + 1, column, top + height, column)

    weights = None if sample.weights is None else sample.weights[:height]
    counts = count_pairs(
        sample.y[:height], predicted_classes(scores, analysis.options), weights, len(headings)
    )
    _put_confusion(
        sheet,
        analysis,
        counts,
        cells_of(1),
        cells_of(len(widths) - 1),
        "" if weights is None else f"*{cells_of(2)}",
        widths,
    )


def _put_confusion(
    sheet: Sheet,
    analysis: Analysis,
    counts: Array,
    actual: str,
    predicted: str,
    weighted: str,
    widths: Sequence[int],
) -> None:
    labels = analysis.fitted.model.labels
    if analysis.is_binary:
        sheet.put(2, 0, "Threshold", {"bold": True})
        sheet.put(2, 1, analysis.options.cut, INPUT)
        sheet.raw.data_validation(
            2, 1, 2, 1, {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": 1}
        )
    sheet.put(4, 0, None, HEADER)
    for index, label in enumerate(labels):
        sheet.put_wrapped(
            4, index + 1, f"Predicted {label_text(label)}", widths[index + 1], HEADER | RIGHT
        )
        sheet.put_wrapped(5 + index, 0, f"Actual {label_text(label)}", widths[0], {})
        for column, guess in enumerate(labels):
            # COUNTIFS would read a label such as ">5" or "a*" as a pattern.
            formula = f"=SUMPRODUCT(({actual}={_literal(label)})*({predicted}={_literal(guess)}){weighted})"
            sheet.formula(
                5 + index,
                column + 1,
                formula,
                counts[index, column],
                RIGHT | {"bold": index == column},
            )
    last = 4 + len(labels)
    diagonal = "+".join(f"{xl_col_to_name(index + 1)}{6 + index}" for index in range(len(labels)))
    sheet.put(last + 2, 0, "Accuracy", {"bold": True})
    formula = f"=({diagonal})/SUM({xl_range_abs(5, 1, last, len(labels))})"
    sheet.formula(last + 2, 1, formula, counts.trace() / counts.sum(), RESULT | PERCENT)
