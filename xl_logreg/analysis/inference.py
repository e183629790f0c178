"""Tables about a fit: its coefficients, its overall statistics, and each predictor's part."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr, ndtri, xlogy

from xl_logreg.analysis.fitting import Fitted, fit_table
from xl_logreg.analysis.options import FITTING, Options
from xl_logreg.analysis.results import noted_figures, noted_table
from xl_logreg.analysis.terms import write_label
from xl_logreg.analysis.twin import twin
from xl_logreg.core import Array
from xl_logreg.core.estimate import Estimate, estimate
from xl_logreg.core.profile import Profiles

NO_INFERENCE = "no p-values or intervals: a penalty shrinks the estimates, so they would not hold"
METHODS = {"mle": "Maximum likelihood", "firth": "Firth", "penalised": "Penalised likelihood"}


def critical_value(options: Options) -> float:
    return float(-ndtri((1 - options.confidence) / 2))


def interval_names(options: Options) -> tuple[str, str]:
    level = f"{100 * options.confidence:.10g}%"
    return f"Lower {level}", f"Upper {level}"


def two_sided(z: Array) -> Array:
    return np.asarray(2 * ndtr(-np.abs(z)))


@twin(*FITTING, "interval", first="confidence")
def summary(x: object, y: object, options: Options) -> pd.DataFrame:
    """Per term: coefficient, standard error, z, p, and the odds ratio with its interval."""
    return with_odds_ratios(log_odds_summary(fit_table(x, y, options), options))


def with_odds_ratios(table: pd.DataFrame) -> pd.DataFrame:
    limits = [name for name in table.columns if name.endswith("%")]
    columns: dict[str, Any] = {str(name): own for name, own in table.drop(columns=limits).items()}
    is_estimated = table["Standard error"].notna() if "z" in table else True
    columns["Odds ratio"] = np.where(is_estimated, np.exp(table["Coefficient"]), np.nan)
    columns |= {name: np.exp(table[name]) for name in limits}
    return noted_table(columns, table.index, table.attrs["notes"])


def log_odds_summary(fitted: Fitted, options: Options) -> pd.DataFrame:
    """The summary with its intervals still on the scale of the coefficients."""
    model, result = fitted.model, fitted.estimate
    names = model.terms
    terms = [names[0], *(names[index + 1] for index in model.design.estimated)]
    index = pd.Index(terms, name="Term")
    if len(model.labels) > 2:
        index = pd.MultiIndex.from_product([model.contrasts(), terms], names=["Class", "Term"])
    shown = set(terms)
    notes = model.notes + [f"{name} is the reference" for name in names if name not in shown]
    coefficients = result.coefficients.ravel()
    if result.method == "penalised":
        return noted_table({"Coefficient": coefficients}, index, [NO_INFERENCE, *notes])

    profiles, critical = Profiles(result), critical_value(options)
    errors = result.covariance.standard_errors
    z = coefficients / errors
    lower, upper = coefficients - critical * errors, coefficients + critical * errors
    method = "Wald"
    if (options.interval or ("profile" if result.method == "firth" else "wald")) == "profile":
        method = (
            "penalised profile-likelihood" if result.method == "firth" else "profile-likelihood"
        )
        for j in np.flatnonzero(errors > 0).tolist():
            z[j] = np.sign(z[j]) * np.sqrt(profiles.likelihood_ratio([j]))
            lower[j], upper[j] = (profiles.limit(j, side * critical) for side in (-1, 1))
    if np.isnan([z, lower, upper])[:, errors > 0].any():
        notes.append(
            "a profile could not be followed, so its figure is missing; check for extremes"
        )
    columns = {
        "Coefficient": coefficients,
        "Standard error": errors,
        "z": z,
        "p": two_sided(z),
        **dict(zip(interval_names(options), [lower, upper], strict=True)),
    }
    return noted_table(columns, index, [*notes, f"{method} tests and odds-ratio intervals"])


@twin(*FITTING)
def stats(x: object, y: object, options: Options) -> "pd.Series[Any]":
    """Counts, likelihood, information criteria, pseudo-R2 and the test of the whole model."""
    return stats_of(fit_table(x, y, options))


def stats_of(fitted: Fitted) -> "pd.Series[Any]":
    sample, result, notes = fitted.sample, fitted.estimate, fitted.model.notes
    counts, total = fitted.problem.counts(), sample.observations
    deviance, null_deviance = result.deviance, -2 * xlogy(counts, counts / total).sum()
    cox_snell = -np.expm1((deviance - null_deviance) / total)
    values: dict[str, Any] = {
        "Rows used": sample.rows_used,
        "Rows left out": sample.rows_left_out,
        "Observations": total,
    }
    if len(counts) == 2:
        values["Events"] = counts[1]
    else:
        values |= {
            f"Class {write_label(c)}": n for c, n in zip(sample.classes, counts, strict=True)
        }
    values |= {
        "Log-likelihood": -deviance / 2,
        "Deviance": deviance,
        "Null deviance": null_deviance,
    }
    size = result.size
    if result.method != "penalised":
        values |= {"AIC": deviance + 2 * size, "BIC": deviance + np.log(total) * size}
    values |= {
        "McFadden R2": 1 - deviance / null_deviance,
        "Cox-Snell R2": cox_snell,
        "Nagelkerke R2": cox_snell / -np.expm1(-null_deviance / total),
    }
    if result.method == "penalised":
        values["Lambda"] = fitted.strength
        notes = [*notes, "no AIC, BIC or test: they do not hold with a penalty"]
    else:
        freedom, ratio = size - len(counts) + 1, max(null_deviance - deviance, 0)
        if result.method == "firth" and freedom:
            slopes = fitted.problem.family.slope_indices(result.kept, fitted.problem.x.shape[1])
            ratio = Profiles(result).likelihood_ratio(slopes)
            notes = [*notes, "the test uses the penalised likelihood"]
        values |= {
            "Likelihood-ratio chi-square": ratio,
            "Degrees of freedom": freedom,
            "Likelihood-ratio p": chdtrc(freedom, ratio) if freedom else np.nan,
        }
    return noted_figures(values | {"Method": METHODS[result.method]}, notes)


@twin(*FITTING)
def anova(x: object, y: object, options: Options) -> pd.DataFrame:
    """Per predictor: the likelihood-ratio test for dropping all its terms, and its (G)VIF."""
    fitted = fit_table(x, y, options)
    fitted.model.require_two_classes("LOGREG_ANOVA")
    return anova_of(fitted)


def anova_of(fitted: Fitted) -> pd.DataFrame:
    design, result, notes = fitted.model.design, fitted.estimate, fitted.model.notes
    kept = set(result.kept)
    groups = [[j + 1 for j in design.terms_with(name) if j in kept] for name in design.levels]
    index = pd.Index(design.levels, name="Predictor")
    freedom = np.array([len(group) for group in groups])
    if result.method == "penalised":
        rises = [_without(fitted, group).deviance - result.deviance for group in groups]
        columns = {"Terms": freedom, "Deviance added by dropping it": rises}
        return noted_table(columns, index, [NO_INFERENCE, *notes])

    profiles, tested = Profiles(result), [group for group in groups if group]
    ratios, inflation = np.full((2, len(groups)), np.nan)
    ratios[freedom > 0] = [profiles.likelihood_ratio(group) for group in tested]
    inflation[freedom > 0] = result.covariance.inflation(tested)
    if result.method == "firth":
        notes = [*notes, "the tests use the penalised likelihood"]
    if any(len(term) > 1 or term[0].power > 1 for term in design.terms):
        notes = [*notes, "each predictor is dropped together with its powers and products"]
    columns = {"df": freedom, "Chi-square": ratios, "p": chdtrc(freedom, ratios), "GVIF": inflation}
    return noted_table(columns, index, notes)


def _without(fitted: Fitted, group: list[int]) -> Estimate:
    x = fitted.problem.x.copy()
    x[:, [j - 1 for j in group]] = 0
    return estimate(fitted.problem._replace(x=x), penalty=fitted.penalty)
