"""The boundary chart: a plane for two measurements, curves for one, and dots for categories."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter
from scipy.special import expit, logit

from xl_logreg.analysis.intervals import critical_value
from xl_logreg.analysis.options import SCORING, Options
from xl_logreg.analysis.predictions import Scored, score
from xl_logreg.analysis.twin import twin
from xl_logreg.charts.style import (
    EVENT,
    INK,
    MUTED,
    PIXELS,
    chart,
    colour,
    legend,
    marker,
    plain,
    told_apart,
    wrapped,
)
from xl_logreg.charts.view import View
from xl_logreg.core import Array
from xl_logreg.errors import LogRegError, shorten
from xl_logreg.table.labels import label_text
from xl_logreg.table.read.spelling import date_text

OPTIONS = ("axes", "confidence", *SCORING)
GRID = 240
MOST_LEVELS = 20
Entries = list[tuple[Any, str]]


@twin(*OPTIONS, first="threshold")
def boundary(model: object, x: object, y: object, options: Options) -> Figure:
    """Where the model changes its prediction, over the rows, with its mistakes marked."""
    return boundary_of(score(model, x, y, options), options)


def boundary_of(scored: Scored, options: Options) -> Figure:
    view, dataset = View(scored, options), scored.dataset
    wrong = scored.model.family.predicted(scored.scores, options.cut) != dataset.y
    measured = [name for name in view.axes if not view.steps(name)]
    draw = (_dots, _curves, _plane)[len(measured)]
    outcome = "" if dataset.outcome == "y" else f": {plain(dataset.outcome, 85)}"
    title = ("Decision boundary" if draw is _plane else "Predicted probability") + outcome
    height = PIXELS[1] + 10 * max(len(dataset.classes) - 6, 0)
    with chart(title, _subtitle(view, 1 - scored.mean(wrong), bool(measured)), height) as (
        figure,
        axes,
    ):
        legend(figure, draw(axes, view, wrong[view.drawn]))
    return figure


def _subtitle(view: View, accuracy: float, has_points: bool) -> str:
    dataset = view.scored.dataset
    parts = [f"{accuracy:.1%} of {dataset.observations:,.10g} cases are predicted right."]
    if has_points and len(view.drawn) < len(dataset.y):
        parts.append(f"A sample of {len(view.drawn):,} rows is drawn.")
    if view.held:
        held = ", ".join(f"{name} = {dataset.shown(name, v)}" for name, v in view.held.items())
        if len(held) > 130:
            held = f"the other {len(view.held)} predictors, at their medians or commonest levels"
        parts.append(f"Held fixed: {plain(held, 130)}.")
        if has_points and accuracy < 1:
            parts.append("Rings mark the whole model's mistakes.")
    return " ".join(parts)


def _span(view: View, name: str, axis: Axis) -> Array:
    values = view.scored.dataset.values[name]
    if np.abs(values).max() > 1e150:
        raise LogRegError(f"{shorten(name)} has values too large to draw. Rescale it.")
    margin = 0.05 * (values.max() - values.min())
    axis.set_label_text(wrapped(name, 50))
    if name in view.scored.dataset.dates:
        axis.set_major_formatter(FuncFormatter(lambda value, _: date_text(value)))
        axis.set_major_locator(MaxNLocator(5, integer=True))
    return np.linspace(values.min() - margin, values.max() + margin, GRID)


def _class_name(view: View, label: int) -> str:
    dataset = view.scored.dataset
    name = plain(dataset.classes[label], 30)
    is_telling = isinstance(dataset.classes[label], str) or dataset.outcome == "y"
    return name if is_telling else f"{plain(dataset.outcome, 20)} = {name}"


def _points(
    axes: Axes, view: View, across: Array, up: Array, wrong: Array, tints: Array | None = None
) -> Entries:
    y = view.scored.dataset.y[view.drawn]
    size = float(np.clip(6000 / len(y), 9, 30))
    entries: Entries = []
    for label in np.argsort(-np.bincount(y), stable=True):  # rare classes on top
        rows = y == label
        shade = colour(label) if tints is None else [colour(tint) for tint in tints[rows]]
        axes.scatter(
            across[rows],
            up[rows],
            size,
            shade,
            marker=marker(label),
            edgecolors="white",
            linewidths=0.3,
            zorder=3,
        )
    for label in range(len(view.scored.dataset.classes)):
        shade = colour(label) if tints is None else MUTED
        entries.append(
            (
                Line2D([], [], color=shade, marker=marker(label), linestyle=""),
                _class_name(view, label),
            )
        )
    if wrong.any():
        width = 0.9 if wrong.sum() < 40 else 0.4
        axes.scatter(
            across[wrong], up[wrong], 3.4 * size, "none", edgecolors=INK, linewidths=width, zorder=4
        )
        ring = Line2D([], [], color=INK, marker="o", fillstyle="none", markersize=9, linestyle="")
        entries.append((ring, "Misclassified"))
    return entries


def _plane(axes: Axes, view: View, wrong: Array) -> Entries:
    first, second = view.axes
    across, up = np.meshgrid(_span(view, first, axes.xaxis), _span(view, second, axes.yaxis))
    scores = view.scores({first: across.ravel(), second: up.ravel()})
    values, classes = view.scored.dataset.values, len(view.scored.dataset.classes)
    entries = _points(axes, view, values[first][view.drawn], values[second][view.drawn], wrong)
    if classes == 2:
        shades = LinearSegmentedColormap.from_list("", ["#F7DCC7", "white", "#C9E1F0"])
        shading = axes.contourf(
            across, up, expit(scores).reshape(up.shape), np.linspace(0, 1, 11), cmap=shades
        )
        bar = axes.figure.colorbar(shading, format=PercentFormatter(1), fraction=0.04, pad=0.02)
        bar.set_label(f"Probability of {_class_name(view, 1)}")
        leads, name = [scores - logit(view.options.cut)], f"Boundary at {view.options.cut:.4g}"
    else:
        scores = np.vstack([np.zeros(up.size), scores])
        runner_up, best = np.sort(scores, axis=0)[-2:]
        leads, name = list(np.where(scores == best, best - runner_up, scores - best)), "Boundary"
        for label, lead in enumerate(leads):
            axes.contourf(
                across,
                up,
                lead.reshape(up.shape),
                [0, max(lead.max(), 0) + 1],
                colors=[colour(label)],
                alpha=0.14,
            )
    crossing = [lead for lead in leads if lead.min() < 0 < lead.max()]
    for lead in crossing:
        axes.contour(across, up, lead.reshape(up.shape), [0], colors=INK, linewidths=1.4)
    line = Line2D([], [], color=INK if crossing else "none")
    return [*entries, (line, name if crossing else "The boundary lies outside this range")]


def _series(view: View, along: Array) -> list[tuple[str, str, Array, Array | None]]:
    """Probabilities along the first axis: name, colour, values, and the limits of their band."""
    first, *second = view.axes
    if (classes := len(view.scored.dataset.classes)) > 2:
        shares = view.scored.model.family.probabilities(view.scores({first: along}))
        return [(_class_name(view, k), colour(k), shares[k], None) for k in range(classes)]
    cases = {("Model", EVENT): {first: along}}
    if second:
        cases = {
            (f"{plain(second[0], 20)} = {plain(label, 20)}", colour(index + 2)): {
                first: along,
                second[0]: np.array([value]),
            }
            for index, (value, label) in enumerate(view.steps(second[0]).items())
        }
    series = []
    for (name, shade), varying in cases.items():
        scores, errors = view.scores(varying), view.score_errors(varying)
        reach = np.array([[-1], [1]]) * critical_value(view.options)
        series.append(
            (name, shade, expit(scores), None if errors is None else expit(scores + reach * errors))
        )
    return series


def _probability_axis(view: View, axis: Axis, draw_line: Any) -> Entries:
    axis.set_major_formatter(PercentFormatter(1))
    axis.set_ticks(np.linspace(0, 1, 6))
    if len(view.scored.dataset.classes) > 2:
        axis.set_label_text("Probability")
        return []
    axis.set_label_text(f"Probability of {_class_name(view, 1)}")
    line = draw_line(view.options.cut, color=INK, linewidth=1, linestyle="--")
    return [(line, f"Threshold {view.options.cut:.4g}")]


def _curves(axes: Axes, view: View, wrong: Array) -> Entries:
    dataset, (first, *second) = view.scored.dataset, view.axes
    along = _span(view, first, axes.xaxis)
    y, classes = dataset.y[view.drawn], len(dataset.classes)
    # The rows lie in strips outside the curve's range, shaken so that they do not pile up.
    strips = 1.2 * y - 0.1 if classes == 2 else -0.08 * (y + 1)
    up = strips + np.random.default_rng(0).uniform(-1, 1, len(y)) * (
        0.055 if classes == 2 else 0.025
    )
    tints = (
        np.searchsorted(list(view.steps(second[0])), dataset.values[second[0]][view.drawn]) + 2
        if second
        else None
    )
    entries = _points(axes, view, dataset.values[first][view.drawn], up, wrong, tints)
    for name, shade, shares, band in _series(view, along):
        (line,) = axes.plot(along, shares, color=shade, linewidth=2)
        entries += [(line, name)] * (classes == 2)
        if band is not None:
            axes.fill_between(along, band[0], band[1], color=shade, alpha=0.15, linewidth=0)
    if band is not None:
        entries.append(
            (
                Patch(color=MUTED if second else EVENT, alpha=0.15),
                f"{view.options.confidence:.0%} band",
            )
        )
    axes.set_xlim(along[0], along[-1])
    return entries + _probability_axis(view, axes.yaxis, axes.axhline)


def _dots(axes: Axes, view: View, wrong: Array) -> Entries:
    first = view.axes[0]
    steps, values = view.steps(first), view.scored.dataset.values[first]
    commonest = sorted(steps, key=lambda step: -np.count_nonzero(values == step))[:MOST_LEVELS]
    shown = sorted(commonest)
    series = _series(view, np.array(shown))
    entries: Entries = []
    for index, (name, shade, shares, band) in enumerate(series):
        up = np.arange(len(shown)) + 0.5 * ((index + 0.5) / len(series) - 0.5)
        (dots,) = axes.plot(shares, up, marker(index), color=shade, markersize=7, clip_on=False)
        entries.append((dots, name))
        if band is not None:
            axes.hlines(up, band[0], band[1], color=shade)
    if band is not None:
        entries.append((Line2D([], [], color=MUTED), f"{view.options.confidence:.0%} interval"))
    axes.set_yticks(range(len(shown)), told_apart([label_text(steps[step]) for step in shown], 32))
    some = f" (the {MOST_LEVELS} commonest)" if len(shown) < len(steps) else ""
    axes.set(xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5), ylabel=wrapped(first, 50) + some)
    return entries + _probability_axis(view, axes.xaxis, axes.axvline)
