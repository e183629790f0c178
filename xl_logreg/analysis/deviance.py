"""What each predictor adds to a fit."""

import numpy as np
from scipy.special import chdtrc

from xl_logreg.analysis.fitting import Fitted, fit_design, fit_table
from xl_logreg.analysis.intervals import NO_INFERENCE
from xl_logreg.analysis.options import FITTING, Options
from xl_logreg.analysis.result import Field, Result, labels
from xl_logreg.analysis.twin import twin
from xl_logreg.notes import Note


@twin(*FITTING)
def anova(x: object, y: object, options: Options) -> Result:
    """Per predictor: the likelihood-ratio test for dropping all its terms, and its (G)VIF."""
    fitted = fit_table(x, y, options)
    fitted.model.require_event("LOGREG_ANOVA")
    return anova_of(fitted)


def anova_of(fitted: Fitted) -> Result:
    design, result, notes = fitted.model.design, fitted.estimate, [*fitted.model.remarks]
    groups = [fitted.slopes(design.columns_with(name)) for name in design.levels]
    names, freedom = labels("Predictor", list(design.levels)), np.array(list(map(len, groups)))
    if fitted.penalty:
        smaller = (design.subset(set(design.levels) - {name}) for name in design.levels)
        rises = [fit_design(fitted, own).estimate.deviance - result.deviance for own in smaller]
        rise = Field("Deviance added by dropping it", "number", rises)
        return Result([names, Field("Terms", "count", freedom), rise], [NO_INFERENCE, *notes])

    tested = [group for group in groups if group]
    ratios, inflation = np.full((2, len(groups)), np.nan)
    ratios[freedom > 0] = [fitted.chi_square(group) for group in tested]
    inflation[freedom > 0] = result.covariance.inflation(tested)
    if result.method == "firth":
        notes.append(Note("method", "the tests use the penalised likelihood"))
    if any(len(term) > 1 or term[0].is_curved for term in design.terms):
        together = "each predictor is dropped together with its powers and products"
        notes.append(Note("method", together))
    fields = [names, Field("df", "count", freedom), Field("Chi-square", "number", ratios)]
    fields += [Field("p", "p", chdtrc(freedom, ratios)), Field("GVIF", "number", inflation)]
    return Result(fields, notes)
