"""The report's first sheet in words: what was modelled, how well, what matters, what to watch."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from xl_logreg.analysis.deviance import anova_of
from xl_logreg.analysis.effects import effects_of
from xl_logreg.analysis.fitted import Fitted, predictor_names
from xl_logreg.analysis.options import Options
from xl_logreg.analysis.predictions import Scored, score_dataset
from xl_logreg.analysis.result import Result
from xl_logreg.analysis.validation import cv_of, hold_out
from xl_logreg.charts.view import View, round_step
from xl_logreg.core import Array
from xl_logreg.core.penalty import standard_deviations
from xl_logreg.core.resampling import rarest_class
from xl_logreg.errors import counted, listing
from xl_logreg.table.labels import label_text

EVENTS_PER_TERM = 10


@dataclass(frozen=True)
class Analysis:
    """The tables that both the words and the other sheets draw on, each computed once."""

    fitted: Fitted
    options: Options

    @property
    def is_binary(self) -> bool:
        return self.fitted.model.has_event

    @cached_property
    def scored(self) -> Scored:
        return score_dataset(self.fitted.model, self.fitted.dataset)

    @cached_property
    def held_out(self) -> Result | None:
        rarest = rarest_class(self.fitted.problem.y, self.fitted.problem.weights)
        return (
            cv_of(self.fitted, hold_out(self.fitted, self.options), self.options)
            if rarest > 1
            else None
        )

    @cached_property
    def tests(self) -> Result:
        return anova_of(self.fitted)

    @cached_property
    def effects(self) -> Result:
        return effects_of(self.fitted, self.options)


def findings(analysis: Analysis) -> dict[str, list[str]]:
    return {
        "What was modelled": _subject(analysis),
        "Which rows were used": _rows(analysis.fitted),
        "How good it is": _quality(analysis),
        "What matters most": _importance(analysis),
        "What to be wary of": _cautions(analysis),
    }


def _subject(analysis: Analysis) -> list[str]:
    dataset = analysis.fitted.dataset
    base, *others = (f'"{label_text(label)}"' for label in dataset.classes)
    aim = (
        f"is {others[0]} rather than {base}"
        if analysis.is_binary
        else f"is each of {listing([base, *others], 8)}"
    )
    names = list(dataset.levels)
    shown = listing(names, 8 if len("".join(names[:8])) < 200 else 2, 100)
    return [
        f"A logistic regression estimates the chance that {dataset.outcome} {aim}, from "
        f"{counted(len(names), 'predictor')}: {shown}."
    ]


def _rows(fitted: Fitted) -> list[str]:
    dataset = fitted.dataset
    shares = fitted.problem.counts() / dataset.observations
    mix = [
        f'"{label_text(c)}" {share:.1%}' for c, share in zip(dataset.classes, shares, strict=True)
    ]
    used = [f"{note[0].upper()}{note[1:]}." for note in map(str, dataset.notes)]
    if not dataset.rows_left_out:
        used.insert(0, f"All {dataset.rows_used:,} rows were used.")
    if dataset.weights is not None:
        used.append(f"They stand for {counted(dataset.observations, 'observation')}.")
    return [" ".join([*used, f"The outcomes are {listing(mix, 8, 80)}."])]


def _quality(analysis: Analysis) -> list[str]:
    if analysis.held_out is None:
        return ["A class has only one row, so the model cannot be tested on held-out rows."]
    accuracy, area, _ = analysis.held_out["Mean"]
    baseline = analysis.held_out["Baseline"][0]
    sentences = [
        f"On rows held out from fitting, it predicts {accuracy:.1%} right. Always guessing the "
        f"commonest class gets {baseline:.1%}."
    ]
    if accuracy < baseline + 0.005:
        sentences[0] += " At this threshold the model is little or no better than that guess."
    if np.isfinite(area):
        sentences.append(
            f"Its held-out AUC is {area:.2f}: 0.5 would rank rows at random, and 1 perfectly."
        )
    return sentences


def _importance(analysis: Analysis) -> list[str]:
    view = View(analysis.scored, analysis.options)
    strengths = {name: view.strength(name) for name in analysis.fitted.dataset.levels}
    ranked = sorted(
        (name for name in strengths if strengths[name]), key=lambda name: -strengths[name]
    )
    if not ranked:
        return ["No predictor moves the predictions."]
    if not analysis.is_binary:
        return [f"The predictions move most with {listing(ranked[:3], 3, 80)}, in that order."]
    return [_association(analysis, name) for name in ranked[:3]]


def _association(analysis: Analysis, name: str) -> str:
    dataset = analysis.fitted.dataset
    design, label = analysis.fitted.design, dataset.classes[1]
    event = f'"{label}"' if isinstance(label, str) else f"{dataset.outcome} = {label_text(label)}"
    order = [
        (own, level)
        for own, levels in design.levels.items()
        for level in (levels[1:] if levels else [None])
    ]
    sizes = {
        level: size
        for (own, level), size in zip(order, analysis.effects["Effect"], strict=True)
        if own == name
    }
    level = max(sizes, key=lambda level: np.nan_to_num(abs(sizes[level])))
    values, size = dataset.values[name], sizes[level]
    if level is not None:
        change = f'being "{label_text(level)}" rather than "{label_text(design.levels[name][0])}"'
    elif any(f.name == name and f.is_curved for term in design.terms for f in term):
        return f"{name}: its association is curved, so read it from the boundary chart."
    elif np.isin(values, (0, 1)).all():
        change, size = (
            "being 1 rather than 0",
            _average_change(analysis.fitted, name, 0 * values, 0 * values + 1),
        )
    else:
        step = round_step(standard_deviations(values[:, None], dataset.weights)[0])
        change = f"being {step:,.10g}{' days later' if name in dataset.dates else ' higher'}"
        size = _average_change(analysis.fitted, name, values - step / 2, values + step / 2)
    p = analysis.tests["p"][list(design.levels).index(name)] if "p" in analysis.tests else 0
    doubt = " This could well be chance." if p > 0.05 else ""
    return (
        f"{name}: {change} goes with a chance of {event} that is {abs(100 * size):.1f} "
        f"percentage points {'higher' if size > 0 else 'lower'} on average, with the other "
        f"predictors unchanged.{doubt}"
    )


def _average_change(fitted: Fitted, name: str, before: Array, after: Array) -> float:
    dataset = fitted.dataset
    low, high = (
        expit(fitted.model.scores(fitted.design.cases(dataset).at({name: v})))
        for v in (before, after)
    )
    return float(np.average(high - low, weights=dataset.weights))


def _cautions(analysis: Analysis) -> list[str]:
    fitted, model = analysis.fitted, analysis.fitted.model
    dataset, terms = fitted.dataset, len(model.design.estimated)
    cautions = ["These are associations. They do not show that a predictor causes the outcome."]
    if fitted.estimate.separating:
        names = predictor_names(model.design, fitted.estimate.separating)
        cautions.append(
            f"Some outcomes are perfectly predicted by {names}, "
            "so ordinary estimates would be infinite. Firth's correction keeps them finite; trust "
            "their direction more than their size."
        )
    if fitted.penalty:
        cautions.append(
            f"A penalty (lambda = {fitted.strength:g}) shrinks the coefficients towards zero, so "
            "there are no p-values or intervals."
        )
    if (rarest := fitted.problem.counts().min()) < EVENTS_PER_TERM * terms:
        cautions.append(
            f"The rarest class has {counted(rarest, 'observation')} for {counted(terms, 'term')}. "
            f"With fewer than {EVENTS_PER_TERM} for each, the estimates are unsteady."
        )
    if dataset.rows_left_out > dataset.rows_used / 20:
        cautions.append(
            "The rows with missing values may differ from the rest, which would bias the results."
        )
    if analysis.is_binary and "GVIF" in analysis.tests:
        inflation = analysis.tests["GVIF"] ** (1 / analysis.tests["df"])
        if overlapping := analysis.tests["Predictor"][inflation > 5].tolist():
            cautions.append(
                "These predictors largely repeat others, so their separate parts are hard to tell "
                f"apart: {listing(overlapping, 4, 80)}."
            )
    own = [note for note in model.remarks if note.subject]
    return cautions + ([f"{listing(own, 5, 200)}."] if own else [])
