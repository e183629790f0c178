"""Cells that offer a list of values."""

from collections.abc import Sequence

from xl_logreg.books.writer import Sheet

# Calc 25.2 throws away, without a word, whatever is typed against a list whose alert is off.
_OPEN = {"error_type": "information", "error_message": "This is not in the list. OK keeps it."}


def drop_down(
    sheet: Sheet, area: tuple[int, int, int, int], choices: Sequence[str] | str, is_closed: bool
) -> None:
    """`choices` are our own words, or a reference to cells."""
    source = f"={choices}" if isinstance(choices, str) else list(choices)
    rule = {"validate": "list", "source": source}
    sheet.raw.data_validation(*area, rule if is_closed else rule | _OPEN)
