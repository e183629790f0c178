"""Tables about how well a model predicts some rows, which need not be those it was fitted to."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit

from xl_logreg.analysis.inference import critical_value, interval_names
from xl_logreg.analysis.options import SCORING, Options
from xl_logreg.analysis.results import noted_figures, noted_table
from xl_logreg.analysis.scoring import Scored, score
from xl_logreg.analysis.twin import twin
from xl_logreg.core import Array
from xl_logreg.core.metrics import Ranking, count_pairs, ratio
from xl_logreg.table.labels import label_text

ROC_POINTS = 1000


def ranking_of(scored: Scored, what: str) -> Ranking:
    scored.model.require_two_classes(what)
    return Ranking.of(scored.scores, scored.sample.y, scored.sample.weights)


def _counts(scored: Scored, options: Options) -> Array:
    sample, predicted = scored.sample, scored.model.family.predicted(scored.scores, options.cut)
    return count_pairs(sample.y, predicted, sample.weights, len(sample.classes))


@twin(*SCORING, "confidence", first="threshold")
def metrics(model: object, x: object, y: object, options: Options) -> "pd.Series[Any]":
    """Accuracy beside its baseline, the usual rates, AUC with its interval, and the best cut."""
    return metrics_of(score(model, x, y, options), options)


def metrics_of(scored: Scored, options: Options) -> "pd.Series[Any]":
    ranking = ranking_of(scored, "LOGREG_METRICS")
    counts = _counts(scored, options)
    shares = counts / counts.sum()
    (true_negative, false_positive), (false_negative, true_positive) = shares
    actual, predicted = shares.sum(axis=1), shares.sum(axis=0)
    area, error = ranking.auc()
    limits = np.clip(area + np.array([-1, 1]) * critical_value(options) * error, 0, 1)
    false_rate, true_rate = ranking.rates()
    youden = true_rate - false_rate
    agreement = true_positive * true_negative - false_positive * false_negative
    values = {
        "Accuracy": counts.trace() / counts.sum(),
        "Baseline accuracy": actual.max(),
        "Precision": ratio(true_positive, predicted[1]),
        "Recall": ratio(true_positive, actual[1]),
        "Specificity": ratio(true_negative, actual[0]),
        "F1": ratio(2 * true_positive, actual[1] + predicted[1]),
        "MCC": ratio(agreement, np.sqrt(actual.prod() * predicted.prod())),
        "AUC": area,
        **{f"AUC {n.lower()}": v for n, v in zip(interval_names(options), limits, strict=True)},
        "KS": np.abs(youden).max(),
        "Brier score": scored.mean((expit(scored.scores) - scored.sample.y) ** 2),
        "Log loss": scored.loss(),
        "Best threshold": expit(ranking.scores[youden.round(12).argmax()])
        if actual.all()
        else np.nan,
        "Threshold used": options.cut,
        "Observations": counts.sum(),
    }
    return noted_figures(values, scored.notes)


@twin(*SCORING, first="threshold")
def confusion(model: object, x: object, y: object, options: Options) -> pd.DataFrame:
    """Counts with a row for each actual class and a column for each predicted one."""
    return confusion_of(score(model, x, y, options), options)


def confusion_of(scored: Scored, options: Options) -> pd.DataFrame:
    labels = [label_text(label) for label in scored.sample.classes]
    counts = _counts(scored, options)
    columns = {f"Predicted {label}": own for label, own in zip(labels, counts.T, strict=True)}
    index = pd.Index([f"Actual {label}" for label in labels], name="Class")
    return noted_table(columns, index, scored.notes)


@twin(*SCORING)
def roc(model: object, x: object, y: object, options: Options) -> pd.DataFrame:
    """The ROC curve from (0, 0) to (1, 1), in at most about a thousand points."""
    return roc_of(score(model, x, y, options))


def roc_of(scored: Scored) -> pd.DataFrame:
    ranking = ranking_of(scored, "LOGREG_ROC")
    shown, notes = ranking.outline(ROC_POINTS), scored.notes
    false_rate, true_rate = ranking.rates()
    precision = ranking.events.cumsum() / (ranking.events + ranking.others).cumsum()
    if len(shown) < len(precision):
        notes = [*notes, f"{len(shown):,} of {len(precision):,} thresholds are shown"]
    columns = {
        "Threshold": np.r_[np.nan, expit(ranking.scores[shown])],
        "False positive rate": np.r_[0 * false_rate[0], false_rate[shown]],
        "True positive rate": np.r_[0 * true_rate[0], true_rate[shown]],
        "Precision": np.r_[np.nan, precision[shown]],
    }
    return noted_table(columns, None, notes)


@twin(*SCORING, first="groups")
def calibration(model: object, x: object, y: object, options: Options) -> pd.DataFrame:
    """Predicted against observed by group. The last row, All, has the Hosmer-Lemeshow test."""
    return calibration_of(score(model, x, y, options), options)


def calibration_of(scored: Scored, options: Options) -> pd.DataFrame:
    ranking = ranking_of(scored, "LOGREG_CALIBRATION")
    group, weights = ranking.quantile_groups(options.groups), ranking.events + ranking.others
    size, events, expected, spared = (
        np.bincount(group, values)
        for values in (
            weights,
            ranking.events,
            weights * expit(ranking.scores),
            weights * expit(-ranking.scores),
        )
    )
    gaps = (events - expected) ** 2
    parts = np.where(gaps == 0, 0, gaps * size / (expected * spared))
    groups, notes = len(size), scored.notes
    if groups < options.groups:
        notes = [*notes, f"{groups} groups, as tied probabilities stay together"]
    size, events, expected, parts = (np.r_[v, v.sum()] for v in (size, events, expected, parts))
    test = (groups - 2, chdtrc(groups - 2, parts[-1])) if groups > 2 else (np.nan, np.nan)
    columns = {
        "Observations": size,
        "Predicted rate": expected / size,
        "Observed rate": events / size,
        "Expected events": expected,
        "Observed events": events,
        "Chi-square": parts,
        "df": np.array([*[None] * groups, test[0]]),
        "Hosmer-Lemeshow p": np.array([*[None] * groups, test[1]]),
    }
    return noted_table(columns, pd.Index([*range(1, groups + 1), "All"], name="Group"), notes)


@twin(*SCORING, first="groups")
def lift(model: object, x: object, y: object, options: Options) -> pd.DataFrame:
    """Gains and lift by equal groups, from the highest probabilities down."""
    return lift_of(score(model, x, y, options), options.groups)


def lift_of(scored: Scored, groups: int) -> pd.DataFrame:
    shares = np.arange(1, groups + 1) / groups
    found = ranking_of(scored, "LOGREG_LIFT").gains(shares)
    events, size = np.diff(found, prepend=0), scored.sample.observations / groups
    columns = {
        "Share of rows": shares,
        "Observations": np.full(groups, size),
        "Events": events,
        "Event rate": events / size,
        "Lift": ratio(events * groups, found[-1]),
        "Cumulative gain": ratio(found, found[-1]),
        "Cumulative lift": ratio(found / shares, found[-1]),
    }
    return noted_table(columns, pd.RangeIndex(1, groups + 1, name="Group"), scored.notes)
