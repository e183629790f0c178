"""The report's calculator: one case to type, and its results in native formulas."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from xlsxwriter.utility import xl_range_abs

from xl_logreg.analysis.predictions import probability_name
from xl_logreg.books import writer
from xl_logreg.books.cases import put_case, typical_case
from xl_logreg.books.findings import Analysis
from xl_logreg.books.writer import DECIMALS, NOTE, PERCENT, RESULT, RIGHT, Book, Sheet, Style
from xl_logreg.core import Array
from xl_logreg.sheet.formula import LONGEST_FORMULA, probability_formula, score_formula
from xl_logreg.sheet.inputs import literal
from xl_logreg.table.dataset import Dataset
from xl_logreg.table.design.terms import Cases

SCORED_SHEET = "Scored data"
_THRESHOLD = f"'{SCORED_SHEET}'!$B$3"
_FIRST_RESULT = 4


class Output(NamedTuple):
    heading: str
    formula: str
    values: Array
    style: Style


def outputs(
    analysis: Analysis, inputs: Mapping[str, str], places: Sequence[str], scores: Array
) -> list[Output]:
    """`inputs` are the predictors' cells, and `places` the cells that these results will fill."""
    model, shares = analysis.fitted.model, analysis.fitted.model.family.probabilities(scores)
    labels = list(map(literal, model.labels))
    if analysis.is_binary:
        formula = probability_formula(model, inputs)
        results = [Output(probability_name(model, 1), formula, shares[1], PERCENT)]
        choice = f"=IF({places[0]}>={_THRESHOLD},{labels[1]},{labels[0]})"
    else:
        results = [
            Output(f"Log odds: {name}", score_formula(model, k, inputs), scores[k], DECIMALS)
            for k, name in enumerate(model.contrasts())
        ]
        odds = ["0", *places[: len(results)]]
        top = f"MAX(0,{odds[1]}:{odds[-1]})"  # subtracted, so that EXP cannot overflow
        total = "+".join(f"EXP({cell}-{top})" for cell in odds)
        chances = f"{places[len(results)]}:{places[2 * len(results)]}"
        results += [
            Output(probability_name(model, k), f"=EXP({cell}-{top})/({total})", shares[k], PERCENT)
            for k, cell in enumerate(odds)
        ]
        choice = f"=CHOOSE(MATCH(MAX({chances}),{chances},0),{','.join(labels)})"
    predictions = np.array(model.labels, object)[
        model.family.predicted(scores, analysis.options.cut)
    ]
    return [*results, Output("Prediction", choice, predictions, RIGHT)]


def add_calculator(book: Book, analysis: Analysis) -> None:
    sheet, dataset = book.add_sheet("Calculator"), analysis.fitted.dataset
    case, levels = typical_case(dataset), dataset.levels
    first_input = _FIRST_RESULT + 2 + (2 if analysis.is_binary else 2 * len(dataset.classes))
    places = [f"B{row + 1}" for row in range(_FIRST_RESULT, first_input)]
    inputs = {name: f"B{row + 1}" for row, name in enumerate(case, first_input)}
    values = {n: np.array([levels[n].index(v) if levels[n] else v]) for n, v in case.items()}
    results = outputs(
        analysis, inputs, places, analysis.fitted.model.scores(Cases(1, levels, values))
    )
    width = writer.pixels([*case, *(result.heading for result in results)], 200, 420)
    labels = [label for own in [*levels.values(), dataset.classes] for label in own]
    sheet.widths([width, writer.pixels(labels, 130), 300])
    sheet.title("Calculator")
    if any(len(result.formula) > LONGEST_FORMULA for result in results):
        sheet.put(1, 0, "This model is too long for a plain formula. Use LOGREG_PROB.", NOTE)
        return
    sheet.put(1, 0, "Type a case in the yellow cells. A blank or unknown level gives #N/A.", NOTE)
    sheet.section(_FIRST_RESULT - 1, f"Result for {dataset.outcome}", 0, 2)
    for row, (heading, formula, (value,), style) in enumerate(results, _FIRST_RESULT):
        sheet.put_wrapped(row, 0, heading, width, {})
        sheet.formula(row, 1, formula, value, style if style is DECIMALS else style | RESULT)
    sheet.section(first_input - 1, "Case", 0, 2)
    put_case(sheet, first_input, dataset, case, width)
    _put_guides(sheet, first_input, dataset)


def _put_guides(sheet: Sheet, top: int, dataset: Dataset) -> None:
    """Drop-downs read hidden cells, since a typed list cannot hold commas or much text."""
    listed, hidden = 0, 4
    for row, (name, levels) in enumerate(dataset.levels.items(), top):
        if levels:
            sheet.put_column(top + listed, hidden, levels, {})
            source = "=" + xl_range_abs(
                top + listed, hidden, top + listed + len(levels) - 1, hidden
            )
            sheet.raw.data_validation(row, 1, row, 1, {"validate": "list", "source": source})
            listed += len(levels)
            guide = "choose from the list"
        else:
            ends = (dataset.values[name].min(), dataset.values[name].max())
            guide = "the data run from {} to {}".format(*(dataset.shown(name, end) for end in ends))
        sheet.put(row, 2, guide, NOTE | {"indent": 1})
    sheet.raw.set_column(hidden, hidden, None, None, {"hidden": True})
