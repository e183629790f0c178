"""The terms that the options ask for, before anything is learnt from the rows."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from xl_logreg.errors import LogRegError, shorten
from xl_logreg.table.dataset import Dataset, Levels
from xl_logreg.table.labels import Label, label_text, split_names


class TermOptions(Protocol):
    degree: int
    interactions: Sequence[Label]


class Spec(NamedTuple):
    degree: int = 1
    interactions: Sequence[Sequence[str]] = ()

    @classmethod
    def of(cls, options: TermOptions, dataset: Dataset) -> "Spec":
        return cls(options.degree, _interactions(options.interactions, dataset.levels))


def _interactions(wanted: Sequence[Label], levels: Levels) -> list[list[str]]:
    texts = map(label_text, wanted)
    groups = [
        group for text in texts for group in split_names(text, levels, ";,*:", "interactions")
    ]
    for group in groups:
        if len(group) < 2 or any(levels[name] and group.count(name) > 1 for name in group):
            raise LogRegError(
                f'Option "interactions": "{shorten(group[0])}" needs another column to multiply. '
                'Write it like "Age*Sex; Dose*Age".'
            )
    return groups
