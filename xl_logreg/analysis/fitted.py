"""One design fitted to one dataset, and the notes on how that went."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logreg.analysis.bridge import as_problem
from xl_logreg.analysis.layouts import Layout, MatchedLayout, OrderedLayout
from xl_logreg.analysis.model import Model
from xl_logreg.analysis.options import Options
from xl_logreg.core.estimate import Estimate, SeparatedError, estimate
from xl_logreg.core.penalty import Penalty, penalty_units
from xl_logreg.core.problem import Problem, numbered
from xl_logreg.core.profile import Profiles
from xl_logreg.core.tuning import choose_strength
from xl_logreg.errors import LogRegError, counted, listing, setting, shorten
from xl_logreg.notes import Note
from xl_logreg.table.dataset import Dataset
from xl_logreg.table.design import Design
from xl_logreg.table.design.gaps import recoding_notes
from xl_logreg.table.design.spec import Spec
from xl_logreg.table.design.terms import Level, write_term
from xl_logreg.table.read.missing import MISSING_WORDS

LIGHT_RIDGE = 0.1
MANY_LEVELS, FEW_ROWS, FEW_CLUSTERS = 10, 10, 30


@dataclass(eq=False)
class Fitted:
    dataset: Dataset
    design: Design
    options: Options
    problem: Problem
    estimate: Estimate
    strength: float
    penalty: Penalty | None
    layout: Layout
    is_resample: bool = False
    dropped: Sequence[str] = ()  # by `select`, in order
    is_rescued: bool = False  # separated, and given a light ridge because it is only a resample

    @cached_property
    def model(self) -> Model:
        design, matrix = self.design, self.estimate.coefficients
        if len(design.estimated) < len(design.terms):
            matrix = np.zeros((len(matrix), len(design.terms) + 1))
            matrix[:, np.r_[-1, design.estimated].astype(int) + 1] = self.estimate.coefficients
        notes = [] if self.is_resample else [*self.dataset.notes, *_notes(self)]
        return Model(
            design, self.dataset.classes, matrix, notes, type(self.layout), self.options.miss_cost
        )

    @property
    def is_robust(self) -> bool:
        return self.problem.clusters is not None

    def slopes(self, columns: Sequence[int]) -> list[int]:
        """The estimated coefficients of these columns, in `estimate.coefficients.ravel()`."""
        kept = [column for column in columns if column not in self.estimate.redundant]
        return self.problem.family.slope_indices(kept, len(self.design.estimated))

    def chi_square(self, slopes: list[int]) -> float:
        """The test of all these being zero."""
        if self.is_robust:
            return self.estimate.covariance.wald(slopes)
        return Profiles(self.estimate).likelihood_ratio(slopes)


def fit_design(fitted: Fitted, design: Design) -> Fitted:
    """Other terms on the same rows, with a penalty of the same strength."""
    strength = 0 if fitted.is_rescued else fitted.strength
    return fit_terms(
        fitted.dataset, design, fitted.options, strength, fitted if fitted.is_resample else None
    )


def layout_for(dataset: Dataset, options: Options) -> Layout:
    """The one place that decides the family."""
    if "strata" in dataset.extras:
        return MatchedLayout(dataset.classes)
    is_ordered = options.ordered and len(dataset.classes) > 2
    return (OrderedLayout if is_ordered else Layout)(dataset.classes)


def fit_terms(
    dataset: Dataset, design: Design, options: Options, strength: float | str, whole: Fitted | None
) -> Fitted:
    """`whole` is the fit whose rows these resample, if they do."""
    layout, is_resample = layout_for(dataset, options), whole is not None
    problem = as_problem(dataset, design, layout.family, options.robust)
    strength, penalty = penalty_for(problem, strength, options)
    # Leaving rows out can separate a rare level where the whole table was not separated.
    method = "auto" if is_resample and options.method == "mle" else options.method
    guess = whole.estimate.coefficients if whole and whole.design.terms == design.terms else None
    is_rescued = False
    try:
        result = estimate(problem, method, penalty, guess)
    except SeparatedError as separated:
        if not is_resample:
            other = (
                setting("method", "auto") if problem.family.allows_firth else "merge rare levels"
            )
            raise LogRegError(
                f"The classes are separated by {predictor_names(design, separated.columns)}, so no "
                f"maximum-likelihood estimate exists. Use {setting('lambda', 1)}, or {other}."
            ) from None
        penalty = Penalty.of(LIGHT_RIDGE, 0, penalty_units(problem.x, problem.weights, True))
        result, is_rescued = estimate(problem, penalty=penalty), True
    return Fitted(
        dataset,
        design,
        options,
        problem,
        result,
        strength,
        penalty,
        layout,
        is_resample,
        (),
        is_rescued,
    )


def penalty_for(
    problem: Problem, strength: float | str, options: Options
) -> tuple[float, Penalty | None]:
    if isinstance(strength, str):
        strength = choose_strength(problem, options.l1_ratio, options.standardize, options.seed)
    if not strength:
        return 0.0, None
    units = penalty_units(problem.x, problem.weights, options.standardize)
    return strength, Penalty.of(strength, options.l1_ratio, units)


def predictor_names(design: Design, columns: list[int]) -> str:
    terms = (design.terms[design.estimated[column]] for column in columns)
    names = dict.fromkeys(shorten(factor.name, 30) for term in terms for factor in term)
    return listing(list(names), 3)


def _notes(fitted: Fitted) -> Iterator[Note]:
    design, result = fitted.design, fitted.estimate
    if result.separating:
        names = predictor_names(design, result.separating)
        yield Note("fit", f"Firth's correction used, as the classes are separated by {names}")
    elif result.method == "firth":
        yield Note("fit", "Firth's correction used")
    elif fitted.penalty:
        yield Note("fit", _penalty_text(fitted.strength, fitted.options))
    if fitted.options.select:
        dropped, criterion = (
            listing(fitted.dropped, 6, 24) or "nothing",
            fitted.options.select.upper(),
        )
        yield Note("fit", f"selection by {criterion} dropped {dropped}")
        yield Note("caution", "p-values and intervals after selection flatter")
    if fitted.dataset.weights is not None:
        yield Note("rows", counted(fitted.dataset.observations, "observation"))
    if fitted.options.pool or fitted.options.missing == "fill":
        spec = Spec.of(fitted.options, fitted.dataset)
        yield from recoding_notes(fitted.dataset, spec, design.levels)
    yield from _study_notes(fitted)
    for factor, *others in design.terms if any(design.levels.values()) else ():
        if isinstance(factor, Level) and not others:
            if len(design.levels[factor.name]) == 1:
                yield Note("redundant", "left out: constant", factor.text())
            elif str(factor.level).casefold() in MISSING_WORDS:
                advice = "read as a level; clear these cells if they are missing values"
                yield Note("spelling", advice, factor.text())
    columns = design.columns if result.redundant else []
    for column, sources in result.redundant.items():
        names = listing([write_term(columns[source]) for source in sources], 3)
        cause = f"follows from {names}" if names else "constant"
        yield Note("redundant", f"left out: {cause}", write_term(columns[column]))


def _study_notes(fitted: Fitted) -> Iterator[Note]:
    dataset, names = fitted.dataset, fitted.dataset.role_names
    if (strata := dataset.extras.get("strata")) is not None:
        sets, mixed = (
            len(np.unique(strata)),
            len(np.intersect1d(strata[dataset.y == 0], strata[dataset.y == 1])),
        )
        idle = f"; {sets - mixed:,} of them have one outcome only, and add nothing" * (mixed < sets)
        yield Note(
            "fit",
            f"conditional on {counted(sets, 'matched set')} of {shorten(names['strata'])}{idle}",
        )
    if (clusters := dataset.extras.get("cluster")) is not None:
        count = numbered(clusters)[1]
        yield Note(
            "fit", f"errors allow for {counted(count, 'cluster')} of {shorten(names['cluster'])}"
        )
        if count < FEW_CLUSTERS:
            yield Note(
                "caution", f"with fewer than {FEW_CLUSTERS} clusters, intervals are too narrow"
            )
    elif fitted.is_robust:
        yield Note("fit", "robust errors")
    for name, levels in fitted.design.levels.items():
        if len(levels) > MANY_LEVELS and dataset.observations < FEW_ROWS * len(levels):
            yield Note(
                "caution",
                f"{shorten(name, 24)} has few rows in each of {len(levels):,} levels, which "
                f"inflates odds ratios; for matched sets use {setting('strata', name)}, and for "
                f"repeated measures {setting('cluster', name)}",
            )


def _penalty_text(strength: float, options: Options) -> str:
    kind = {0.0: "ridge", 1.0: "lasso"}.get(options.l1_ratio, f"elastic net {options.l1_ratio:g}")
    scale = " on standardized terms" if options.standardize else ""
    source = ", chosen by cross-validation" if isinstance(options.lambda_, str) else ""
    return f"{kind} penalty{scale}, lambda = {strength:.10g}{source}"
