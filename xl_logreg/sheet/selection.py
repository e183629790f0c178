"""Finds the table that a button or a menu should work on, in any host.

Calc's own Python runs this file too, so it imports nothing but the standard library.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

# Names in a built workbook. They are part of its stored format.
PICTURE, BUTTON_MACRO, REPORT_MACRO = "LogRegBoundary", "LogRegDrawChart", "LogRegWriteReport"
MODEL, SETTINGS = "Model", "Settings"
DATA = "LogReg_Data"  # marks a sheet of format 1, where all three names are the sheet's own
LIVE = "LogReg_Live"  # marks each sheet of format 2, where the other names are the workbook's
# The first cell of each result. In Excel, a name such as LogReg_Fit would hide the function.
CORNER, FIT = "LogReg_At_", "LogReg_At_Fit"
LAYOUT, TABLE, BLOCK, SCORES = "LogReg_Layout", "LogReg_Table", "LogReg_Block", "LogReg_Scores"
FRAME, STATE, DRAWN = "LogReg_Frame", "LogReg_State", "LogReg_Drawn"

_TOKEN = re.compile(r'"(?:[^"]|"")*"|\'(?:[^\']|\'\')*\'|[\w.]+\(|.', re.DOTALL)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(E[-+]?\d+)?%?", re.IGNORECASE)


class SelectionError(ValueError):
    """Has a message for the user, like LogRegError, which cannot be imported in Calc."""


class Host(Protocol):
    def has_name(self, name: str) -> bool:
        """Whether the active sheet defines it."""

    def values(self, reference: str) -> Any:
        """The rows of cells at an address or a name. Raises LookupError if it is neither."""

    def selected_formula(self) -> str:
        """The formula in the selected cell, or of the array that it is part of."""

    def selected_table(self) -> Any:
        """The selected cells, or the block around a single one."""

    def write(self, name: str, rows: Any) -> None:
        """Puts values into the range that the workbook has under this name."""

    def show_picture(self, content: bytes, frame: str | None) -> None:
        """Replaces the picture where it is. A new one goes at the range named `frame`, or
        without that, on the active sheet to the right of every cell in use."""


class Gathered(NamedTuple):
    x: Any
    y: Any  # None where it is the last column of x
    options: list[Any]
    model: Any = None


class Extents(NamedTuple):
    """Where a workbook's table and model end. Its own formulas keep these cells up to date.

    Hosts and file readers can follow only names of plain ranges, which cannot grow.
    """

    last_row: int
    last_column: int
    outcome: int  # its place among the columns, from 1
    model_top: int
    model_rows: int
    model_columns: int
    problem: str  # with the table of variables


def read_extents(values: Callable[[str], Any]) -> Extents:
    try:
        *numbers, problem = (row[0] for row in values(LAYOUT))
        return Extents._make([*map(int, numbers), problem or ""])
    except (LookupError, TypeError, ValueError):
        raise SelectionError(
            "Cells that this workbook needs were deleted. Undo that, or copy the data to a new "
            "workbook and choose Analyse this table."
        ) from None


def stored_model(values: Callable[[str], Any]) -> Any:
    """The block of a workbook of format 2, given a way to read the cells under a name."""
    layout = read_extents(values)
    rows = values(BLOCK)[layout.model_top - 1 :][: layout.model_rows]
    return [row[: layout.model_columns] for row in rows]


def redraw(host: Host, draw: Callable[[Gathered], bytes]) -> None:
    is_live = host.has_name(LIVE)
    state = host.values(STATE) if is_live else None  # now, in case a cell is edited meanwhile
    host.show_picture(draw(gather(host)), FRAME if is_live else None)
    if is_live:
        host.write(DRAWN, state)


def gather(host: Host) -> Gathered:
    if host.has_name(LIVE):
        layout = read_extents(host.values)
        if layout.problem:
            raise SelectionError(layout.problem)
        x = [row[: layout.last_column] for row in host.values(TABLE)[: layout.last_row]]
        y = [[row[layout.outcome - 1]] for row in x]
        return Gathered(x, y, [host.values(SETTINGS)], stored_model(host.values))
    if host.has_name(DATA):
        return Gathered(host.values(DATA), None, [host.values(SETTINGS)], host.values(MODEL))
    for arguments in calls(host.selected_formula(), "LOGREG_FIT"):
        if len(arguments) >= 2:
            x, y, *options = (_evaluate(host, argument) for argument in arguments)
            return Gathered(x, y, options)
    return Gathered(host.selected_table(), None, [])


def calls(formula: str, name: str) -> Iterator[list[str]]:
    """The arguments, as text, of each call to a function. Either host's separator will do."""
    open_calls: list[tuple[str, list[str]]] = []
    for token in _TOKEN.findall(formula):
        if token in ")}]" and open_calls:
            opening, arguments = open_calls.pop()
            if opening.upper().rpartition(".")[2] == f"{name}(":
                yield [argument.strip() for argument in arguments]
            token = opening + ",".join(arguments) + token
        elif token[-1] in "({[":
            open_calls.append((token, [""]))
            continue
        elif token in ",;" and open_calls:
            open_calls[-1][1].append("")
            continue
        if open_calls:
            open_calls[-1][1][-1] += token


def _evaluate(host: Host, text: str) -> Any:
    """A constant or a reference. Nothing is calculated."""
    if not text:
        return None
    if text.startswith('"') and _TOKEN.findall(text) == [text]:
        return text[1:-1].replace('""', '"')
    if _NUMBER.fullmatch(text):
        return float(text.rstrip("%")) / (100 if text.endswith("%") else 1)
    if text.upper().removesuffix("()") in ("TRUE", "FALSE"):
        return text.upper().startswith("TRUE")
    try:
        if any(token.endswith("(") for token in _TOKEN.findall(text)):
            raise LookupError(text)
        return host.values(text)
    except LookupError:
        raise SelectionError(
            f"LOGREG_FIT's argument {text[:60]} is not a plain range or value. "
            "Put its result in cells and refer to those, or select the table itself."
        ) from None
