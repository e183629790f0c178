"""One record for each option. Keywords, flags, drop-downs, the help and the docs follow from it.

The command line reads this before it knows what to run, so it imports nothing heavy.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

Label = str | float | bool
Kind = Literal["number", "whole", "switch", "choice", "label", "names", "column"]

ROWS, TERMS, ESTIMATION, SHRINKAGE = "Rows and outcome", "Predictors", "Estimation", "Penalty"
PREDICTING, TABLES = "Predicting", "Tables and charts"


class Option(NamedTuple):
    group: str
    kind: Kind
    default: Any
    help: str
    unset: str = ""  # what the default means, where its value does not say
    choices: tuple[str, ...] = ()  # for a number, the words that it takes as well
    limits: tuple[float, float] = (0, 1e300)
    expected: str = ""  # for a refusal, where the kind and the limits do not say it well

    @property
    def default_text(self) -> str:
        text = f"{self.default:g}" if type(self.default) is float else str(self.default)
        return self.unset or (text.upper() if self.kind == "switch" else text)


def _option(group: str, kind: Kind, default: Any, help: str, **more: Any) -> Any:
    return field(default=default, metadata={"record": Option(group, kind, default, help, **more)})


@dataclass
class Options:
    headers: bool | None = _option(
        ROWS, "switch", None, "Whether the first row holds names.", unset="detected"
    )
    event: Label | None = _option(
        ROWS,
        "label",
        None,
        "The outcome label that counts as 1.",
        unset="the affirmative, else the last",
    )
    weights: object = _option(
        ROWS,
        "column",
        None,
        "How many observations each row stands for: a column, or its name in x.",
        unset="1",
    )
    trials: object = _option(
        ROWS,
        "column",
        None,
        "y counts successes out of these: a column, its name in x, or a number.",
        unset="1",
    )

    columns: Sequence[Label] = _option(
        TERMS,
        "names",
        (),
        'The predictors to use, like "Age; Sex", or to leave out, like "-ID".',
        unset="all",
    )
    categorical: Sequence[Label] = _option(
        TERMS, "names", (), "Columns of codes to treat as categories.", unset="none"
    )
    reference: Sequence[Label] | Mapping[str, Label] = _option(
        TERMS,
        "names",
        (),
        'The base level of a category or of the outcome, like "Region=West".',
        unset="first in sorted order",
    )
    degree: int = _option(
        TERMS,
        "whole",
        1,
        "Add all powers and products of the numbers up to this degree.",
        limits=(1, 100),
    )
    interactions: Sequence[Label] = _option(
        TERMS, "names", (), 'Products to add, like "Age*Sex; Dose*Age".', unset="none"
    )

    method: str = _option(
        ESTIMATION,
        "choice",
        "auto",
        "auto is maximum likelihood, with Firth's correction if the classes are separated; "
        "mle refuses then; firth always corrects.",
        choices=("auto", "mle", "firth"),
    )

    lambda_: float | str = _option(
        SHRINKAGE,
        "number",
        0.0,
        'Strength of the penalty on the coefficients; "cv" chooses it by cross-validation.',
        choices=("cv",),
        expected='a number from 0 up, or "cv"',
    )
    l1_ratio: float = _option(
        SHRINKAGE,
        "number",
        0.0,
        "Kind of penalty: 0 is ridge, 1 is lasso, between is elastic net.",
        limits=(0, 1),
    )
    standardize: bool = _option(
        SHRINKAGE,
        "switch",
        False,
        "Penalise in standard deviations. Coefficients stay in your units.",
    )
    seed: int = _option(
        SHRINKAGE, "whole", 0, "Which random folds cross-validation uses.", limits=(0, 10**9)
    )

    threshold: float | None = _option(
        PREDICTING,
        "number",
        None,
        "Predict the event when its probability is at least this.",
        unset="0.5",
        limits=(0, 1),
    )

    confidence: float = _option(
        TABLES,
        "number",
        0.95,
        "The level of the intervals.",
        limits=(0.001, 1 - 1e-12),
        expected="a number between 0 and 1, such as 0.95",
    )
    interval: str | None = _option(
        TABLES,
        "choice",
        None,
        "Where p-values and intervals come from: wald, or profile for the likelihood.",
        unset="wald; profile for Firth",
        choices=("wald", "profile"),
    )
    groups: int = _option(
        TABLES, "whole", 10, "How many groups of about equal size.", limits=(1, 1000)
    )
    folds: int | None = _option(
        TABLES, "whole", None, "How many parts to hold out in turn.", unset="10", limits=(2, 1000)
    )
    axes: Sequence[Label] = _option(
        TABLES,
        "names",
        (),
        'For the boundary chart: what to draw, like "Age; Dose".',
        unset="the strongest",
    )

    @property
    def cut(self) -> float:
        return 0.5 if self.threshold is None else self.threshold


OPTIONS: dict[str, Option] = {f.name.rstrip("_"): f.metadata["record"] for f in fields(Options)}


def in_groups(*groups: str) -> tuple[str, ...]:
    return tuple(name for name, option in OPTIONS.items() if option.group in groups)


SCORING, PENALTY = in_groups(ROWS), in_groups(SHRINKAGE)
FITTING = in_groups(ROWS, TERMS, ESTIMATION, SHRINKAGE)


def keyword(name: str) -> str:
    return "lambda_" if name == "lambda" else name
