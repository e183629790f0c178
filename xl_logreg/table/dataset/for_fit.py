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
    ranked_order,
)
from xl_logreg.table.dataset.predictors import (
    choose_columns,
    find_references,
    is_category,
    named_columns,
    refuse_names,
    refuse_numbering,
)
from xl_logreg.table.dataset.roles import RoleOptions, Roles, read_predictors, read_roles
from xl_logreg.table.dataset.rows import Gaps, complete_rows
from xl_logreg.table.labels import Label
from xl_logreg.table.limits import check_size
from xl_logreg.table.read.column import MISSING
from xl_logreg.table.read.table import Table


class PredictorOptions(RoleOptions, Protocol):
    columns: Sequence[Label]
    categorical: Sequence[Label]
    reference: Sequence[Label] | Mapping[str, Label]
    ordered: Sequence[Label] | bool
    missing: str


def dataset_for_fit(x: object, y: object, options: PredictorOptions) -> Dataset:
    roles = read_roles(x, y, options)
    outcome = roles.outcome
    codes, classes = (
        (None, SUCCESS_CLASSES) if "trials" in roles.by_role else outcome_labels(outcome)
    )
    dataset = _with_predictors(roles, codes, options)
    codes = dataset.y
    if dataset.rows is not None:
        codes, classes = _without_unused(codes, classes)
    check_classes(dataset, codes, classes, are_listed=not isinstance(options.ordered, bool))

    base = None
    if options.reference:
        bases = find_references(options.reference, {outcome.name: classes, **dataset.levels})
        base = None if outcome.name in dataset.levels else bases.pop(outcome.name, None)
        dataset = _with_references(dataset, bases)
    if not options.ordered:
        order = class_order(classes, options.event, base)
    elif options.event is None and base is None:
        order = ranked_order(outcome, classes, options.ordered)
    else:
        raise LogRegError('An "ordered" outcome has no "event" or "reference". Drop one of them.')
    codes, classes = _reordered(codes, classes, order)
    return dataset._replace(y=codes, classes=classes)


def dataset_for_terms(x: object, options: PredictorOptions) -> Dataset:
    """The predictors alone, as a fit would see them."""
    roles = read_predictors(x, options)
    dataset = _with_predictors(roles, np.zeros(roles.table.height, int), options)
    return _with_references(dataset, find_references(options.reference, dataset.levels))


def _with_predictors(roles: Roles, codes: Array | None, options: PredictorOptions) -> Dataset:
    notes = []
    columns, chosen = choose_columns(roles.columns, options.columns)
    if empty := [column.name for column in columns if column.is_empty()]:
        notes.append(Note("columns", f"left out as empty: {listing(empty, 3)}"))
    # A column that only tells the chosen rows from the others would make those unpredictable.
    settled = [c.name for c in roles.tested if len(set(c.as_labels()[0][roles.chosen])) == 1]
    columns = [column for column in columns if column.name not in empty + settled]
    if not columns:
        raise LogRegError("x has no predictor with values. Select the columns that hold them.")
    check_size(len(columns), 1)
    coded = named_columns(options.categorical, [column.name for column in columns], "categorical")

    values: dict[str, Array] = {}
    levels: dict[str, list[Label]] = {}
    gaps: Gaps = []
    for column in columns:
        name = column.name
        if column.repeats(roles.outcome):
            raise LogRegError(f"{shorten(name)} is both in x and the outcome. Leave it out of x.")
        if name in coded or is_category(column):
            values[name], levels[name] = column.as_labels()
            gaps.append((name, values[name] < 0))
        else:
            remedy = ' If it is a category, name it in the option "categorical".'
            values[name], levels[name] = column.as_numbers(remedy), []
            if not column.complete:
                gaps.append((name, np.isnan(values[name])))
    used = complete_rows(roles, codes, [] if options.missing == "fill" else gaps)
    if used.rows is not None:
        values = {name: own[used.rows] for name, own in values.items()}
    for column in columns:
        name = column.name
        if levels[name]:
            values[name], levels[name] = _without_unused(values[name], levels[name])
            if name not in coded and len(column.words):
                refuse_names(
                    column, values[name], levels[name], max(used.observations, len(used.y))
                )
        elif roles.table.named and not chosen:
            refuse_numbering(column, values[name][~np.isnan(values[name])], roles.table)

    whole = Schema(
        {column.name: () for column in roles.table.columns},
        roles.table.named,
        missing_values=options.missing_values,
        offset=used.role_names.get("offset"),
    )
    matrix = _own_matrix(roles.table, values)
    return used._replace(
        notes=used.notes + notes, schema=whole.keeping(levels), values=values, matrix=matrix
    )


def _with_references(dataset: Dataset, bases: Mapping[str, int]) -> Dataset:
    values, levels = dict(dataset.values), dict(dataset.levels)
    for name, base in bases.items():
        order = moved_first(base, len(levels[name]))
        values[name], levels[name] = _reordered(values[name], list(levels[name]), order)
    return dataset._replace(values=values, schema=dataset.schema._replace(levels=levels))


def _own_matrix(table: Table, values: Values) -> Array | None:
    is_whole = len(values) == len(table.columns) and all(
        column.numbers is values[column.name] for column in table.columns
    )
    return table.matrix if is_whole else None


def _without_unused(codes: Array, labels: list[Label]) -> tuple[Array, list[Label]]:
    return _reordered(codes, labels, np.flatnonzero(np.bincount(codes + 1)[1:]).tolist() or [0])


def _reordered(codes: Array, labels: list[Label], order: list[int]) -> tuple[Array, list[Label]]:
    if order == list(range(len(labels))):
        return codes, labels
    lookup = np.full(len(labels) + 1, MISSING)
    lookup[order] = np.arange(len(order))
    return lookup[codes], [labels[index] for index in order]
