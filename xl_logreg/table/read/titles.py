"""Looks past the titles for the one row that could be the header."""

from collections.abc import Collection
from itertools import pairwise

from xl_logreg.table.read.glance import Glance, Kind, Row

_MOST_TITLES = 10
_COMMENT_STARTS = ("# ", "% ", "@")


def likeliest_header(glance: Glance) -> Row:
    """Wordy rows above the data stand in stacks. Each offers a row, and the last good one wins."""
    above = rows_down_to_data(glance)
    offered = [_below_titles(glance, stack) for stack in _stacks(glance, above)]
    full = [row for row in offered if not glance.is_sparse(row) or is_completed(glance, row)]
    if fresh := [row for row in full if not glance.has_recurring_words(row)]:
        return fresh[-1]
    if full:
        return full[0]
    if offered and not glance.is_wordy(above[-1]):
        return offered[-1]
    return next((row for row in above if not glance.is_sparse(row)), above[0])


def rows_down_to_data(glance: Glance) -> list[Row]:
    """Through the first row that is surely data: by its numbers, or else by its recurring words."""

    def is_data(row: Row) -> bool:
        if glance.numeric:
            return glance.is_plain_data(row)
        return not glance.is_sparse(row) and glance.has_recurring_words(row)

    rows = glance.rows if glance.numeric else glance.rows[:_MOST_TITLES]
    return rows[: next((count for count, row in enumerate(rows, 1) if is_data(row)), None)]


def _stacks(glance: Glance, rows: list[Row]) -> list[list[Row]]:
    stacks: list[list[Row]] = []
    for row in rows:
        if glance.is_wordy(row) and not glance.is_plain_data(row):
            if not stacks or stacks[-1][-1].position + 1 < row.position:
                stacks.append([])
            stacks[-1].append(row)
    return stacks


def _below_titles(glance: Glance, stack: list[Row]) -> Row:
    return next(
        (row for row, lower in pairwise(stack) if not _is_title(glance, row, lower)), stack[-1]
    )


def _is_title(glance: Glance, row: Row, lower: Row) -> bool:
    """A comment, a lone text, or group names with gaps or repeats over a row that names it all."""
    if str(row.cells[0]).startswith(_COMMENT_STARTS):
        return not glance.has_recurring_words(lower)
    is_sparse = glance.is_sparse(row)
    if not is_sparse and glance.has_recurring_words(lower):
        return False
    names, width = len(row.labels), len(glance.used)
    has_repeats = names < len(row.cells) - row.kinds.count(Kind.BLANK)
    has_row_names = not lower.key(glance.used[0])
    lower_names_all = len(lower.labels) + has_row_names >= width
    return names < 2 <= width or ((is_sparse or has_repeats) and lower_names_all)


def is_completed(glance: Glance, row: Row) -> bool:
    """Whether a wordy row directly below fills in its gaps."""
    lower = next((other for other in glance.rows if other.position == row.position + 1), None)
    if lower is None or not glance.is_wordy(lower) or glance.has_recurring_words(lower):
        return False
    return all(row.key(place) or lower.key(place) for place in glance.used)


def first_below_titles(glance: Glance, levels: Collection[str]) -> int:
    """Where the data start if there is no header. `levels` are the keys of a model's."""
    start = 0
    for row in glance.rows if len(glance.used) > 1 else ():
        words = (row.key(place) for place in row.places(Kind.TEXT, glance.numeric))
        if not glance.is_sparse(row) or all(word in levels for word in words):
            break
        start = row.position + 1
    return start
