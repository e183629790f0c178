"""Where the table's side meets the core's: a dataset and a design become the numbers of a fit."""

from xl_logreg.core.family import Family
from xl_logreg.core.problem import Problem
from xl_logreg.table.dataset import Dataset
from xl_logreg.table.design import Design


def as_problem(dataset: Dataset, design: Design, family: Family) -> Problem:
    return Problem(design.matrix_of(dataset), dataset.y, dataset.weights, family)
