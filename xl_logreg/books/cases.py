"""Cells in which the user types one case: the predictors' names, with their values beside them."""

from collections.abc import Mapping

from xl_logreg.books.writer import DATE, INPUT, Sheet
from xl_logreg.table.labels import Label
from xl_logreg.table.sample import Sample


def typical_case(sample: Sample) -> dict[str, Label]:
    case: dict[str, Label] = {}
    for name, levels in sample.design.levels.items():
        value = sample.typical(name)
        rounded = float(f"{value:.4g}")
        is_close = (
            abs(rounded - value) <= sample.values[name].std() / 100 and name not in sample.dates
        )
        case[name] = levels[int(value)] if levels else rounded if is_close and value % 1 else value
    return case


def put_case(sheet: Sheet, top: int, sample: Sample, case: Mapping[str, Label], width: int) -> None:
    for row, (name, value) in enumerate(case.items(), top):
        sheet.put_wrapped(row, 0, name, width, {})
        sheet.put(row, 1, value, INPUT | {"shrink": True} | (DATE if name in sample.dates else {}))
