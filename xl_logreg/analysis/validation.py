"""Cross-validation: how the whole fitting procedure does on rows that it has not seen."""

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from xl_logreg.analysis.fitting import Fitted, fit_table, penalty_for
from xl_logreg.analysis.options import FITTING, Options
from xl_logreg.analysis.results import noted_table
from xl_logreg.analysis.twin import twin
from xl_logreg.core import Array
from xl_logreg.core.estimate import Estimate, SeparatedError, estimate
from xl_logreg.core.metrics import Ranking
from xl_logreg.core.penalty import Penalty, standard_deviations
from xl_logreg.core.problem import Problem
from xl_logreg.core.resampling import fold_units, rarest_class, split
from xl_logreg.errors import LogRegError, shorten

USUAL_FOLDS = 10


@twin(*FITTING, "threshold", first="folds")
def cv(x: object, y: object, options: Options) -> pd.DataFrame:
    """Held-out accuracy, AUC and log loss over stratified folds, beside always guessing alike."""
    return cv_of(fit_table(x, y, options), options)


def cv_of(fitted: Fitted, options: Options) -> pd.DataFrame:
    problem = fitted.problem
    if (rarest := rarest_class(problem.y, problem.weights)) < 2:
        raise LogRegError(
            f"{shorten(fitted.sample.outcome)}: a class has one row, so it cannot be both learnt "
            "and held out. Add rows of that class."
        )
    folds = options.folds or min(USUAL_FOLDS, rarest)
    if folds > fold_units(problem.y, problem.weights).sum():
        raise LogRegError(f'Option "folds" is {folds}, more than there are rows. Use fewer.')
    results, separated = [], 0
    for parts in split(problem.y, problem.weights, folds, options.seed):
        training, held = (problem.take(*part) for part in parts)
        result, is_separated = _fit_fold(training, options)
        separated += is_separated
        scores = held.scores(result.coefficients)
        learnt, seen = training.counts(), held.counts()
        right = held.family.predicted(scores, options.cut) == held.y
        results.append(
            [
                np.average(right, weights=held.weights),
                _auc(scores, held),
                held.family.mean_loss(scores, held.y, held.weights),
                seen[learnt == learnt.max()].mean() / seen.sum(),
                0.5,
                -seen @ np.log(learnt / learnt.sum()) / seen.sum(),
            ]
        )
    by_fold = pd.DataFrame(results)
    notes = [f"{folds} stratified folds, seed {options.seed}", *fitted.model.notes]
    if isinstance(options.lambda_, str):
        notes.append("lambda was chosen again inside each fold")
    if separated:
        remedy = "Firth's correction" if problem.family.allows_firth else "a light ridge penalty"
        notes.append(f"{remedy} in {separated} of the folds, where the classes are separated")
    if problem.family.classes > 2:
        notes.append("AUC is the mean over classes, each against the rest")
    if undefined := by_fold[1].isna().sum():
        notes.append(f"AUC leaves out {undefined} of the folds, which lack a class")
    means, spreads = by_fold.mean().to_numpy(), by_fold.std().to_numpy()
    columns = {"Mean": means[:3], "Standard deviation": spreads[:3], "Baseline": means[3:]}
    return noted_table(columns, pd.Index(["Accuracy", "AUC", "Log loss"], name="Measure"), notes)


def _fit_fold(training: Problem, options: Options) -> tuple[Estimate, bool]:
    """Holding rows out can separate a rare level where the whole table was not separated."""
    method = "firth" if options.method == "firth" else "auto"
    try:
        result = estimate(training, method, penalty_for(training, options)[1])
    except SeparatedError:
        units = standard_deviations(training.x, training.weights)
        return estimate(training, penalty=Penalty.of(0.1, 0, units)), True
    return result, bool(result.separating)


def _auc(scores: Array, held: Problem) -> float:
    if scores.ndim == 1:
        return Ranking.of(scores, held.y, held.weights).auc()[0]
    by_class = log_softmax(np.vstack([np.zeros(len(held.y)), scores]), axis=0)
    rankings = (Ranking.of(own, held.y == k, held.weights) for k, own in enumerate(by_class))
    return float(np.mean([ranking.auc()[0] for ranking in rankings]))
