"""The line from a table to a model, with a note of everything that was decided on the way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xl_logreg.analysis.model import Model
from xl_logreg.analysis.options import FITTING, Options
from xl_logreg.analysis.problem import as_problem
from xl_logreg.analysis.twin import twin
from xl_logreg.core.estimate import Estimate, SeparatedError, estimate
from xl_logreg.core.families import unordered
from xl_logreg.core.penalty import Penalty, penalty_units
from xl_logreg.core.problem import Problem
from xl_logreg.core.profile import Profiles
from xl_logreg.core.tuning import choose_strength
from xl_logreg.errors import LogRegError, counted, listing, shorten
from xl_logreg.notes import Note
from xl_logreg.table.dataset import Dataset
from xl_logreg.table.dataset.for_fit import dataset_for_fit
from xl_logreg.table.design import Design
from xl_logreg.table.design.learn import learn_design
from xl_logreg.table.design.spec import Spec
from xl_logreg.table.design.terms import Level, write_term
from xl_logreg.table.read.missing import MISSING_WORDS

MOST_COEFFICIENTS = 5000  # over all classes: the Hessian has the square of this
LIGHT_RIDGE = 0.1


@dataclass(eq=False)
class Fitted:
    dataset: Dataset
    design: Design
    options: Options
    problem: Problem
    estimate: Estimate
    strength: float
    penalty: Penalty | None
    is_rescued: bool = False  # separated, and given a light ridge because it is only a resample

    @cached_property
    def model(self) -> Model:
        design, matrix = self.design, self.estimate.coefficients
        if len(design.estimated) < len(design.terms):
            matrix = np.zeros((len(matrix), len(design.terms) + 1))
            matrix[:, np.r_[-1, design.estimated].astype(int) + 1] = self.estimate.coefficients
        return Model(design, self.dataset.classes, matrix, [*self.dataset.notes, *_notes(self)])

    def slopes(self, columns: Sequence[int]) -> list[int]:
        """The estimated coefficients of these columns, in `estimate.coefficients.ravel()`."""
        kept = [column for column in columns if column not in self.estimate.redundant]
        return self.problem.family.slope_indices(kept, len(self.design.estimated))

    def chi_square(self, slopes: list[int]) -> float:
        """The test of all these being zero."""
        return Profiles(self.estimate).likelihood_ratio(slopes)


@twin(*FITTING, first="lambda")
def fit(x: object, y: object, options: Options) -> Model:
    """Fit a logistic regression of y on the columns of x: a frame, an array or rows of cells."""
    return fit_table(x, y, options).model


def fit_table(x: object, y: object, options: Options) -> Fitted:
    return fit_dataset(dataset_for_fit(x, y, options), options)


def fit_dataset(dataset: Dataset, options: Options, whole: Fitted | None = None) -> Fitted:
    """Learns all that the options leave to the rows. `whole` is the fit that these resample."""
    design = learn_design(dataset, Spec.of(options, dataset))
    if whole is None:
        _check(dataset, design, options)
    return _fit(dataset, design, options, options.lambda_, is_resample=whole is not None)


def fit_design(fitted: Fitted, design: Design) -> Fitted:
    """Other terms on the same rows, with a penalty of the same strength."""
    return _fit(fitted.dataset, design, fitted.options, fitted.strength, is_resample=False)


def _fit(
    dataset: Dataset, design: Design, options: Options, strength: float | str, is_resample: bool
) -> Fitted:
    problem = as_problem(dataset, design, unordered(len(dataset.classes)))
    strength, penalty = penalty_for(problem, strength, options)
    # Leaving rows out can separate a rare level where the whole table was not separated.
    method = "auto" if is_resample and options.method == "mle" else options.method
    try:
        result = estimate(problem, method, penalty)
    except SeparatedError as separated:
        if is_resample:
            penalty = Penalty.of(LIGHT_RIDGE, 0, penalty_units(problem.x, problem.weights, True))
            result = estimate(problem, penalty=penalty)
            return Fitted(dataset, design, options, problem, result, LIGHT_RIDGE, penalty, True)
        remedy = 'set "method" to auto' if problem.family.allows_firth else "merge classes"
        raise LogRegError(
            f"The classes are separated by {predictor_names(design, separated.columns)}, so no "
            f'maximum-likelihood estimate exists. Set "lambda", such as 1, or {remedy}.'
        ) from None
    return Fitted(dataset, design, options, problem, result, strength, penalty)


def penalty_for(
    problem: Problem, strength: float | str, options: Options
) -> tuple[float, Penalty | None]:
    if isinstance(strength, str):
        strength = choose_strength(problem, options.l1_ratio, options.standardize, options.seed)
    if not strength:
        return 0.0, None
    units = penalty_units(problem.x, problem.weights, options.standardize)
    return strength, Penalty.of(strength, options.l1_ratio, units)


def _check(dataset: Dataset, design: Design, options: Options) -> None:
    terms, classes = len(design.estimated), len(dataset.classes)
    if (terms + 1) * (classes - 1) > MOST_COEFFICIENTS:
        raise LogRegError(
            f"{terms:,} terms for {classes} classes is over the limit of {MOST_COEFFICIENTS:,} "
            "coefficients. Use fewer predictors, or merge classes."
        )
    if options.method == "firth" and options.lambda_:
        raise LogRegError('Firth\'s correction is itself a penalty. Drop "lambda" or "method".')
    if options.method == "firth" and not unordered(classes).allows_firth:
        raise LogRegError(
            f'Firth\'s correction needs two classes, not {classes}. Set "lambda" instead.'
        )
    if not options.lambda_ and terms >= len(dataset.y) and terms >= dataset.observations:
        raise LogRegError(
            f"The model has {terms + 1:,} coefficients and only {counted(len(dataset.y), 'row')}. "
            'Use fewer predictors, or set "lambda", such as 1.'
        )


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
    if fitted.dataset.weights is not None:
        yield Note("rows", counted(fitted.dataset.observations, "observation"))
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


def _penalty_text(strength: float, options: Options) -> str:
    kind = {0.0: "ridge", 1.0: "lasso"}.get(options.l1_ratio, f"elastic net {options.l1_ratio:g}")
    scale = " on standardized terms" if options.standardize else ""
    source = ", chosen by cross-validation" if isinstance(options.lambda_, str) else ""
    return f"{kind} penalty{scale}, lambda = {strength:.10g}{source}"
