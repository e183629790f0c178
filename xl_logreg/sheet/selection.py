"""Finds the table that a button or a menu should work on.

Calc's own Python runs this file too, so it imports nothing but the standard library.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

# Names in a built workbook. They are part of its stored format.
DATA, MODEL, SETTINGS = "LogReg_Data", "Model", "Settings"
PICTURE, BUTTON_MACRO = "LogRegBoundary", "LogRegDrawChart"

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


class Job(NamedTuple):
    x: Any
    y: Any  # None where it is the last column of x
    options: list[Any]
    model: Any = None


def gather(host: Host) -> Job:
    if host.has_name(DATA):
        return Job(host.values(DATA), None, [host.values(SETTINGS)], host.values(MODEL))
    for arguments in calls(host.selected_formula(), "LOGREG_FIT"):
        if len(arguments) >= 2:
            x, y, *options = (_evaluate(host, argument) for argument in arguments)
            return Job(x, y, options)
    return Job(host.selected_table(), None, [])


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
