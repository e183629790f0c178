"""Charts of the result tables: ROC, calibration, gains and odds ratios."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from xl_logreg.analysis.evaluation import calibration_of, lift_of, ranking_of, roc_of
from xl_logreg.analysis.fitted import Fitted
from xl_logreg.analysis.fitting import fit_table
from xl_logreg.analysis.intervals import confidence_text
from xl_logreg.analysis.options import FITTING, SCORING, Options
from xl_logreg.analysis.outputs import as_pandas
from xl_logreg.analysis.predictions import Scored, score
from xl_logreg.analysis.result import Result
from xl_logreg.analysis.summaries import summary_of
from xl_logreg.analysis.twin import twin
from xl_logreg.charts.style import EVENT, INK, MUTED, PIXELS, chart, legend, plain, told_apart
from xl_logreg.charts.view import round_step
from xl_logreg.core import Array
from xl_logreg.core.penalty import standard_deviations
from xl_logreg.table.design.terms import INTERCEPT

MOST_RATIOS = 30


def _square(axes: Axes, across: str, up: str, top: float = 1) -> Line2D:
    limits = (-0.01 * top, 1.02 * top)
    axes.set(xlim=limits, ylim=limits, xlabel=across, ylabel=up)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="#EEEEEE")
    return axes.plot([0, top], [0, top], color=MUTED, linewidth=1, linestyle="--")[0]


@twin(*SCORING)
def roc(model: object, x: object, y: object, options: Options) -> Figure:
    """The ROC curve, with the area under it."""
    return roc_chart(score(model, x, y, options))


def roc_chart(scored: Scored) -> Figure:
    curve, area = roc_of(scored), ranking_of(scored, "The ROC curve").auc()[0]
    with chart("ROC curve", "Each point is a threshold. The nearer the top left, the better.") as (
        figure,
        axes,
    ):
        guessing = _square(axes, "False positive rate", "True positive rate")
        (line,) = axes.plot(
            curve["False positive rate"], curve["True positive rate"], color=EVENT, linewidth=2
        )
        legend(figure, [(line, f"Model (AUC {area:.3f})"), (guessing, "Guessing (AUC 0.5)")])
    return figure


@twin(*SCORING, first="groups")
def calibration(model: object, x: object, y: object, options: Options) -> Figure:
    """Observed against predicted rates, by group."""
    return calibration_chart(score(model, x, y, options), options)


def calibration_chart(scored: Scored, options: Options) -> Figure:
    rates = as_pandas(calibration_of(scored, options))[
        ["Predicted rate", "Observed rate"]
    ].to_numpy()[:-1]
    subtitle = (
        "Rows are grouped by their probability. On the diagonal, it can be taken at its word."
    )
    with chart("Calibration", subtitle) as (figure, axes):
        perfect = _square(axes, "Predicted rate", "Observed rate", min(1.1 * rates.max() + 1e-9, 1))
        (line,) = axes.plot(*rates.T, "o-", color=EVENT, clip_on=False)
        legend(figure, [(line, "Groups of rows"), (perfect, "Perfect calibration")])
    return figure


@twin(*SCORING)
def gains(model: object, x: object, y: object, options: Options) -> Figure:
    """The share of events found, taking rows from the highest probability down."""
    return gains_chart(score(model, x, y, options))


def gains_chart(scored: Scored) -> Figure:
    points = np.vstack(
        [[0, 0], as_pandas(lift_of(scored, 200))[["Share of rows", "Cumulative gain"]]]
    )
    with chart("Cumulative gains", "Rows are taken from the highest probability down.") as (
        figure,
        axes,
    ):
        random = _square(axes, "Share of rows taken", "Share of events found")
        (best,) = axes.plot(
            [0, scored.mean(scored.dataset.y), 1], [0, 1, 1], ":", color=INK, linewidth=1
        )
        (line,) = axes.plot(*points.T, color=EVENT, linewidth=2)
        legend(figure, [(line, "Model"), (random, "Random order"), (best, "Perfect order")])
    return figure


@twin(*FITTING, "interval", first="confidence")
def odds_ratios(x: object, y: object, options: Options) -> Figure:
    """Each term's odds ratio with its interval, on a logarithmic scale."""
    fitted = fit_table(x, y, options)
    return odds_ratio_chart(fitted, summary_of(fitted, options), options)


def odds_ratio_chart(fitted: Fitted, summary: Result, options: Options) -> Figure:
    """Per unit, a number in grams would sit on 1 and one in tonnes would leave the chart."""
    x, classes = fitted.problem.x, len(fitted.model.matrix)
    spreads = np.tile(standard_deviations(x, fitted.problem.weights), classes)
    is_switch = np.tile([np.isin(column, (0, 1)).all() for column in x.T], classes)
    rows = as_pandas(summary)[summary["Term"] != INTERCEPT].assign(
        step=[
            1.0 if switch else round_step(s) for s, switch in zip(spreads, is_switch, strict=True)
        ],
        is_switch=is_switch,
    )
    strongest = np.argsort(-np.abs(rows["Coefficient"].to_numpy() * spreads), stable=True)
    shown = rows.iloc[np.sort(strongest[:MOST_RATIOS])]
    shown = shown.dropna(subset="Standard error") if "z" in shown else shown  # redundant terms
    names = told_apart(shown.index.get_level_values("Term").tolist(), 42 if classes == 1 else 28)
    names = [
        name if row.is_switch else f"{name} (+{row.step:,.10g})"
        for name, row in zip(names, shown.itertuples(), strict=True)
    ]
    if classes > 1:
        names = [f"{plain(c, 26)}: {name}" for (c, _), name in zip(shown.index, names, strict=True)]
    subtitle = (
        "For the rise in brackets, about one standard deviation, or against the reference level."
    )
    if len(rows) > MOST_RATIOS:
        subtitle += f" These are the {MOST_RATIOS} strongest of {len(rows)}."

    def ratios(column: str) -> Array:
        return np.asarray((shown[column] ** shown["step"]).clip(1e-30, 1e30))

    up = np.arange(len(shown))
    with chart("Odds ratios", subtitle, max(PIXELS[1], 130 + 17 * len(shown))) as (figure, axes):
        axes.set_xscale("log")
        (dots,) = axes.plot(ratios("Odds ratio"), up, "o", color=EVENT)
        entries: list[tuple[object, str]] = [(dots, "Odds ratio")]
        lower, upper = (f"{side} {confidence_text(options)}" for side in ("Lower", "Upper"))
        if lower in shown:
            bars = axes.hlines(up, ratios(lower), ratios(upper), color=EVENT)
            entries.append((bars, f"{confidence_text(options)} interval"))
        entries.append((axes.axvline(1, color=INK, linewidth=1, linestyle="--"), "No association"))
        decades = np.ptp(np.log10(axes.get_xlim()))
        axes.xaxis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if decades < 3 else (1,), numticks=7)
        )
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_yticks(up, names)
        axes.set(ylim=(max(len(shown), 1) - 0.5, -0.5), xlabel="Odds ratio (log scale)")
        axes.grid(axis="y", color="#EEEEEE")
        legend(figure, entries)
    return figure
