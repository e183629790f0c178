"""Calc passes a single empty cell as 0, and does not say which formula is calling.

So when a lone 0 arrives, we look at what the document's calls have in that place.
"""

import re
import time
from typing import Any

from .client import WorkerError
from .document import FORMULAS, resolve
from .selection import calls

_MAY_BE_REFERENCE = re.compile(r"(INDEX|OFFSET|INDIRECT|[XVH]?LOOKUP|IF\w*|CHOOSE|SWITCH)\(")
_ONE_RECALCULATION = 0.05  # seconds: nobody edits a cell between two calls this close
_recent: dict[tuple[str, str, int], tuple[float, set[str]]] = {}


def restore_blanks(document: Any, function: str, values: list[Any], required: int) -> list[Any]:
    for position, value in enumerate(values):
        follows_lambda = position > required and str(values[position - 1]).lower() == "lambda"
        if value not in (0.0, ((0.0,),)) or follows_lambda:  # where 0 and blank mean the same
            continue
        found = _sources(document, function, position)
        if found == {"blank"}:
            values[position] = None
        elif "blank" in found or "unknown" in found:
            raise WorkerError(
                f"Argument {position + 1} is 0 or an empty cell, and Calc passes both as 0. "
                'Give the whole column at once, or write the cell as A2&"", which keeps a blank.'
            )
    return values


def _sources(document: Any, function: str, position: int) -> set[str]:
    key, started = (document.RuntimeUID, function, position), time.monotonic()
    until, found = _recent.get(key, (0.0, set()))
    is_dear = started < until
    if not is_dear:
        found = {
            _source(document, sheet, arguments[position])
            for sheet in document.Sheets
            for cells in sheet.queryContentCells(FORMULAS)
            for formula in {formula for row in cells.FormulaArray for formula in row}
            if function in formula.upper()
            for arguments in calls(formula, function)
            if len(arguments) > position
        } - {"other"}
        is_dear = time.monotonic() - started > _ONE_RECALCULATION
    _recent[key] = (time.monotonic() + _ONE_RECALCULATION if is_dear else 0.0, found)
    return found


def _source(document: Any, sheet: Any, argument: str) -> str:
    """Whether this argument could be the 0. A formula's value is not read: it may be running."""
    if _MAY_BE_REFERENCE.match(argument):
        return "unknown"
    try:
        cells = resolve(document, sheet, argument)
    except LookupError:
        return "other" if re.fullmatch(r'".*"|\{.*\}|[\d.]*[1-9][\d.]*|', argument) else "zero"
    if cells.Rows.Count * cells.Columns.Count > 1:
        return "other"
    cell = cells.getCellByPosition(0, 0)
    if cell.Type.value == "VALUE":
        return "other" if cell.Value else "zero"
    return {"EMPTY": "blank", "FORMULA": "zero"}.get(cell.Type.value, "other")
