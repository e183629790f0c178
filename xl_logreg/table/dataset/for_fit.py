"""The dataset for a new model: which columns are predictors, and their levels."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from xl_logreg.errors import LogRegError, listing, shorten
from xl_logreg.notes import Note
from xl_logreg.table import Array
from xl_logreg.table.dataset import Dataset, Schema, Values
from xl_logreg.table.dataset.outcome import (
    SUCCESS_CLASSES,
    check_classes,
    class_order,
    moved_first,
    outcome_labels,
)
from xl_logreg.table.dataset.predictors import (
    choose_columns,
    find_references,
    is_category,
    named_columns,
    refuse_names,
    refuse_numbering,
)
from xl_logreg.table.dataset.roles import RoleOptions, read_roles
from xl_logreg.table.dataset.rows import Gaps, complete_rows
from xl_logreg.table.labels import Label
from xl_logreg.table.limits import check_size
from xl_logreg.table.read.table import Table


class PredictorOptions(RoleOptions, Protocol):
    columns: Sequence[Label]
    categorical: Sequence[Label]
    reference: Sequence[Label] | Mapping[str, Label]


def dataset_for_fit(x: object, y: object, options: PredictorOptions) -> Dataset:
    roles = read_roles(x, y, options)
    outcome, notes = roles.outcome, []
    columns, chosen = choose_columns(roles.columns, options.columns)
    if empty := [column.name for column in columns if column.is_empty()]:
        notes.append(Note("columns", f"left out as empty: {listing(empty, 3)}"))
        columns = [column for column in columns if column.name not in empty]
    if not columns:
        raise LogRegError("x has no predictor with values. Select the columns that hold them.")
    check_size(len(columns), 1)
    names = [column.name for column in columns]
    coded = named_columns(options.categorical, names, "categorical")

    values: dict[str, Array] = {}
    levels: dict[str, list[Label]] = {}
    gaps: Gaps = []
    for column in columns:
        name = column.name
        if column.repeats(outcome):
            raise LogRegError(f"{shorten(name)} is both in x and the outcome. Leave it out of x.")
        if name in coded or is_category(column):
            values[name], levels[name] = column.as_labels()
            gaps.append((name, values[name] < 0))
        else:
            remedy = ' If it is a category, name it in the option "categorical".'
            values[name], levels[name] = column.as_numbers(remedy), []
            if not column.complete:
                gaps.append((name, np.isnan(values[name])))
    codes, classes = (
        (None, SUCCESS_CLASSES) if "trials" in roles.by_role else outcome_labels(outcome)
    )
    used = complete_rows(roles, codes, gaps)
    rows, codes, weights = used.rows, used.y, used.weights

    if rows is not None:
        codes, classes = _without_unused(codes, classes)
        values = {name: own[rows] for name, own in values.items()}
    check_classes(used, codes, classes)
    for column in columns:
        name = column.name
        if levels[name]:
            values[name], levels[name] = _without_unused(values[name], levels[name])
            if name not in coded and len(column.words):
                total = len(codes) if weights is None else max(weights.sum(), len(codes))
                refuse_names(column, values[name], levels[name], total)
        elif roles.table.named and not chosen:
            refuse_numbering(column, values[name], roles.table)

    bases = (
        find_references(options.reference, {outcome.name: classes} | levels)
        if options.reference
        else {}
    )
    base_class = None if outcome.name in levels else bases.pop(outcome.name, None)
    codes, classes = _reordered(codes, classes, class_order(classes, options.event, base_class))
    for name, base in bases.items():
        order = moved_first(base, len(levels[name]))
        values[name], levels[name] = _reordered(values[name], levels[name], order)
    return used._replace(
        y=codes,
        notes=used.notes + notes,
        classes=classes,
        schema=Schema(levels),
        values=values,
        matrix=_own_matrix(roles.table, values),
    )


def _own_matrix(table: Table, values: Values) -> Array | None:
    is_whole = len(values) == len(table.columns) and all(
        column.numbers is values[column.name] for column in table.columns
    )
    return table.matrix if is_whole else None


def _without_unused(codes: Array, labels: list[Label]) -> tuple[Array, list[Label]]:
    return _reordered(codes, labels, np.flatnonzero(np.bincount(codes)).tolist())


def _reordered(codes: Array, labels: list[Label], order: list[int]) -> tuple[Array, list[Label]]:
    if order == list(range(len(labels))):
        return codes, labels
    lookup = np.zeros(len(labels), np.intp)
    lookup[order] = np.arange(len(order))
    return lookup[codes], [labels[index] for index in order]
