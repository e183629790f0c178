"""Finds where a table starts: below any title and blank rows, with or without a header row."""

from collections.abc import Collection, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

from xl_logreg.errors import LogRegError
from xl_logreg.table.labels import label_key
from xl_logreg.table.read.cells import ErrorCell, is_blank, read_cell
from xl_logreg.table.read.source import Rows
from xl_logreg.table.read.spelling import MISSING_WORDS, looks_numeric

ROWS_EXAMINED = 60
_NUMBER_TYPES = {float, int, bool}
# A gap is a missing value or an error: filled, but no evidence of a name or of a number.
BLANK, GAP, NUMBER, TEXT = range(4)


class Top(NamedTuple):
    header: int | None
    start: int


class _Row(NamedTuple):
    position: int
    cells: Sequence[Any]
    kinds: list[int]

    def count_of(self, kind: int, columns: Collection[int]) -> int:
        return sum(self.kinds[column] == kind for column in columns)


def find_top(parts: Sequence[Rows], headers: bool | None, names: Collection[str] = ()) -> Top:
    """`parts` lie side by side, x first. `names` are the keys of a model's predictors."""
    first = [cell for part in parts for cell in part[0]]
    if not headers and _NUMBER_TYPES.issuperset(map(type, first)):
        return Top(None, 0)
    joined = ([cell for piece in pieces for cell in piece] for pieces in zip(*parts, strict=True))
    filled = ((at, row) for at, row in enumerate(joined) if not all(map(is_blank, row)))
    rows = [_Row(at, row, list(map(_kind, row))) for at, row in islice(filled, ROWS_EXAMINED)]
    if not rows:
        return Top(None, 0)

    body = rows[len(rows) // 2 :]
    columns = [[row.kinds[column] for row in body] for column in range(len(first))]
    used = [column for column, kinds in enumerate(columns) if any(kinds)]
    numeric = [j for j in used if columns[j].count(NUMBER) >= max(columns[j].count(TEXT), 1)]

    def is_sparse(row: _Row) -> bool:
        return 2 * row.count_of(BLANK, used) >= len(used)

    if numeric:
        is_data = [
            row.count_of(NUMBER, numeric) and not row.count_of(TEXT, numeric) and not is_sparse(row)
            for row in rows
        ]
        above = rows[: is_data.index(True)] if True in is_data else rows[:-1]
        if headers and not any(not is_sparse(row) for row in above):
            above = rows[: len(above) + 1]
    else:
        above = rows[: max(min(10, len(rows) // 2), 1)]

    header = None
    if headers is not False:
        header = next(
            (row for row in rows[: len(above) + 1] if _names_in(row, names) == len(names) > 0), None
        )
        if len(rows) == 1 and not headers:
            header = None if len(names) == 1 else header  # a level may bear its column's name
        if header is None and above:
            best = _fullest(above, body, used)
            if headers or _is_header(best, parts, used, numeric, names):
                header = best
    if header is not None:
        return Top(header.position, header.position + 1)
    titles = [row for row in above if is_sparse(row) and row.count_of(TEXT, numeric)]
    is_title = titles and len(titles) == len(above)
    return Top(None, titles[-1].position + 1 if is_title else 0)


def _kind(cell: object) -> int:
    value = read_cell(cell)
    if value is None:
        return BLANK
    if isinstance(value, str):
        return (
            GAP if value.casefold() in MISSING_WORDS else NUMBER if looks_numeric(value) else TEXT
        )
    return GAP if isinstance(value, ErrorCell) else NUMBER


def _names_in(row: _Row, names: Collection[str]) -> int:
    return len({label_key(cell) for cell in row.cells if isinstance(cell, str)} & set(names))


def _fullest(rows: list[_Row], body: list[_Row], used: list[int]) -> _Row:
    """Of equally full rows the first, so that a row of data is never passed over as a title.

    The upper is a title after all if a blank row follows it and the lower is unlike the data.
    """
    best = rows[0]
    for previous, row in pairwise(rows):
        extra = best.count_of(BLANK, used) - row.count_of(BLANK, used)
        recurs = any(
            row.cells[j] == other.cells[j]
            for other in body
            for j in used
            if row.kinds[j] == TEXT == other.kinds[j] and other is not row
        )
        has_gap = row.position > previous.position + 1
        is_wordier = row.count_of(TEXT, used) > best.count_of(TEXT, used)
        if extra > 0 or (
            not extra
            and (is_wordier or (has_gap and not recurs and not row.count_of(NUMBER, used)))
        ):
            best = row
    return best


def _is_header(
    row: _Row, parts: Sequence[Rows], used: list[int], numeric: list[int], names: Collection[str]
) -> bool:
    if 2 * row.count_of(BLANK, used) > len(used):
        return False
    if row.count_of(TEXT, numeric):
        figures = [str(row.cells[j]) for j in numeric if row.kinds[j] == NUMBER]
        return all(_is_year(figure) for figure in figures)
    if row.count_of(NUMBER, used) or not row.count_of(TEXT, used):
        return False
    if names:
        return _names_in(row, names) > 0 and len(names) > 1
    return _stands_out(row, parts)


def _is_year(figure: str) -> bool:
    digits = figure.strip().removesuffix(".0")
    return len(digits) == 4 and digits.isdecimal() and 1900 <= int(digits) <= 2100


def _stands_out(row: _Row, parts: Sequence[Rows]) -> bool:
    """In a table of text alone, names are the cells that do not recur below."""
    columns = [cells for part in parts for cells in zip(*part[row.position + 1 :], strict=True)]
    unique = [
        label_key(cell) not in map(label_key, {other for other in below if isinstance(other, str)})
        for cell, below, kind in zip(row.cells, columns, row.kinds, strict=False)
        if kind == TEXT
    ]
    if not any(unique):
        return False
    if unique[-1] or all(unique[:-1]):
        return True
    raise LogRegError(
        f'Row {row.position + 1} may hold names or data. Set the option "headers" to TRUE or FALSE.'
    )
