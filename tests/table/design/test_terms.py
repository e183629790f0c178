import numpy as np
import pytest
import statsmodels.api as sm
from scipy.interpolate import CubicSpline

import xl_logreg as lr
from tests.support.cells import X, Y, close
from tests.support.study import study
from xl_logreg.table.design.terms import (
    Cases,
    Level,
    Missing,
    Power,
    Spline,
    read_term,
    term_slope,
    term_values,
    write_term,
)

KNOTS = (1.0, 2.5, 3.0, 7.0)
NAMES = ["Age", "a spline 1, knots 1 2 3)", "(x is missing)", "b is missing", 'c = "d"', "(e - 1)"]


@pytest.mark.parametrize("name", NAMES)
def test_every_kind_reads_back_its_own_text(name):
    kinds = [
        Power(name),
        Power(name, 3, -2.5),
        Level(name, "(Other)"),
        Spline(name, 2, KNOTS),
        Missing(name),
    ]
    for term in [(kind,) for kind in kinds] + [
        (first, second) for first in kinds for second in kinds
    ]:
        assert read_term(write_term(term)) == term


@pytest.mark.parametrize(
    "factor", [Power("x", 3, 2.0), Spline("x", 1, KNOTS), Spline("x", 2, KNOTS)]
)
def test_slopes_match_finite_differences(factor):
    along, term = np.linspace(0, 9, 19), (factor, Power("z"))
    cases = Cases(19, {"x": [], "z": []}, {"x": along, "z": along[::-1]})
    above, below = (term_values(term, cases.at({"x": along + shift})) for shift in (1e-6, -1e-6))
    assert term_slope(term, "x", cases) == close((above - below) / 2e-6, 1e-6)


@pytest.mark.parametrize(
    ("wanted", "shares"),
    [
        ("Dose=3", [0.1, 0.5, 0.9]),
        ("dose", [0.05, 0.35, 0.65, 0.95]),
        ({"Dose": 5}, [0.05, 0.275, 0.5, 0.725, 0.95]),
    ],
)
def test_a_spline_fits_as_scipys_natural_spline_does(wanted, shares):
    data = study()
    dose, knots = data["Dose"].to_numpy(), np.quantile(data["Dose"], shares)
    natural, inside = (
        CubicSpline(knots, np.eye(len(knots)), bc_type="natural"),
        dose.clip(*knots[[0, -1]]),
    )
    basis = natural(inside) + natural(inside, 1) * (dose - inside)[:, None]
    peer = sm.Logit(data["Ill"], basis).fit(disp=0, tol=1e-12)
    x = data[["Dose"]]
    assert lr.prob(lr.fit(x, data["Ill"], splines=wanted), x).to_numpy() == close(peer.predict())
    line = sm.Logit(data["Ill"], sm.add_constant(dose)).fit(disp=0)
    test = lr.anova(x, data["Ill"], splines=wanted).loc["Dose: curve against line"]
    assert list(test[:2]) == close([len(knots) - 2, 2 * (peer.llf - line.llf)], 1e-6)


def test_a_power_may_be_written_with_a_caret():
    x = {"Age": X, "Site": list("abbaabab")}
    assert (
        lr.fit(x, Y, 1, interactions="Age^2*Site").terms
        == lr.fit(x, Y, 1, interactions="Age*Age*Site").terms
    )


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [("Site", "is a category"), ("Age=9", "Use 3, 4 or 5"), ("Ill", "too few different values")],
)
def test_a_spline_that_cannot_be_is_refused(wanted, cause):
    data = study()
    with pytest.raises(lr.LogRegError, match=cause):
        lr.fit(data[["Age", "Site"]].assign(Ill=data["Age"] > 70), data["Sex"], splines=wanted)
