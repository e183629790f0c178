"""Finds where a table starts: below any titles, with a header of one row, several or none."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import Any, NamedTuple, NoReturn

from xl_logreg.errors import LogRegError, setting
from xl_logreg.table.labels import Label, label_key, label_text, tidy
from xl_logreg.table.read.cells import ErrorCell, is_blank, read_cell
from xl_logreg.table.read.grid import Rows
from xl_logreg.table.read.missing import Declared
from xl_logreg.table.read.profile import Kind, Profile, Row, profile_of

# A model's predictors: their names alone, or each name with its levels.
Predictors = Collection[str] | Mapping[str, Sequence[Label]]
_NUMBER_TYPES = {float, int, bool}
_MOST_TITLES = 10


class Top(NamedTuple):
    header: int | None
    start: int


class _Known(NamedTuple):
    """The keys of a model's names and levels."""

    names: set[str]
    levels: set[str]


def find_top(
    parts: Sequence[Rows],
    headers: bool | None,
    predictors: Predictors = (),
    missing: Declared = Declared(),  # noqa: B008
) -> Top:
    """`parts` lie side by side, x first."""
    first = (cell for part in parts for cell in part[0])
    may_name = headers or any(name[:1].isdigit() for name in predictors)
    if not may_name and _NUMBER_TYPES.issuperset(map(type, first)):
        return Top(None, 0)
    profile = profile_of(parts, missing)
    if not profile.rows:
        return Top(None, 0)
    levels = predictors.values() if isinstance(predictors, Mapping) else ()
    known = _Known(set(map(label_key, predictors)), {label_key(v) for own in levels for v in own})
    row = _row_with_names(profile, known) or likeliest_header(profile)
    verdicts = (rule(profile, row, known) for rule in RULES)
    is_header = next((v for v in verdicts if v is not None), False) if headers is None else headers
    if not is_header:
        return Top(None, _below_titles(profile))
    below = [other for other in profile.rows if other.position > row.position]
    further = takewhile(lambda other: _is_further_header(profile, other, known), below[:-1])
    return Top(row.position, [row, *further][-1].position + 1)


def _names_the_predictors(profile: Profile, row: Row, known: _Known) -> bool | None:
    if not known.names or not known.names <= _keys(row):
        return None
    is_text = known.names <= {row.key(j) for j in row.places(Kind.TEXT, range(len(row.cells)))}
    if len(profile.rows) == 1:
        return is_text and not known.names <= known.levels
    if is_text and not _keys(row) <= known.levels:
        return True
    # Names such as 2022 and 2023 do not turn up as data by chance, as 1 and 2 may.
    is_rare = all(len(name) > 2 for name in known.names) and len(known.names) > 1
    is_clear = is_rare or all(map(_is_year, known.names)) or _has_words_above_numbers(profile, row)
    return (is_clear and not is_text) or _refuse_unclear(row)


def _holds_the_models_levels(profile: Profile, row: Row, known: _Known) -> bool | None:
    words = {row.key(place) for place in row.places(Kind.TEXT, profile.used)}
    return False if words <= known.levels else None


def _holds_figures(profile: Profile, row: Row, known: _Known) -> bool | None:
    return None if _is_wordy(profile, row) else False


def _is_a_title(profile: Profile, row: Row, known: _Known) -> bool | None:
    is_lone = 2 * len(row.places(Kind.BLANK, profile.used)) > len(profile.used)
    return False if is_lone and not _is_completed(profile, row) else None


def _stands_above_numbers(profile: Profile, row: Row, known: _Known) -> bool | None:
    return _has_words_above_numbers(profile, row) or None


def _has_years_as_names(profile: Profile, row: Row, known: _Known) -> bool | None:
    """As in Country, 2020, 2021, above columns that hold no years."""
    years, words = (row.places(kind, profile.used) for kind in (Kind.NUMBER, Kind.TEXT))
    is_telling = len(years) > 1 or any(map(profile.is_repetitive, words))
    if not (years and is_telling) or _has_recurring_words(profile, row):
        return None
    others = (other.key(j) for other in profile.rows if other is not row for j in years)
    return (len(profile.rows) > 5 and not any(map(_is_year, others))) or None


def _names_some_predictors(profile: Profile, row: Row, known: _Known) -> bool | None:
    """A few new rows of text need not recur, so with a model only its names count."""
    return bool(_keys(row) & (known.names - known.levels)) if known.names else None


def _does_not_recur(profile: Profile, row: Row, known: _Known) -> bool | None:
    if row.places(Kind.NUMBER, profile.used):
        return False
    *predictors, outcome = (not profile.recurs(row, j) for j in row.places(Kind.TEXT, profile.used))
    if outcome or not any(predictors):
        return outcome
    return all(predictors) or _refuse_unclear(row)


# Is this row the header? The first rule that says yes or no decides.
RULES: tuple[Callable[[Profile, Row, _Known], bool | None], ...] = (
    _names_the_predictors,
    _holds_the_models_levels,
    _holds_figures,
    _is_a_title,
    _stands_above_numbers,
    _has_years_as_names,
    _names_some_predictors,
    _does_not_recur,
)


def _refuse_unclear(row: Row) -> NoReturn:
    raise LogRegError(
        f"Row {row.position + 1} may hold names or data. Add {setting('headers', True)} for "
        f"names, or {setting('headers', False)} for data."
    )


def _keys(row: Row) -> set[str]:
    return set(map(row.key, range(len(row.cells)))) - {""}


def _is_year(key: str) -> bool:
    return len(key) == 4 and key.isdecimal() and 1900 <= int(key) <= 2100


def _is_wordy(profile: Profile, row: Row) -> bool:
    """Whether it could be a header. Years may be names, and so may a few numbers among words."""
    figures = [j for j in row.places(Kind.NUMBER, profile.used) if not _is_year(row.key(j))]
    if figures:
        return len(row.places(Kind.TEXT, profile.numeric)) > 2 * len(figures)
    return bool(row.places(Kind.TEXT, profile.used))


def _has_words_above_numbers(profile: Profile, row: Row) -> bool:
    """A word that recurs, such as 3+ among 0, 1 and 2, is a value."""
    return not all(profile.recurs_nearby(row, j) for j in row.places(Kind.TEXT, profile.numeric))


def _has_recurring_words(profile: Profile, row: Row) -> bool:
    return any(profile.recurs_nearby(row, j) for j in row.places(Kind.TEXT, profile.used))


def _above_data(profile: Profile) -> list[Row]:
    """The rows down to the first that is surely data, with that one."""
    rows = profile.rows if profile.numeric else profile.rows[:_MOST_TITLES]
    for count, row in enumerate(rows, 1):
        if profile.is_plain_data(row) or not (
            profile.numeric or profile.is_sparse(row) or not _has_recurring_words(profile, row)
        ):
            return rows[:count]
    return rows


def _row_with_names(profile: Profile, known: _Known) -> Row | None:
    rows = _above_data(profile) if known.names else []
    return next((row for row in rows if known.names <= _keys(row)), None)


def likeliest_header(profile: Profile) -> Row:
    """The top of the last stack of wordy rows above the data, not counting titles."""
    above = _above_data(profile)
    stacks: list[list[Row]] = []
    for row in above:
        if _is_wordy(profile, row) and not profile.is_plain_data(row):
            if not stacks or stacks[-1][-1].position + 1 < row.position:
                stacks.append([])
            stacks[-1].append(row)
    tops = [_below_group_names(profile, stack) for stack in stacks]
    full = [row for row in tops if not profile.is_sparse(row) or _is_completed(profile, row)]
    fresh = [row for row in full if not _has_recurring_words(profile, row)]
    others = (row for row in above if not profile.is_sparse(row))
    is_alone = len(tops) > 0 and not _is_wordy(profile, above[-1])
    return (fresh[-1:] or full[:1] or tops[-1:] * is_alone or [next(others, above[0])])[0]


def _below_group_names(profile: Profile, stack: list[Row]) -> Row:
    """A title or a row of group names has gaps or repeats, where the row below names it all."""
    for row, lower in pairwise(stack):
        names = len(_keys(row))
        has_repeats = names < len(row.cells) - row.kinds.count(Kind.BLANK)
        names_all = len(_keys(lower)) >= len(profile.used) - (not lower.key(profile.used[0]))
        is_group = (profile.is_sparse(row) or has_repeats) and names_all
        if not (names < 2 <= len(profile.used) or is_group):
            return row
        if not profile.is_sparse(row) and _has_recurring_words(profile, lower):
            return row
    return stack[-1]


def _is_completed(profile: Profile, row: Row) -> bool:
    """Whether a wordy row directly below fills in its gaps."""
    lower = next((other for other in profile.rows if other.position == row.position + 1), None)
    if lower is None or not _is_wordy(profile, lower) or _has_recurring_words(profile, lower):
        return False
    return all(row.key(place) or lower.key(place) for place in profile.used)


def _is_further_header(profile: Profile, row: Row, known: _Known) -> bool:
    """Units, questions or sub-headers: no cell is like those below it, and one could not be."""
    words = row.places(Kind.TEXT, profile.used)
    if row.places(Kind.NUMBER, profile.used) or any(row.key(j) in known.levels for j in words):
        return False
    has_outcome = len(profile.parts) > 1 or not known.names
    is_unlike = any(
        j in profile.numeric or (has_outcome and profile.is_repetitive(j)) for j in words
    )
    if not is_unlike or _has_recurring_words(profile, row):
        return False
    return not any(profile.recurs(row, place) for place in words)


def _below_titles(profile: Profile) -> int:
    def is_title(row: Row) -> bool:
        is_lone = len(profile.used) > 1 and profile.is_sparse(row)
        return is_lone and bool(row.places(Kind.TEXT, profile.numeric))

    titles = list(takewhile(is_title, profile.rows))
    return titles[-1].position + 1 if titles else 0


def headings_of(rows: Rows, top: Top) -> list[Any]:
    """The header's cells, completed from the further header rows where they are blank."""
    if top.header is None:
        return [None] * len(rows[0])
    return [
        next((cell for cell in further if any(map(str.isalpha, str(cell or "")))), None)
        if is_blank(first)
        else first
        for first, *further in zip(*rows[top.header : top.start], strict=True)
    ]


def column_names(headings: Sequence[object]) -> list[str]:
    """A column without a header is named by its position, and a repeated header is numbered."""
    cells = map(read_cell, headings)
    given = [None if c is None or isinstance(c, ErrorCell) else tidy(label_text(c)) for c in cells]
    taken = {label_key(name) for name in given if name}
    names: dict[str, str] = {}
    for position, heading in enumerate(given, 1):
        made_up = f"Column {position}" if f"x{position}" in taken else f"x{position}"
        name = plain = heading or made_up
        copy = 1
        while label_key(name) in names:
            copy += 1
            name = tidy(f"{plain} ({copy})")
        names[label_key(name)] = name
    return list(names.values())


def row_span(start: int, stop: int) -> str:
    return f"row {stop}" if stop == start + 1 else f"rows {start + 1} to {stop}"
