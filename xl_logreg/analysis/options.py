"""Every option: its meaning, and how a cell, a flag or a keyword becomes its value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from xl_logreg.errors import LogRegError, nearest, shorten
from xl_logreg.table.labels import Label, label_key, label_text
from xl_logreg.table.read.cells import ErrorCell, is_blank, read_cell
from xl_logreg.table.read.source import as_source
from xl_logreg.table.read.spelling import read_texts
from xl_logreg.table.sample import Reading

CROSS_VALIDATED = "cv"


@dataclass
class Options(Reading):
    lambda_: float | str = 0.0
    l1_ratio: float = 0.0
    standardize: bool = False
    method: str = "auto"
    seed: int = 0
    threshold: float | None = None
    confidence: float = 0.95
    interval: str | None = None
    groups: int = 10
    folds: int | None = None
    axes: Sequence[Label] = ()

    @property
    def cut(self) -> float:
        return 0.5 if self.threshold is None else self.threshold


class Option(NamedTuple):
    help: str
    default: str
    expected: str
    parse: Callable[[Any], object]  # raises ValueError for a value that is not as expected


def _labels(value: object) -> list[Label]:
    cells = map(read_cell, np.asarray(as_source(value).data, object).flat)
    labels = []
    for cell in cells:
        if isinstance(cell, ErrorCell):
            raise ValueError
        if cell is not None:
            labels.append(cell)
    return labels


def _label(value: object) -> Label:
    (label,) = [value] if isinstance(value, float) else _labels(value)
    return label


def _number(accept: Callable[[float], bool], whole: bool = False) -> Callable[[object], float]:
    def parse(value: object) -> float:
        label = _label(value)
        if isinstance(label, str):
            spelled = read_texts([label], None)
            label = np.nan if spelled.doubt else float(spelled.numbers[0])
        if not accept(label) or (whole and label % 1):
            raise ValueError
        return int(label) if whole else float(label)

    return parse


def _choice(choices: Mapping[str, object]) -> Callable[[object], object]:
    def parse(value: object) -> object:
        if (key := label_key(_label(value))) not in choices:
            raise ValueError
        return choices[key]

    return parse


def _strength(value: object) -> float | str:
    if label_key(_label(value)) == CROSS_VALIDATED:
        return CROSS_VALIDATED
    return _number(lambda number: 0 <= number < 1e300)(value)


def _whole(help: str, default: str, low: int, high: int) -> Option:
    parse = _number(lambda number: low <= number <= high, whole=True)
    return Option(help, default, f"a whole number from {low} to {high:,}", parse)


def _share(help: str, default: str) -> Option:
    return Option(help, default, "a number from 0 to 1", _number(lambda number: 0 <= number <= 1))


def _switch(help: str, default: str) -> Option:
    parse = _choice({"1": True, "yes": True, "0": False, "no": False})
    return Option(help, default, "TRUE or FALSE", parse)


def _word(help: str, default: str, *words: str) -> Option:
    return Option(help, default, " or ".join(words), _choice({word: word for word in words}))


def _column(help: str) -> Option:
    return Option(help, "1", "a column", lambda value: value)


OPTIONS = {
    "lambda": Option(
        'Strength of the penalty on the coefficients; "cv" chooses it by cross-validation.',
        "0",
        'a number from 0 up, or "cv"',
        _strength,
    ),
    "l1_ratio": _share("Kind of penalty: 0 is ridge, 1 is lasso, between is elastic net.", "0"),
    "standardize": _switch(
        "Penalise in standard deviations. Coefficients stay in your units.", "FALSE"
    ),
    "method": _word(
        "auto is maximum likelihood, with Firth's correction if the classes are separated; "
        "mle refuses then; firth always corrects.",
        "auto",
        *("auto", "mle", "firth"),
    ),
    "degree": _whole("Add all powers and products of the numbers up to this degree.", "1", 1, 100),
    "interactions": Option('Products to add, like "Age*Sex; Dose*Age".', "none", "text", _labels),
    "columns": Option(
        'The predictors to use, like "Age; Sex", or to leave out, like "-ID".',
        "all",
        "names",
        _labels,
    ),
    "categorical": Option("Columns of codes to treat as categories.", "none", "names", _labels),
    "reference": Option(
        'The base level of a category or of the outcome, like "Region=West".',
        "first in sorted order",
        "text",
        lambda value: value if isinstance(value, Mapping) else _labels(value),
    ),
    "event": Option(
        "The outcome label that counts as 1.", "the affirmative, else the last", "one label", _label
    ),
    "weights": _column("How many observations each row stands for: a column, or its name in x."),
    "trials": _column("y counts successes out of these: a column, its name in x, or a number."),
    "headers": _switch("Whether the first row holds names.", "detected"),
    "seed": _whole("Which random folds cross-validation uses.", "0", 0, 10**9),
    "threshold": _share("Predict the event when its probability is at least this.", "0.5"),
    "confidence": Option(
        "The level of the intervals.",
        "0.95",
        "a number between 0 and 1, such as 0.95",
        _number(lambda number: 0.001 <= number <= 1 - 1e-12),
    ),
    "interval": _word(
        "Where p-values and intervals come from: wald, or profile for the likelihood.",
        "wald; profile for Firth",
        *("wald", "profile"),
    ),
    "groups": _whole("How many groups of about equal size.", "10", 1, 1000),
    "folds": _whole("How many parts to hold out in turn.", "10", 2, 1000),
    "axes": Option(
        'For the boundary chart: what to draw, like "Age; Dose".', "the strongest", "names", _labels
    ),
}

SCORING = ("weights", "trials", "event", "headers")
PENALTY = ("lambda", "l1_ratio", "standardize", "seed")
FITTING = (
    *PENALTY,
    *("method", "degree", "interactions", "columns", "categorical", "reference"),
    *SCORING,
)


def option_name(text: str) -> str:
    name = label_key(text).rstrip("_").replace(" ", "_").replace("-", "_")
    if name == "c":
        raise LogRegError('There is no option "C". Use "lambda", which is 1 / C.')
    if name not in OPTIONS:
        raise LogRegError(
            f'There is no option "{shorten(text)}". Did you mean "{nearest(name, OPTIONS)}"?'
        )
    return name


def keyword(name: str) -> str:
    return "lambda_" if name == "lambda" else name


def read_options(given: Mapping[str, object], accepted: Sequence[str]) -> Options:
    values: dict[str, Any] = {}
    for text, value in given.items():
        name = option_name(text)
        if name not in accepted:
            others = f"It takes {', '.join(accepted)}." if accepted else "It takes none."
            raise LogRegError(f'This function has no option "{name}". {others}')
        if is_blank(value):
            continue
        try:
            values[keyword(name)] = OPTIONS[name].parse(value)
        except ValueError:
            cell = read_cell(value)
            shown = cell.name if isinstance(cell, ErrorCell) else label_text(cell or 0.0)
            shown = "a range" if isinstance(value, tuple | list) else shorten(shown)
            raise LogRegError(
                f'Option "{name}" is {shown}. It must be {OPTIONS[name].expected}.'
            ) from None
    return Options(**values)
