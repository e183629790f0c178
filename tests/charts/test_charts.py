import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from matplotlib.contour import ContourSet
from matplotlib.text import Text

import xl_logreg as lr
from tests.support.cells import X, Y, close, simulated
from xl_logreg import charts
from xl_logreg.charts.style import png


def texts(figure):
    assert png(figure).startswith(b"\x89PNG")
    return " ".join(text.get_text() for text in figure.findobj(Text)).replace("\n", " ")


def drawn(x, y, **options):
    return charts.boundary(lr.fit(x, y, **options), x, y)


@pytest.mark.parametrize(("degree", "threshold"), [(1, 0.5), (2, 0.3)])
def test_the_boundary_is_where_the_probability_meets_the_threshold(degree, threshold):
    x, y = simulated(120, 2, 3)
    model = lr.fit(x, y, degree=degree)
    figure = charts.boundary(model, x, y, threshold)
    axes = figure.axes[0]
    (line,) = (c for c in axes.collections if isinstance(c, ContourSet) and not c.filled)
    points = line.get_paths()[0].vertices
    assert lr.prob(model, points) == close(np.full(len(points), threshold), 1e-3)
    *classes, rings = (
        c.get_offsets().data for c in axes.collections if not isinstance(c, ContourSet)
    )
    assert sorted(map(len, classes)) == sorted(np.bincount(y))
    assert rings == close(x[lr.predict(model, x, threshold) != y])
    assert axes.get_xlim() == close(
        np.array([[1.05, -0.05], [-0.05, 1.05]]) @ [x[:, 0].min(), x[:, 0].max()]
    )
    png(figure)
    assert not figure.legends[0].get_window_extent().overlaps(axes.get_tightbbox())


def test_one_predictor_gets_its_curve_and_band():
    peer = sm.GLM(Y, sm.add_constant(X), sm.families.Binomial()).fit()
    axes = drawn(X, Y).axes[0]
    along, curve = axes.lines[0].get_data()
    expected = peer.get_prediction(sm.add_constant(along))
    assert curve == close(expected.predicted_mean)
    band = axes.collections[-1].get_paths()[0].vertices[:, 1]
    assert [band.min(), band.max()] == close(
        [expected.conf_int().min(), expected.conf_int().max()], 1e-5
    )
    assert "band" not in texts(drawn(X, Y, lambda_=1))


def test_the_strongest_or_the_chosen_predictors_are_drawn(penguins):
    x, y = penguins[["year", "body_mass_g", "island", "bill_depth_mm"]], penguins["sex"]
    model = lr.fit(x, y)
    figure = charts.boundary(model, x, y)
    assert (figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == (
        "body_mass_g",
        "bill_depth_mm",
    )
    assert "Held fixed: year = 2008, island = Biscoe." in texts(figure)
    assert "island = Dream" in texts(charts.boundary(model, x, y, axes="island; year"))
    assert "95% interval" in texts(charts.boundary(model, x, y, axes="island"))
    with pytest.raises(lr.LogRegError, match="one or two predictors"):
        charts.boundary(model, x, y, axes="year; island; body_mass_g")


@pytest.mark.parametrize("columns", [["bill_length_mm", "year"], ["bill_length_mm"], ["sex"]])
def test_three_classes(penguins, columns):
    assert {"Adelie", "Chinstrap", "Gentoo"} <= set(
        texts(drawn(penguins[columns], penguins["species"])).split()
    )


def test_many_rows_are_sampled_and_the_chart_says_so():
    x, y = simulated(50_000, 2, 1)
    figure = drawn(x, y)
    assert max(len(c.get_offsets()) for c in figure.axes[0].collections) < 1500
    assert "A sample of" in texts(figure)


def test_users_text_stays_text():
    x = pd.DataFrame(
        {r"$\frac$": X, "Day": pd.date_range("2024-01-01", periods=8)[[3, 1, 4, 0, 5, 2, 7, 6]]}
    )
    y = ["_no" if value else "日本 $^$" for value in Y]
    figure = drawn(x, y)
    assert [text.get_text() for text in figure.legends[0].get_texts()][:2] == ["_no", r"日本 \$^\$"]
    assert "2024-01-0" in texts(figure)
    assert r"\$\frac\$ (+2)" in texts(charts.odds_ratios(x, y))


def test_the_other_charts_draw_their_tables(penguins):
    x, y = penguins[["species", "body_mass_g"]], penguins["sex"]
    model = lr.fit(x, y)

    def last_line(figure):
        return figure.axes[0].lines[-1].get_xydata()

    assert last_line(charts.roc(model, x, y)) == close(lr.roc(model, x, y).iloc[:, 1:3])
    assert last_line(charts.calibration(model, x, y, 5)) == close(
        lr.calibration(model, x, y, 5).iloc[:-1, 1:3]
    )
    assert last_line(charts.gains(model, x, y))[20::20, 1] == close(
        lr.lift(model, x, y)["Cumulative gain"]
    )
    ratios = charts.odds_ratios(x, y).axes[0].lines[0].get_xdata()
    assert np.log(ratios) == close(lr.summary(x, y)["Coefficient"].iloc[1:] * [1, 1, 800])


def test_long_names_keep_the_part_that_differs():
    names = [f"Average monthly spend on the product line number {n} last year" for n in (3, 4)]
    shown = texts(charts.odds_ratios(dict(zip(names, (X, np.roll(X, 3)), strict=True)), Y))
    assert "number 3" in shown and "number 4" in shown


def test_what_cannot_be_drawn_is_refused():
    x, y = {"Dose": X * 2, "Site": list("abcdefgh" * 2)}, Y + Y[::-1]
    with pytest.raises(lr.LogRegError, match="too many curves"):
        charts.boundary(lr.fit(x, y), x, y, axes="Dose; Site")
    with pytest.raises(lr.LogRegError, match="too large to draw"):
        drawn(np.multiply(X, 1e200), Y)


def test_rows_of_one_class_get_no_band():
    assert "band" not in texts(charts.boundary(lr.fit(X, Y), X, [1] * 8))
