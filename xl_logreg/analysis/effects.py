"""A fit in terms of probability: each predictor's average effect, and each row's diagnostics."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import expit, xlogy

from xl_logreg.analysis.fitting import Fitted, fit_table
from xl_logreg.analysis.intervals import NO_INFERENCE, delta_intervals, limit_fields, wald_intervals
from xl_logreg.analysis.options import FITTING, Options
from xl_logreg.analysis.outputs import per_row
from xl_logreg.analysis.result import Field, Result, labels
from xl_logreg.analysis.twin import twin
from xl_logreg.core import Array
from xl_logreg.notes import Note
from xl_logreg.table.design.terms import Level, term_slope, term_values

# An effect's name, its size, and its gradient in the coefficients.
Effect = tuple[str, float, Array]


@twin(*FITTING, first="confidence")
def effects(x: object, y: object, options: Options) -> Result:
    """Average marginal effects: per unit of a number, or against a category's reference level."""
    fitted = fit_table(x, y, options)
    fitted.model.require_event("LOGREG_EFFECTS")
    return effects_of(fitted, options)


def effects_of(fitted: Fitted, options: Options) -> Result:
    found, notes = list(_effects(fitted)), fitted.model.remarks
    names = labels("Predictor", [name for name, _, _ in found])
    sizes = np.array([size for _, size, _ in found])
    if fitted.penalty:
        return Result([names, Field("Effect", "change", sizes)], [NO_INFERENCE, *notes])
    gradients = np.reshape(
        [gradient for _, _, gradient in found], (-1, fitted.estimate.coefficients.size)
    )
    own = delta_intervals(fitted.estimate, sizes, gradients, options)
    fields = [
        names,
        Field("Effect", "change", np.where(own.errors > 0, sizes, np.nan)),
        *own.test_fields("change"),
        *limit_fields(own.lower, own.upper, "change", options),
    ]
    return Result(fields, [*notes, Note("method", "delta-method tests and intervals")])


def _effects(fitted: Fitted) -> Iterator[Effect]:
    dataset, design, x = fitted.dataset, fitted.model.design, fitted.problem.x
    slopes = fitted.estimate.coefficients[0, 1:]
    cases = design.cases(dataset)
    scores = fitted.model.scores(cases)
    shares = np.full(len(x), 1.0) if dataset.weights is None else dataset.weights
    shares = shares / shares.sum()
    other, event = fitted.model.family.probabilities(scores)
    steepness = shares * event * other

    def summed(weights: Array) -> Array:
        return np.asarray(np.r_[weights.sum(), weights @ x])

    for name, levels in design.levels.items():
        own = design.columns_with(name)
        terms = [design.terms[design.estimated[column]] for column in own]
        if not levels:
            rates = np.column_stack([term_slope(t, name, cases) for t in terms])
            slope = rates @ slopes[own]
            gradient = summed(steepness * (other - event) * slope)
            gradient[1:][own] += steepness @ rates
            yield name, steepness @ slope, gradient
            continue
        # With the category at its reference level, all of its terms are zero.
        base_scores = scores - x[:, own] @ slopes[own]
        base = expit(base_scores)
        base_gradient = summed(shares * base * (1 - base))
        for code, level in enumerate(levels[1:], 1):
            factor = Level(name, level)
            there = cases.at({name: code})
            active = {j: term for j, term in zip(own, terms, strict=True) if factor in term}
            columns = np.column_stack([term_values(t, there) for t in active.values()])
            moved = expit(base_scores + columns @ slopes[list(active)])
            weights = shares * moved * (1 - moved)
            gradient = summed(weights) - base_gradient
            gradient[1:][own] = 0
            gradient[1:][list(active)] = weights @ columns
            yield factor.text(), shares @ (moved - base), gradient


@twin(*FITTING, first="confidence")
def diagnostics(x: object, y: object, options: Options) -> Any:
    """Per row: probability with its interval, residuals, leverage and Cook's distance.

    A weighted row gets the figures of one of its observations; a row with trials, of them all.
    """
    fitted = fit_table(x, y, options)
    fitted.model.require_event("LOGREG_DIAGNOSTICS")
    dataset, notes = fitted.dataset, fitted.model.remarks
    height = dataset.table.height
    rows = np.arange(height) if dataset.rows is None else dataset.rows

    def by_row(values: Array) -> Array:
        spread = np.full(height, np.nan)
        spread[rows] = values
        return spread

    scores = by_row(fitted.model.scores(fitted.design.cases(dataset)))
    other, event = fitted.model.family.probabilities(scores)
    events = np.bincount(
        rows, dataset.y * (1 if dataset.weights is None else dataset.weights), height
    )
    observed = events / np.bincount(rows, dataset.weights, height)
    trials = 1.0 if dataset.trials is None else dataset.trials
    surprise = observed * other - (1 - observed) * event
    pearson = np.where(surprise == 0, 0, surprise * np.sqrt(trials / (event * other)))
    loss = observed * np.logaddexp(0, -scores) + (1 - observed) * np.logaddexp(0, scores)
    loss += xlogy(observed, observed) + xlogy(1 - observed, 1 - observed)
    residuals = {
        "Pearson residual": pearson,
        "Deviance residual": np.sign(surprise) * np.sqrt(2 * trials * loss.clip(0)),
    }
    if fitted.penalty:
        columns, notes = {"Probability": event, **residuals}, [NO_INFERENCE, *notes]
    else:
        errors = by_row(fitted.estimate.covariance.score_errors())
        band = wald_intervals(scores, errors, options)
        leverage = trials * event * other * errors**2
        spare = np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan)
        cooks = (pearson / spare) ** 2 * leverage / fitted.estimate.size
        limits = limit_fields(expit(band.lower), expit(band.upper), "share", options)
        columns = {"Probability": event} | {field.heading: field.values for field in limits}
        columns |= residuals | {"Leverage": leverage, "Cook's distance": cooks}
    return per_row(dataset.table, columns, np.isnan(scores), notes)
