"""Logistic regression on raw tables. Each function is the twin of the worksheet's LOGREG_ one."""

from xl_logreg.analysis.effects import diagnostics, effects
from xl_logreg.analysis.evaluation import calibration, confusion, lift, metrics, roc
from xl_logreg.analysis.fitting import fit
from xl_logreg.analysis.inference import anova, stats, summary
from xl_logreg.analysis.model import Model
from xl_logreg.analysis.scoring import accuracy, boundary, cost, gradient, predict, prob, sigmoid
from xl_logreg.analysis.validation import cv
from xl_logreg.errors import LogRegError
from xl_logreg.sheet.formula import formula

__all__ = [
    "LogRegError",
    "Model",
    "accuracy",
    "anova",
    "boundary",
    "calibration",
    "confusion",
    "cost",
    "cv",
    "diagnostics",
    "effects",
    "fit",
    "formula",
    "gradient",
    "lift",
    "metrics",
    "predict",
    "prob",
    "roc",
    "sigmoid",
    "stats",
    "summary",
]
