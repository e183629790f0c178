"""The terms that the options ask for, before anything is learnt from the rows."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from xl_logreg.errors import LogRegError, shorten
from xl_logreg.table.dataset import EMPTY, Dataset, Levels
from xl_logreg.table.labels import Label, label_text, split_names, trim
from xl_logreg.table.names import named_columns
from xl_logreg.table.read.spelling import read_texts

# Where the knots of a spline lie, by their number: Harrell's quantiles, as in R's rms.
KNOT_QUANTILES = {
    3: (0.1, 0.5, 0.9),
    4: (0.05, 0.35, 0.65, 0.95),
    5: (0.05, 0.275, 0.5, 0.725, 0.95),
}
USUAL_KNOTS = 4


class TermOptions(Protocol):
    degree: int
    interactions: Sequence[Label]
    splines: Sequence[Label] | Mapping[str, Label]
    reference: Sequence[Label] | Mapping[str, Label]
    missing: str
    pool: int | None


class Spec(NamedTuple):
    degree: int = 1
    interactions: Sequence[Sequence[str]] = ()
    splines: Mapping[str, int] = EMPTY  # the number of knots
    fill: bool = False
    pool: int = 0

    @classmethod
    def of(cls, options: TermOptions, dataset: Dataset) -> "Spec":
        return cls(
            options.degree,
            _interactions(options.interactions, dataset.levels) if options.interactions else (),
            _splines(options.splines, dataset.levels) if options.splines else EMPTY,
            options.missing == "fill",
            options.pool or 0,
        )


def _interactions(wanted: Sequence[Label], levels: Levels) -> list[list[str]]:
    # Age^2 is Age*Age, so each power that the text holds is taken for a name.
    powers = {name: [name] for name in levels}
    for power in set(re.findall(r"\^([2-9])", ";".join(map(label_text, wanted)))):
        powers = {f"{name}^{power}": [name] * int(power) for name in levels} | powers
    groups = [
        [name for part in group for name in powers[part]]
        for text in map(label_text, wanted)
        for group in split_names(text, powers, ";,*:", "interactions")
    ]
    for group in groups:
        if len(group) < 2 or any(levels[name] and group.count(name) > 1 for name in group):
            raise LogRegError(
                f'Option "interactions": "{shorten(group[0])}" needs another column to multiply. '
                'Write it like "Age*Sex; Dose^2".'
            )
    return groups


def numbers_by_name(
    wanted: Sequence[Label] | Mapping[str, Label], levels: Levels, option: str
) -> dict[str, float | None]:
    """Read "Age; Dose=5", which names numeric predictors, and may give each a number."""
    if isinstance(wanted, Mapping):
        wanted = [f"{name}={label_text(number)}" for name, number in wanted.items()]
    found: dict[str, float | None] = {}
    for text in map(label_text, wanted):
        pieces = re.split(r"=\s*([-+\d.,]+?)\s*(?:;|,(?!\d)|\Z)", text)
        for names, number in zip(pieces[::2], [*pieces[1::2], None], strict=True):
            own = named_columns([trim(names)], list(levels), option)
            found |= dict.fromkeys(own) | {
                name: _above_zero(number, option) for name in own[-1:] if number
            }
    for name in found:
        if levels[name]:
            raise LogRegError(
                f'Option "{option}": {shorten(name)} is a category, not a number. Take it out.'
            )
    return found


def _above_zero(text: str, option: str) -> float:
    spelled = read_texts([text], None)
    if spelled.doubt or not spelled.numbers[0] > 0:
        raise LogRegError(f'Option "{option}": write {shorten(text)} as a plain number above 0.')
    return float(spelled.numbers[0])


def _splines(wanted: Sequence[Label] | Mapping[str, Label], levels: Levels) -> dict[str, int]:
    found = numbers_by_name(wanted, levels, "splines")
    for name, count in found.items():
        if count is not None and count not in KNOT_QUANTILES:
            raise LogRegError(
                f'Option "splines": {shorten(name)} cannot have {count:g} knots. Use 3, 4 or 5.'
            )
    return {name: int(count or USUAL_KNOTS) for name, count in found.items()}
