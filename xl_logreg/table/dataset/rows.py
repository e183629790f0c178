"""Decides which rows count, and for how much."""

import numpy as np

from xl_logreg.errors import LogRegError, counted, listing, setting, shorten
from xl_logreg.notes import Note
from xl_logreg.table import Array
from xl_logreg.table.dataset import Dataset
from xl_logreg.table.dataset.roles import Roles
from xl_logreg.table.read.column import MISSING, Column

EXTRAS = ("offset", "cluster", "strata")
HEAVIEST = 1e15  # counts stay exact in a double

# Columns by name, each with the rows where it is missing.
Gaps = list[tuple[str, Array]]


def complete_rows(roles: Roles, codes: Array | None, gaps: Gaps) -> Dataset:
    """A dataset that has no predictors yet.

    `codes` are the rows' classes, or None with trials. `gaps` mark missing predictors.
    """
    table, outcome = roles.table, roles.outcome
    weighting, trials = roles.by_role.get("weights"), roles.by_role.get("trials")
    weights = None if weighting is None else _counts(weighting, "a weight", whole=False)
    fillable = [gap for _, gap in gaps]
    extras = {role: _extra(role, roles.by_role[role]) for role in EXTRAS if role in roles.by_role}
    for role, own in extras.items():
        gaps = [*gaps, (roles.by_role[role].name, np.isnan(own) if role == "offset" else own < 0)]
    for column in (weighting, trials, outcome if codes is None else None):
        if column is not None:
            gaps = [*gaps, (column.name, np.isnan(column.as_numbers()))]
    if codes is not None and not outcome.complete:
        gaps = [*gaps, (outcome.name, codes == MISSING)]
    if codes is not None and not gaps and roles.chosen is None:
        return Dataset(table, outcome, codes, None, None, table.height, 0, [])

    chosen = np.ones(table.height, bool) if roles.chosen is None else roles.chosen
    if not chosen.any():
        raise LogRegError('No row meets the option "rows". Loosen it, or check its column.')
    incomplete = np.logical_or.reduce([np.zeros(table.height, bool), *(gap for _, gap in gaps)])
    (left_out,) = (chosen & incomplete).nonzero()
    (rows,) = (chosen & ~incomplete).nonzero()
    left_out = left_out[~table.blank_rows(left_out) | ~roles.outcome_table.blank_rows(left_out)]
    used, causes = len(rows), _causes(gaps, left_out, outcome.first_row)
    if trials is not None:
        amounts = np.concatenate([_failures(outcome, trials)[rows], outcome.numbers[rows]])
        y, rows = np.repeat([0, 1], used), np.tile(rows, 2)
        weights = amounts if weights is None else amounts * weights[rows]
    else:
        assert codes is not None
        y, weights = codes[rows], None if weights is None else weights[rows]
    if weights is not None:
        order = np.flatnonzero(weights)
        order = order[np.argsort(rows[order], stable=True)]
        y, rows, weights = y[order], rows[order], weights[order]
    if not len(rows):
        cause = causes or "none has data and a weight above 0"
        raise LogRegError(f"No row can be used: {cause}. Fill in or leave out that column.")
    notes = []
    if roles.chosen is not None:
        notes.append(Note("rows", f'{counted(used + len(left_out), "row")} chosen by "rows"'))
    if causes:
        notes.append(Note("rows", f"{used:,} of {used + len(left_out):,} rows used; {causes}"))
    if any(gap[left_out].any() for gap in fillable):
        notes.append(Note("advice", f"{setting('missing', 'fill')} in the fit keeps such rows"))
    return Dataset(
        table,
        outcome,
        y,
        weights,
        None if len(rows) == table.height and trials is None else rows,
        used,
        len(left_out),
        notes,
        None if trials is None else trials.numbers,
        {role: own[rows] for role, own in extras.items()},
        {role: column.name for role, column in roles.by_role.items()},
    )


def _extra(role: str, column: Column) -> Array:
    return column.as_numbers() if role == "offset" else column.as_labels()[0]


def _failures(outcome: Column, trials: Column) -> Array:
    successes = _counts(outcome, "a count of successes", whole=True)
    failures = _counts(trials, "a count of trials", whole=True) - successes
    for row in np.flatnonzero(failures < 0)[:1]:
        problem = f"{successes[row]:g} successes is more than the {trials.shown(row)} trials"
        outcome.refuse(row, f"{problem}. Correct one of them.")
    return np.asarray(failures)


def _counts(column: Column, meaning: str, whole: bool) -> Array:
    numbers = column.as_numbers()
    wrong = (numbers < 0) | (numbers > HEAVIEST) | ((numbers % 1 > 0) & whole)
    for row in np.flatnonzero(wrong)[:1]:
        form = "a whole number" if whole else "a number"
        column.refuse(row, f"{column.shown(row)} is not {meaning}. Use {form} from 0 to 1e15.")
    return numbers


def _causes(gaps: Gaps, left_out: Array, first_row: int) -> str:
    rows = {name: left_out[gap[left_out]] + first_row for name, gap in gaps}
    worst = sorted((name for name in rows if len(rows[name])), key=lambda name: -len(rows[name]))
    causes = [
        f"{shorten(name, 24)} is missing in row{'s' * (len(rows[name]) > 1)} "
        + listing(rows[name].tolist(), 3)
        for name in worst[:2]
    ]
    more = [f"gaps in {counted(len(worst) - 2, 'more column')}"] if len(worst) > 2 else []
    return "; ".join(causes + more)
