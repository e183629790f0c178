"""Cross-validation: how the whole fitting procedure does on rows that it has not seen."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xl_logreg.analysis.fitting import Fitted, fit_dataset, fit_table
from xl_logreg.analysis.options import FITTING, Options
from xl_logreg.analysis.predictions import Scored, score_dataset
from xl_logreg.analysis.result import Field, Result, labels
from xl_logreg.analysis.twin import twin
from xl_logreg.core import Array
from xl_logreg.core.metrics import Ranking
from xl_logreg.core.resampling import fold_units, rarest_class, split
from xl_logreg.errors import LogRegError, shorten
from xl_logreg.notes import Note
from xl_logreg.progress import progress

USUAL_FOLDS = 10


class Fold(NamedTuple):
    rows: Array  # the observations held out
    measures: list[float]  # the model's accuracy, AUC and log loss, then a constant guess's
    scores: Array
    weights: Array | None
    is_separated: bool


@twin(*FITTING, "threshold", first="folds")
def cv(x: object, y: object, options: Options) -> Result:
    """Held-out accuracy, AUC and log loss over stratified folds, beside always guessing alike."""
    fitted = fit_table(x, y, options)
    return cv_of(fitted, hold_out(fitted, options), options)


def hold_out(fitted: Fitted, options: Options) -> list[Fold]:
    """Each part of the rows, scored by a model that was learnt anew from the others."""
    dataset = fitted.dataset
    if (rarest := rarest_class(dataset.y, dataset.weights)) < 2:
        raise LogRegError(
            f"{shorten(dataset.outcome)}: a class has one row, so it cannot be both learnt "
            "and held out. Add rows of that class."
        )
    count = options.folds or min(USUAL_FOLDS, rarest)
    if count > fold_units(dataset.y, dataset.weights).sum():
        raise LogRegError(f'Option "folds" is {count}, more than there are rows. Use fewer.')
    folds, parts = [], split(dataset.y, dataset.weights, count, options.seed)
    for _, (training, held) in zip(progress(range(count), "Cross-validating"), parts, strict=True):
        learnt = fit_dataset(dataset.take(*training), options, fitted)
        scored = score_dataset(learnt.model, dataset.take(*held))
        measures = _measures(scored, learnt.problem.counts(), options)
        is_separated = learnt.is_rescued or bool(learnt.estimate.separating)
        folds.append(Fold(held.rows, measures, scored.scores, held.weights, is_separated))
    return folds


def _measures(scored: Scored, learnt: Array, options: Options) -> list[float]:
    y, weights = scored.dataset.y, scored.dataset.weights
    seen = np.bincount(y, weights, len(learnt)) / scored.dataset.observations
    if scored.model.has_event:
        rankings = [Ranking.of(scored.scores, y, weights)]
    else:
        shares = scored.model.family.probabilities(scored.scores)
        rankings = [Ranking.of(own, y == label, weights) for label, own in enumerate(shares)]
    return [
        scored.mean(scored.predicted(options) == y),
        float(np.mean([ranking.auc()[0] for ranking in rankings])),
        scored.loss(),
        seen[learnt == learnt.max()].mean(),
        0.5,
        -seen @ np.log(learnt / learnt.sum()),
    ]


def cv_of(fitted: Fitted, folds: list[Fold], options: Options) -> Result:
    by_fold, family = pd.DataFrame([fold.measures for fold in folds]), fitted.problem.family
    texts = []
    if isinstance(options.lambda_, str):
        texts.append("lambda was chosen again inside each fold")
    if separated := sum(fold.is_separated for fold in folds):
        remedy = "Firth's correction" if family.allows_firth else "a light ridge penalty"
        texts.append(f"{remedy} in {separated} of the folds, where the classes are separated")
    if not fitted.model.has_event:
        texts.append("AUC is the mean over classes, each against the rest")
    if undefined := by_fold[1].isna().sum():
        texts.append(f"AUC leaves out {undefined} of the folds, which lack a class")
    notes = [Note("method", f"{len(folds)} stratified folds, seed {options.seed}")]
    means, spreads = by_fold.mean().to_numpy(), by_fold.std().to_numpy()
    fields = [
        labels("Measure", ["Accuracy", "AUC", "Log loss"]),
        Field("Mean", "number", means[:3]),
        Field("Standard deviation", "number", spreads[:3]),
        Field("Baseline", "number", means[3:]),
    ]
    return Result(fields, [*notes, *fitted.model.remarks, *(Note("method", t) for t in texts)])
