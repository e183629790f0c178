"""A fit in terms of probability: each predictor's average effect, and each row's diagnostics."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, xlogy

from xl_logreg.analysis.fitting import Fitted, fit_table
from xl_logreg.analysis.inference import NO_INFERENCE, critical_value, interval_names, two_sided
from xl_logreg.analysis.options import FITTING, Options
from xl_logreg.analysis.results import noted_table, per_row
from xl_logreg.analysis.terms import write_term
from xl_logreg.analysis.twin import twin
from xl_logreg.core import Array
from xl_logreg.table.design import Factor

# An effect's name, its size, and its gradient in the coefficients.
Effect = tuple[str, float, Array]


@twin(*FITTING, first="confidence")
def effects(x: object, y: object, options: Options) -> pd.DataFrame:
    """Average marginal effects: per unit of a number, or against a category's reference level."""
    fitted = fit_table(x, y, options)
    fitted.model.require_two_classes("LOGREG_EFFECTS")
    return effects_of(fitted, options)


def effects_of(fitted: Fitted, options: Options) -> pd.DataFrame:
    found = list(_effects(fitted))
    index = pd.Index([name for name, _, _ in found], name="Predictor")
    sizes, notes = np.array([size for _, size, _ in found]), fitted.model.notes
    if fitted.penalty:
        return noted_table({"Effect": sizes}, index, [NO_INFERENCE, *notes])
    errors = fitted.estimate.covariance.errors(np.array([gradient for _, _, gradient in found]))
    sizes[errors == 0] = errors[errors == 0] = np.nan  # a predictor that was left out
    margin = critical_value(options) * errors
    lower, upper = interval_names(options)
    columns = {"Effect": sizes, "Standard error": errors, "z": sizes / errors}
    columns |= {"p": two_sided(sizes / errors), lower: sizes - margin, upper: sizes + margin}
    return noted_table(columns, index, [*notes, "delta-method tests and intervals"])


def _effects(fitted: Fitted) -> Iterator[Effect]:
    sample, design, x = fitted.sample, fitted.model.design, fitted.problem.x
    slopes = fitted.estimate.coefficients[0, 1:]
    scores = fitted.model.scores(sample.values, len(x))
    shares = np.full(len(x), 1.0) if sample.weights is None else sample.weights
    shares = shares / shares.sum()
    other, event = fitted.model.family.probabilities(scores)
    steepness = shares * event * other

    def summed(weights: Array) -> Array:
        return np.asarray(np.r_[weights.sum(), weights @ x])

    for name, levels in design.levels.items():
        own = design.terms_with(name)
        terms = [design.terms[design.estimated[column]] for column in own]
        if not levels:
            rates = np.column_stack([design.slope_values(t, name, sample.values) for t in terms])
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
            factor = Factor(name, level=level)
            values = {**sample.values, name: np.full(len(x), code)}
            active = {j: term for j, term in zip(own, terms, strict=True) if factor in term}
            columns = np.column_stack([design.term_values(t, values) for t in active.values()])
            moved = expit(base_scores + columns @ slopes[list(active)])
            weights = shares * moved * (1 - moved)
            gradient = summed(weights) - base_gradient
            gradient[1:][own] = 0
            gradient[1:][list(active)] = weights @ columns
            yield write_term((factor,)), shares @ (moved - base), gradient


@twin(*FITTING, first="confidence")
def diagnostics(x: object, y: object, options: Options) -> Any:
    """Per row: probability with its interval, residuals, leverage and Cook's distance.

    A weighted row gets the figures of one of its observations; a row with trials, of them all.
    """
    fitted = fit_table(x, y, options)
    fitted.model.require_two_classes("LOGREG_DIAGNOSTICS")
    sample, notes = fitted.sample, fitted.model.notes
    height = sample.table.height
    rows = np.arange(height) if sample.rows is None else sample.rows

    def by_row(values: Array) -> Array:
        spread = np.full(height, np.nan)
        spread[rows] = values
        return spread

    scores = by_row(fitted.model.scores(sample.values, len(rows)))
    other, event = fitted.model.family.probabilities(scores)
    events = np.bincount(rows, sample.y * (1 if sample.weights is None else sample.weights), height)
    observed = events / np.bincount(rows, sample.weights, height)
    trials = 1.0 if sample.trials is None else sample.trials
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
        margin = critical_value(options) * errors
        leverage = trials * event * other * errors**2
        spare = np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan)
        cooks = (pearson / spare) ** 2 * leverage / fitted.estimate.size
        lower, upper = interval_names(options)
        columns = {
            "Probability": event,
            lower: expit(scores - margin),
            upper: expit(scores + margin),
        }
        columns |= residuals | {"Leverage": leverage, "Cook's distance": cooks}
    return per_row(sample.table, columns, np.isnan(scores), notes)
