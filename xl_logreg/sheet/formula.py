"""A model as a plain formula, using only IF, TRIM, LOWER, LEFT, CHAR, MIN, EXP and NA."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from xl_logreg.analysis.block import as_model
from xl_logreg.analysis.model import Model
from xl_logreg.analysis.options import Options
from xl_logreg.analysis.twin import twin
from xl_logreg.errors import LogRegError
from xl_logreg.table.design import Design
from xl_logreg.table.design.wording import formula_number
from xl_logreg.table.labels import Label, label_key, label_text
from xl_logreg.table.read.cells import read_cell
from xl_logreg.table.read.source import SHEET_COLUMNS, SHEET_ROWS

LONGEST_FORMULA = 8192
_ADDRESS = re.compile(r"(\$?)([A-Z]{1,3})(\$?[1-9]\d{0,6})", re.ASCII)


@twin()
def formula(model: object, first_cell: object, options: Options) -> str:
    """A formula for the event's probability, for predictors side by side from `first_cell`."""
    known = as_model(model)
    known.require_event("LOGREG_FORMULA")
    match = _ADDRESS.fullmatch(str(read_cell(first_cell)).upper())
    row, first = xl_cell_to_rowcol(match.group()) if match else (0, 0)
    if not match or row >= SHEET_ROWS or first + len(known.design.levels) > SHEET_COLUMNS:
        raise LogRegError('first_cell must be the address of a cell as text. Write it like "A2".')
    cells = {
        name: f"{match[1]}{xl_col_to_name(first + offset)}{match[3]}"
        for offset, name in enumerate(known.design.levels)
    }
    text = probability_formula(known, cells)
    if len(text) > LONGEST_FORMULA:
        raise LogRegError(
            f"The formula would have {len(text):,} characters, and Excel allows "
            f"{LONGEST_FORMULA:,}. Use fewer terms or shorter labels, or use LOGREG_PROB."
        )
    return text


def probability_formula(model: Model, cells: Mapping[str, str]) -> str:
    # EXP overflows above 709, where the probability is zero to 300 places.
    return _guarded(model, cells, f"1/(1+EXP(MIN(700,-({_score(model, 0, cells)}))))")


def score_formula(model: Model, contrast: int, cells: Mapping[str, str]) -> str:
    """The log odds of one class against the base."""
    return _guarded(model, cells, _score(model, contrast, cells))


def _guarded(model: Model, cells: Mapping[str, str], result: str) -> str:
    """A blank would count as zero, and an unknown level as the reference."""
    checks = []
    for name, levels in model.design.levels.items():
        if not all(isinstance(level, str) for level in levels) or not levels:
            checks.append(f'(TRIM({cells[name]})<>"")')
        if levels:
            matches = "+".join(_is_level(cells[name], level, levels) for level in levels)
            checks.append(f"({matches}=1)")
    return f"=IF({'*'.join(checks)},{result},NA())"


def _score(model: Model, contrast: int, cells: Mapping[str, str]) -> str:
    design, coefficients = model.design, model.matrix[contrast].tolist()
    text = formula_number(coefficients[0])
    for index in design.estimated:
        factors = (factor.formula(_Row(design, cells)) for factor in design.terms[index])
        text += "*".join([formula_number(coefficients[index + 1], "+"), *factors])
    return text


class _Row(NamedTuple):
    design: Design
    cells: Mapping[str, str]

    def number(self, name: str) -> str:
        return self.cells[name]

    def is_level(self, name: str, level: Label) -> str:
        return _is_level(self.cells[name], level, self.design.levels[name])


def _is_level(cell: str, level: Label, levels: Sequence[Label]) -> str:
    # Unlike MATCH, = has no wildcards. Whether it ignores case is a setting in Calc.
    if not any(isinstance(other, str) for other in levels):
        return f"({cell}+0={formula_number(float(level))})"
    text = re.sub(" +", " ", label_text(level))
    if (key := label_key(level)).startswith("…") and len(text) > len(key):  # a clipped label
        prefix = text.removesuffix(key)
        return f"(LOWER(LEFT(TRIM({cell}),{len(prefix)}))={_lowered(prefix)})"
    return f"(LOWER(TRIM({cell}))={_lowered(text)})"


def _lowered(text: str) -> str:
    """Beyond ASCII, Python and a spreadsheet may not agree on lower case."""
    return literal(text.lower()) if text.isascii() else f"LOWER({literal(text)})"


def literal(text: Label) -> str:
    if not isinstance(text, str):
        return label_text(text)
    quoted = '"' + text.replace('"', '""') + '"'
    # Break up what a file writer would take for an escape, a function or a trimmed range.
    quoted = re.sub(r"_(?=x[0-9a-fA-F]{4}_)|[A-Z](?=\s*\()|\.(?=:)|:(?=\.)", r'\g<0>"&"', quoted)
    return re.sub(r"[\x00-\x1f]", lambda control: f'"&CHAR({ord(control.group())})&"', quoted)
