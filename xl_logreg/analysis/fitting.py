"""From a table and options to a model, with a note of everything that was decided on the way."""

from typing import NamedTuple

import numpy as np

from xl_logreg.analysis.model import Model
from xl_logreg.analysis.options import FITTING, Options
from xl_logreg.analysis.terms import write_term
from xl_logreg.analysis.twin import twin
from xl_logreg.core.estimate import Estimate, SeparatedError, estimate
from xl_logreg.core.families import unordered
from xl_logreg.core.penalty import Penalty, penalty_units
from xl_logreg.core.problem import Problem
from xl_logreg.core.tuning import choose_strength
from xl_logreg.errors import LogRegError, counted, listing, shorten
from xl_logreg.table.design import Design
from xl_logreg.table.read.spelling import MISSING_WORDS
from xl_logreg.table.sample import Sample, sample_for_fit

MOST_COEFFICIENTS = 5000  # over all classes: the Hessian has the square of this


class Fitted(NamedTuple):
    sample: Sample
    problem: Problem
    estimate: Estimate
    model: Model
    strength: float
    penalty: Penalty | None


@twin(*FITTING, first="lambda")
def fit(x: object, y: object, options: Options) -> Model:
    """Fit a logistic regression of y on the columns of x: a frame, an array or rows of cells."""
    return fit_table(x, y, options).model


def fit_table(x: object, y: object, options: Options) -> Fitted:
    return fit_sample(sample_for_fit(x, y, options), options)


def as_problem(sample: Sample) -> Problem:
    return Problem(sample.matrix(), sample.y, sample.weights, unordered(len(sample.classes)))


def penalty_for(problem: Problem, options: Options) -> tuple[float, Penalty | None]:
    strength = options.lambda_
    if isinstance(strength, str):
        strength = choose_strength(problem, options.l1_ratio, options.standardize, options.seed)
    if not strength:
        return 0.0, None
    units = penalty_units(problem.x, problem.weights, options.standardize)
    return strength, Penalty.of(strength, options.l1_ratio, units)


def fit_sample(sample: Sample, options: Options) -> Fitted:
    design = sample.design
    _check(sample, options)
    problem = as_problem(sample)
    strength, penalty = penalty_for(problem, options)
    try:
        result = estimate(problem, options.method, penalty)
    except SeparatedError as separated:
        remedy = 'set "method" to auto' if problem.family.allows_firth else "merge classes"
        raise LogRegError(
            f"The classes are separated by {predictor_names(design, separated.columns)}, so no "
            f'maximum-likelihood estimate exists. Set "lambda", such as 1, or {remedy}.'
        ) from None

    notes = list(sample.notes)
    if result.separating:
        names = predictor_names(design, result.separating)
        notes.append(f"Firth's correction used, as the classes are separated by {names}")
    elif result.method == "firth":
        notes.append("Firth's correction used")
    elif penalty:
        notes.append(_penalty_note(strength, options))
    if sample.weights is not None:
        notes.append(counted(sample.observations, "observation"))
    matrix = result.coefficients
    if len(design.estimated) < len(design.terms):
        matrix = np.zeros((len(matrix), len(design.terms) + 1))
        matrix[:, np.r_[-1, design.estimated].astype(int) + 1] = result.coefficients
    model = Model(design, sample.classes, matrix, notes, _term_notes(design, result))
    return Fitted(sample, problem, result, model, strength, penalty)


def _check(sample: Sample, options: Options) -> None:
    terms, classes = len(sample.design.estimated), len(sample.classes)
    if (terms + 1) * (classes - 1) > MOST_COEFFICIENTS:
        raise LogRegError(
            f"{terms:,} terms for {classes} classes is over the limit of {MOST_COEFFICIENTS:,} "
            "coefficients. Use fewer predictors, or merge classes."
        )
    if options.method == "firth" and options.lambda_:
        raise LogRegError('Firth\'s correction is itself a penalty. Drop "lambda" or "method".')
    if options.method == "firth" and classes > 2:
        raise LogRegError(
            f'Firth\'s correction needs two classes, not {classes}. Set "lambda" instead.'
        )
    if not options.lambda_ and terms >= len(sample.y) and terms >= sample.observations:
        raise LogRegError(
            f"The model has {terms + 1:,} coefficients and only {counted(len(sample.y), 'row')}. "
            'Use fewer predictors, or set "lambda", such as 1.'
        )


def predictor_names(design: Design, columns: list[int]) -> str:
    terms = (design.terms[design.estimated[column]] for column in columns)
    names = dict.fromkeys(shorten(factor.name, 30) for term in terms for factor in term)
    return listing(list(names), 3)


def _penalty_note(strength: float, options: Options) -> str:
    kind = {0.0: "ridge", 1.0: "lasso"}.get(options.l1_ratio, f"elastic net {options.l1_ratio:g}")
    scale = " on standardized terms" if options.standardize else ""
    source = ", chosen by cross-validation" if isinstance(options.lambda_, str) else ""
    return f"{kind} penalty{scale}, lambda = {strength:.10g}{source}"


def _term_notes(design: Design, result: Estimate) -> dict[int, str]:
    notes = {}
    if any(design.levels.values()):
        for index, (factor, *others) in enumerate(design.terms):
            if len(design.levels[factor.name]) == 1:
                notes[index] = "left out: constant"
            elif not others and str(factor.level).casefold() in MISSING_WORDS:
                notes[index] = "read as a level; clear these cells if they are missing values"
    for column, sources in result.redundant.items():
        names = [write_term(design.terms[design.estimated[source]]) for source in sources]
        cause = f"follows from {listing(names, 3)}" if names else "constant"
        notes[design.estimated[column]] = f"left out: {cause}"
    return notes
