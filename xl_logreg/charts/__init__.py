"""The charts, each a matplotlib Figure. They take the same arguments as the tables they draw."""

from xl_logreg.charts.decision import boundary
from xl_logreg.charts.performance import calibration, gains, odds_ratios, roc

__all__ = ["boundary", "calibration", "gains", "odds_ratios", "roc"]
