"""Which columns are predictors, and whether each is a number or a category."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from xl_logreg.errors import LogRegError, counted, shorten
from xl_logreg.table import Array
from xl_logreg.table.labels import Label, find_label, label_key, label_text, split_names, trim
from xl_logreg.table.read.column import Column
from xl_logreg.table.read.table import Table

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?u?id|id[ _.-].*|(customer|client|user|patient)id)|.*[a-z]I[Dd]"
)
# These mark an ID only if no value repeats.
_NUMBERING_NAME = re.compile(
    r"(customer|client|user|patient|subject|participant|respondent|student|employee|member|account"
    r"|order|row|record|obs|case|serial|mrn|index|key|unnamed: 0|)[ _]?(number|num|no\.?|nr\.?|#)?",
    re.IGNORECASE,
)
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]* ?([^\d\s]{1,8})")
MANY_LEVELS = 10


def named_columns(wanted: Sequence[Label], names: list[str], option: str) -> list[str]:
    """`wanted` holds names, lists of them such as "Age; Sex", and positions from 1."""
    found = []
    for entry in wanted:
        text = label_text(entry)
        if text.isdecimal() and text not in names and 1 <= int(text) <= len(names):
            found.append(names[int(text) - 1])
        else:
            found += [name for group in split_names(text, names, ";,", option) for name in group]
    return found


def choose_columns(columns: list[Column], wanted: Sequence[Label]) -> tuple[list[Column], bool]:
    """Also whether the user named them. "-ID" means every column but ID."""
    if not wanted:
        return columns, False
    names = [column.name for column in columns]
    keys = set(map(label_key, names))
    first = label_text(wanted[0])
    if first.startswith("-") and label_key(re.split("[;,]", first)[0]) not in keys:
        aliases = {f"-{name}": name for name in names}
        found = named_columns(wanted, [*names, *aliases], "columns")
        unwanted = {aliases.get(name, name) for name in found}
        return [column for column in columns if column.name not in unwanted], False
    chosen = named_columns(wanted, names, "columns")
    return [column for column in columns if column.name in chosen], True


def is_category(column: Column) -> bool:
    """Text is a category, unless it strays into a column that is mostly numbers."""
    if column.kind == "category" or column.complete or not len(column.words):
        return column.kind == "category"
    numbers = column.numbers[~np.isnan(column.numbers)]
    return len(numbers) < len(column.words) and len(np.unique(numbers)) <= MANY_LEVELS


def refuse_numbering(column: Column, numbers: Array, table: Table) -> None:
    """Whole numbers that never repeat may be a measurement, so the header must suggest an ID."""
    is_id = _ID_NAME.fullmatch(column.name)
    is_index = column is table.columns[0] and table.starts_unnamed
    if (is_id or is_index or _NUMBERING_NAME.fullmatch(column.name)) and not (numbers % 1).any():
        distinct = len(np.unique(numbers))
        if is_index and distinct == len(numbers) > 2 and np.ptp(numbers) < 2 * table.height:
            _refuse_id(column, 0, "it has no header and numbers the rows")
        if not is_index and (distinct == len(numbers) > 2 or (is_id and distinct > MANY_LEVELS)):
            _refuse_id(column, 0, "its header marks it as an ID")


def refuse_names(column: Column, codes: Array, levels: list[Label], observations: float) -> None:
    many = len(levels) > max(observations / 2, 4) or len(levels) >= observations > 2
    if many or len(levels) > MANY_LEVELS:
        matches = [_WITH_UNIT.fullmatch(label_text(level)) for level in levels]
        units = {match[1] if match else None for match in matches}
        if len(units) == 1 and None not in units:
            row = int(column.words[0])
            column.refuse(row, f"{column.shown(row)} is not a number. Move the unit to the header.")
    if many:
        cause = f"with {len(levels):,} different texts in {counted(len(codes), 'row')} it is an ID"
        _refuse_id(column, int(column.words[0]), f"{cause} or a name")


def _refuse_id(column: Column, row: int, cause: str) -> None:
    raise LogRegError(
        f"{shorten(column.name)}, row {column.first_row + row} ({column.shown(row)}): {cause}, "
        f'not a predictor. Leave it out of x, or set the option "columns" to '
        f'"-{shorten(column.name)}".'
    )


def find_references(
    wanted: Sequence[Label] | Mapping[str, Label], levels: Mapping[str, Sequence[Label]]
) -> dict[str, int]:
    """Read "Region=West; Sex=Male", or just "West" where one category alone has that level."""
    place = 'Option "reference"'
    if isinstance(wanted, Mapping):
        wanted = [f"{name}={label_text(level)}" for name, level in wanted.items()]
    spelled: dict[str, set[tuple[str, int]]] = {}
    for name, own in levels.items():
        for index, level in enumerate(own):
            for spelling in (label_text(level), f"{name}={label_text(level)}"):
                spelled.setdefault(_reference_key(spelling), set()).add((name, index))
    found: dict[str, int] = {}
    for text in map(label_text, wanted):
        for entry in [text] if _reference_key(text) in spelled else filter(trim, text.split(";")):
            meanings = spelled.get(_reference_key(entry), set())
            if len(meanings) > 1:
                example = f"{shorten(min(meanings)[0])}={shorten(trim(entry))}"
                raise LogRegError(f'{place}: several columns have this level. Write "{example}".')
            if not meanings:
                names = [name for name in levels if levels[name]]
                column, _, level = entry.partition("=")
                if level:
                    find_label(level, levels[names[find_label(column, names, place)]], place)
                raise LogRegError(
                    f'{place}: no category has the level "{shorten(trim(entry))}". '
                    'Write it like "Region=West".'
                )
            found.update(meanings)
    return found


def _reference_key(text: str) -> str:
    return "=".join(map(label_key, text.split("=")))
