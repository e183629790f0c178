"""Where the table's side meets the core's: a dataset and a design become the numbers of a fit."""

from xl_logreg.core.family import Family
from xl_logreg.core.problem import EACH_OBSERVATION, Problem
from xl_logreg.table.dataset import Dataset
from xl_logreg.table.design import Design


def as_problem(dataset: Dataset, design: Design, family: Family, robust: bool = False) -> Problem:
    extras = dataset.extras
    clusters = extras.get("cluster")
    if robust and clusters is None:  # a row of counts is one draw, but a weight is many
        clusters = EACH_OBSERVATION if dataset.trials is None else dataset.rows
    x, y, weights = design.matrix_of(dataset), dataset.y, dataset.weights
    return Problem(x, y, weights, family, extras.get("offset"), extras.get("strata"), clusters)
