"""The model block: the stored form of a model, which every later release must still read."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, takewhile

import numpy as np
import pandas as pd

from xl_logreg.analysis.model import Model
from xl_logreg.analysis.outputs import LONGEST_TEXT, Grid
from xl_logreg.core import Array
from xl_logreg.errors import LogRegError, counted, shorten
from xl_logreg.notes import Note
from xl_logreg.table.design import Design
from xl_logreg.table.design.terms import INTERCEPT, Level, Power, read_term
from xl_logreg.table.design.wording import WORD, read_label
from xl_logreg.table.labels import Label, label_text
from xl_logreg.table.limits import MOST_TERMS
from xl_logreg.table.read.cells import ErrorCell, is_blank, read_cell
from xl_logreg.table.read.source import Rows, as_source

_CONTRAST = re.compile(rf"Coefficient \(({WORD}) vs ({WORD})\)", re.DOTALL)
# The count is how a block that was cut short is told from a smaller model.
_NOTE_HEADER = re.compile(r"Note \((\d+) terms\)")
_SELECT_ALL = "Select the whole LOGREG_FIT result, with its header row and its Note column."


def write_block(model: Model) -> Grid:
    terms = model.terms
    if len(longest := max(terms, key=len)) > LONGEST_TEXT:
        raise LogRegError(
            f'The term "{shorten(longest)}" is longer than a cell of a formula can hold '
            f"({LONGEST_TEXT} characters). Shorten its headers or labels."
        )
    (general, notes), row = model.placed_notes(), 0
    for note in general:  # beside the intercept, and further down once that cell is full
        while len(notes[row]) + len(note) + 2 > LONGEST_TEXT and row < len(notes) - 1:
            row += 1
        notes[row] = f"{notes[row]}; {note}" if notes[row] else note
    contrasts = [f"Coefficient ({contrast})" for contrast in model.contrasts()]
    rows = zip(terms, model.matrix.T.tolist(), notes, strict=True)
    return [
        ["Term", *contrasts, f"Note ({len(terms)} terms)"],
        *([term, *numbers, shorten(note, LONGEST_TEXT)] for term, numbers, note in rows),
    ]


def as_model(value: object) -> Model:
    """From a model, its block, its `coefficients`, or bare numbers with the intercept first."""
    if isinstance(value, Model):
        return value
    if isinstance(value, pd.Series) and value.index[:1].tolist() == [INTERCEPT]:
        return Model(
            _design(tuple(map(str, value.index[1:]))), None, _numbers([[v] for v in value], 0)
        )
    source = as_source(value)
    rows = source.rows or np.asarray(source.data, object).tolist()
    if isinstance(value, pd.DataFrame) and "Term" in value.columns:
        rows = [value.columns.tolist(), *rows]
    rows = _filled(rows)
    if not rows:
        raise LogRegError("The model range is empty. Select the result of LOGREG_FIT.")
    corner = read_cell(rows[0][0])
    if isinstance(corner, ErrorCell):
        message = read_cell(rows[0][1]) if len(rows[0]) > 1 else None
        fallback = f"The model is {corner.name}. See the message beside the LOGREG_FIT formula."
        raise LogRegError(message if isinstance(message, str) else fallback)
    if corner == "Term":
        return _read_block(rows)
    if isinstance(corner, str) or (len(rows) > 1 and len(rows[0]) > 1):
        raise LogRegError(f"The first argument is not a model. {_SELECT_ALL}")
    numbers = _numbers([[cell] for row in rows for cell in row], 0)
    if not 2 <= numbers.size <= MOST_TERMS + 1:
        raise LogRegError(
            f"The model is {counted(numbers.size, 'number')}. Give the intercept, then a "
            f"coefficient for each predictor, up to {MOST_TERMS:,}."
        )
    return Model(Design.of([(Power(f"x{j}"),) for j in range(1, numbers.size)]), None, numbers)


def _filled(rows: Rows) -> Rows:
    """Without the blank rows and columns around. A gap inside stays, to be refused."""
    filled = [index for index, row in enumerate(rows) if not all(map(is_blank, row))]
    rows = rows[filled[0] : filled[-1] + 1] if filled else []
    used = [j for j, cells in enumerate(zip(*rows, strict=True)) if not all(map(is_blank, cells))]
    return [row[used[0] : used[-1] + 1] for row in rows] if used else []


def _read_block(rows: Rows) -> Model:
    header = [str(cell) for cell in rows[0]] + [""]
    matches = (_CONTRAST.fullmatch(header[column]) for column in count(1))
    contrasts = [match.groups() for match in takewhile(bool, matches) if match]
    last = len(contrasts) + 1
    stated = _NOTE_HEADER.fullmatch(header[last])
    if not (contrasts and stated and len({base for _, base in contrasts}) == 1):
        raise LogRegError(f"The model's header row is cut short or changed. {_SELECT_ALL}")
    body = rows[1:]
    if len(body) != int(stated[1]):
        remedy = "Select the block alone, without the cells below it."
        if len(body) < int(stated[1]):
            remedy = "Select all of the block. In Calc, enter LOGREG_FIT over more rows."
        raise LogRegError(
            f"The model has {stated[1]} terms, but its range has {len(body)}. {remedy}"
        )
    terms = [cell if isinstance(cell := row[0], str) else _as_text(cell) for row in body]
    if terms[:1] != [INTERCEPT] or len(terms) < 2:
        raise LogRegError(
            f"The model's first term is not {INTERCEPT}. Restore the order of its rows."
        )
    design = _design(tuple(terms[1:]))
    matrix = _numbers([row[1:last] for row in body], 1)
    if len(design.estimated) < len(design.terms):
        for index in set(range(len(design.terms))) - set(design.estimated):
            if matrix[:, index + 1].any():
                raise LogRegError(
                    f'Model, row {index + 3}: "{shorten(terms[index + 1])}" is a reference level. '
                    "Keep its coefficient at 0, and keep it first among its levels."
                )
    classes: list[Label] = [read_label(contrasts[0][1]), *(read_label(c[0]) for c in contrasts)]
    notes = [
        Note("stored", str(row[last]), term if index else "")
        for index, (term, row) in enumerate(zip(terms, body, strict=True))
        if not is_blank(row[last]) and row[last] != "reference"
    ]
    return Model(design, classes, matrix, notes)


def _as_text(cell: object) -> str:
    value = read_cell(cell)
    return "" if value is None or isinstance(value, ErrorCell) else label_text(value)


@lru_cache(maxsize=16)  # a formula that is filled down reads the same block for every row
def _design(texts: tuple[str, ...]) -> Design:
    terms = []
    kinds: dict[str, bool] = {}
    for row, text in enumerate(texts, 3):
        term = read_term(text) if len(text) <= 10 * LONGEST_TEXT else None
        if not term or any(
            kinds.setdefault(f.name, isinstance(f, Level)) != isinstance(f, Level) for f in term
        ):
            raise LogRegError(
                f'Model, row {row}: "{shorten(text)}" is not a term as LOGREG_FIT wrote it. '
                "Undo the change, or fit again."
            )
        terms.append(term)
    return Design.of(terms)


def _numbers(rows: Sequence[Sequence[object]], header_rows: int) -> Array:
    values = [list(map(read_cell, row)) for row in rows]
    for number, row in enumerate(values, 1 + header_rows):
        if not all(isinstance(value, float) and value * 0 == 0 for value in row):
            raise LogRegError(f"Model, row {number}: the coefficient is not a number. Correct it.")
    return np.array(values, float).T
