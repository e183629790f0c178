"""One column, read but not yet judged: its faults count only if a model uses it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from xl_logreg.errors import LogRegError, shorten
from xl_logreg.notes import Note
from xl_logreg.table import Array
from xl_logreg.table.labels import Label, label_key, sort_key, tidy
from xl_logreg.table.read.cells import COM_ERRORS, ErrorCell, read_cell
from xl_logreg.table.read.spelling import MISSING_WORDS, could_be_serials, read_texts, serials

MISSING, UNKNOWN = -1, -2
_PLAIN_TYPES = frozenset({float, int, bool, type(None), np.float64})


@dataclass
class Column:
    name: str
    first_row: int  # the number of its first cell's row, for messages
    numbers: Array  # NaN where a cell is missing, or text that is no number
    kind: str = "number"  # or "boolean", "date", or "category" for a pandas one
    complete: bool = False  # known to hold finite numbers only
    codes: Array | None = None  # each cell's place in `texts`, or MISSING if it is not text
    texts: Sequence[str] = ()
    text_numbers: Array = field(default_factory=lambda: np.empty(0))
    fault: tuple[int, str] | None = None
    doubt: tuple[int, str] | None = None  # a fault only if the column is read as numbers
    notes: list[Note] = field(default_factory=list)  # worth stating only if a model uses it

    def refuse(self, row: int, problem: str) -> NoReturn:
        raise LogRegError(f"{shorten(self.name)}, row {self.first_row + row}: {problem}")

    def shown(self, row: int) -> str:
        if self.codes is not None and self.codes[row] >= 0:
            return f'"{shorten(self.texts[self.codes[row]])}"'
        return f"{self.numbers[row]:.10g}"

    @cached_property
    def words(self) -> Array:
        """The rows that hold text which is neither a number nor a word for a missing one."""
        if self.codes is None:
            return np.empty(0, int)
        is_word = np.r_[np.isnan(self.text_numbers), False]
        for index in np.flatnonzero(is_word).tolist():
            is_word[index] = self.texts[index].casefold() not in MISSING_WORDS
        return np.flatnonzero(is_word[self.codes])

    def repeats(self, other: "Column") -> bool:
        """Whether the same cells were selected twice."""
        return (
            self.name == other.name
            and list(self.texts) == list(other.texts)
            and np.array_equal(self.numbers, other.numbers, equal_nan=True)
        )

    def is_empty(self) -> bool:
        if self.complete or self.fault:
            return False
        return not len(self.words) and bool(np.isnan(self.numbers).all())

    def as_numbers(self, other_remedy: str = "") -> Array:
        if self.complete:
            return self.numbers
        if problem := self.fault or self.doubt:
            self.refuse(*problem)
        if len(self.words):
            row = self.words[0]
            if self.first_row + row == 1:
                other_remedy = ' If it is a header, include the outcome\'s too, or set "headers".'
            self.refuse(
                row,
                f"{self.shown(row)} is not a {'date' if self.kind == 'date' else 'number'}. "
                f"Correct it, or clear the cell to leave the row out.{other_remedy}",
            )
        return self.numbers

    def as_labels(self) -> tuple[Array, list[Label]]:
        """Each cell's place among the labels, which are sorted, or MISSING."""
        if self.fault:
            self.refuse(*self.fault)
        if self.codes is None or not (len(self.words) or self.doubt):
            return self._distinct_numbers(self.numbers)
        codes, spellings = self._spellings()
        counts = np.bincount(codes + 1, minlength=len(spellings) + 1)[1:]
        keys = [label_key(spelling) for spelling in spellings]
        # The commonest spelling stands for the label, whatever the order of the rows.
        order = sorted(range(len(keys)), key=lambda i: (-counts[i], str(spellings[i])))
        chosen = {keys[index]: spellings[index] for index in reversed(order)}
        labels = sorted(chosen.values(), key=sort_key)
        place = {label_key(label): index for index, label in enumerate(labels)}
        lookup = np.array([*(place[key] for key in keys), MISSING])
        return lookup[codes], [tidy(label) if isinstance(label, str) else label for label in labels]

    def match(self, labels: Sequence[Label]) -> Array:
        """Each cell's place among a model's labels, or MISSING, or UNKNOWN."""
        if self.fault:
            self.refuse(*self.fault)
        place = {label_key(label): index for index, label in enumerate(labels)}
        codes, spellings = self._spellings()
        lookup = [place.get(label_key(spelling), UNKNOWN) for spelling in spellings]
        for index, text in enumerate(self.texts):
            if lookup[index] == UNKNOWN and text.casefold() in MISSING_WORDS:
                lookup[index] = MISSING
            elif lookup[index] == UNKNOWN and not self.doubt:
                lookup[index] = place.get(label_key(self.text_numbers[index]), UNKNOWN)
        return np.asarray(np.array([*lookup, MISSING])[codes])

    def _spellings(self) -> tuple[Array, list[Label]]:
        if self.codes is None:
            return self._distinct_numbers(self.numbers)
        is_text = self.codes >= 0
        codes, numbers = self._distinct_numbers(np.where(is_text, np.nan, self.numbers))
        shifted = np.where(codes >= 0, codes + len(self.texts), MISSING)
        return np.where(is_text, self.codes, shifted), [*self.texts, *numbers]

    def _distinct_numbers(self, numbers: Array) -> tuple[Array, list[Label]]:
        low, high = numbers[numbers.argmin()], numbers[numbers.argmax()]
        is_high = numbers == high
        if np.count_nonzero(is_high) + np.count_nonzero(numbers == low) == len(numbers):
            codes, values = is_high.astype(np.intp), [float(low), float(high)]  # no sort needed
        else:
            codes, distinct = pd.factorize(numbers, sort=True)
            values = distinct.tolist()
        if self.kind == "boolean" and set(values) <= {0, 1}:
            return codes, [bool(value) for value in values]
        return codes, list(values)


def kind_of(cell: object) -> str:
    if isinstance(cell, bool | np.bool_):
        return "boolean"
    return "date" if isinstance(cell, date | np.datetime64) else "number"


def from_numbers(name: str, first_row: int, numbers: Array, kind: str) -> Column:
    finite = np.isfinite(numbers)
    column = Column(name, first_row, numbers, kind, bool(finite.all()))
    if not column.complete and (infinite := np.isinf(numbers)).any():
        problem = "the number is infinite. Correct it, or clear the cell to leave the row out."
        column.fault = int(infinite.argmax()), problem
    return column


def from_series(name: str, series: "pd.Series[Any]") -> Column:
    dtype = series.dtype
    if dtype.kind == "M":
        return from_numbers(name, 1, serials(series), "date")
    if dtype.kind in "biuf" and not isinstance(dtype, pd.CategoricalDtype):
        numbers = series.to_numpy(float, na_value=np.nan)
        return from_numbers(name, 1, numbers, "boolean" if dtype.kind == "b" else "number")
    if pd.api.types.is_object_dtype(dtype):
        return from_cells(name, 1, series.to_numpy(), None)
    codes, distinct = series.factorize()
    column = _from_distinct(name, 1, np.full(len(codes), np.nan), codes, distinct.tolist(), None)
    return replace(column, kind="category") if isinstance(dtype, pd.CategoricalDtype) else column


def from_cells(name: str, first_row: int, cells: Array, mark: str | None) -> Column:
    """`cells` is an array of objects. Python looks only at the distinct ones that are not plain."""
    types = set(map(type, cells))
    numbers = np.full(len(cells), np.nan)
    if types <= _PLAIN_TYPES:
        plain = np.ones(len(cells), bool)
    elif types.isdisjoint(_PLAIN_TYPES):
        plain = np.zeros(len(cells), bool)
    else:
        plain = np.fromiter(map(_PLAIN_TYPES.__contains__, map(type, cells)), bool, len(cells))
    try:
        rows = slice(None) if types <= _PLAIN_TYPES else plain  # a mask would copy the objects
        numbers[rows] = cells[rows]
        if int in types:
            plain &= ~((numbers >= COM_ERRORS.start) & (numbers < COM_ERRORS.stop))
        others = cells[~plain].tolist()
        place = {cell: index for index, cell in enumerate(dict.fromkeys(others))}
    except (TypeError, OverflowError):
        raise LogRegError(f"{shorten(name)}: each cell must hold one number or text.") from None
    kind = "boolean" if bool in types and types.isdisjoint({float, int}) else "number"
    if not others:
        return from_numbers(name, first_row, numbers, kind)
    codes = np.full(len(cells), MISSING)
    codes[~plain] = np.fromiter(map(place.__getitem__, others), np.intp, len(others))
    return _from_distinct(name, first_row, numbers, codes, list(place), mark, kind)


def _from_distinct(
    name: str,
    first_row: int,
    numbers: Array,
    codes: Array,
    distinct: list[object],
    mark: str | None,
    kind: str = "number",
) -> Column:
    """`numbers` already holds the cells whose code is MISSING."""
    values = np.full(len(distinct) + 1, np.nan)
    text_codes = np.full(len(distinct) + 1, MISSING)
    texts: list[str] = []
    fault = None
    for index, cell in enumerate(map(read_cell, distinct)):
        if isinstance(cell, str):
            text_codes[index] = len(texts)
            texts.append(cell)
        elif isinstance(cell, ErrorCell):
            if not (fault or cell.is_missing):
                problem = (
                    f"the cell holds {cell.name}. Correct it, or clear it to leave the row out."
                )
                fault = int(np.argmax(codes == index)), problem
        elif cell is not None:
            values[index], kind = cell, kind_of(distinct[index])
    plain = numbers[(codes < 0) & ~np.isnan(numbers)]
    if kind == "date" and not (fault or could_be_serials(plain)):
        row = int(np.argmax(~np.isnan(values[codes])))
        fault = row, "the cell holds a date among numbers. Correct it, or clear it."
    spelled = read_texts(texts, mark, plain) if texts else None
    if spelled:
        values[text_codes >= 0] = spelled.numbers
        kind = kind if spelled.kind == "number" else spelled.kind
    column = from_numbers(name, first_row, np.where(codes >= 0, values[codes], numbers), kind)
    if fault:
        column.fault, column.complete = fault, False
    if spelled:
        column.codes, column.texts, column.text_numbers = text_codes[codes], texts, spelled.numbers
        if spelled.doubt:
            row = int(np.argmax(column.codes == spelled.doubt[0]))
            column.doubt, column.complete = (row, f"{column.shown(row)} {spelled.doubt[1]}"), False
    return column
