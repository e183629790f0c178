import pandas as pd
import pytest

import xl_logreg as lr
from tests.support.cells import cells, close, coefficients
from tests.support.study import study, with_blanks
from tests.support.tables import SITES, fit_as_told, in_each_host, noted, table
from xl_logreg.udfs import LOGREG_FIT

DATA = with_blanks(study(), "Sex").assign(Day=pd.date_range("2024-01-01", periods=240))
X, Y = DATA[["Age", "Dose", "Site", "Sex", "Day"]], DATA["Ill"]


@pytest.mark.parametrize(
    ("conditions", "chosen"),
    [
        ("Age<50", X["Age"] < 50),
        ("age >= 50 ; SITE<>A", (X["Age"] >= 50) & (X["Site"] != "a")),
        ("Age<>50;", X["Age"] != 50),
        ("Day<=2024-05-01", X["Day"] <= "2024-05-01"),
        ("Sex<>", X["Sex"].notna()),
        ("Sex<>F", X["Sex"] != "F"),
        ("Sex=*", X["Sex"].notna()),
    ],
)
def test_conditions_and_flags_equal_cutting_the_table(conditions, chosen):
    expected = lr.fit(X[chosen], Y[chosen], columns="Age; Dose").matrix[0]
    assert lr.fit(X, Y, columns="Age; Dose", rows=conditions).matrix[0] == close(expected)
    flagged = X[["Age", "Dose"]].assign(Use=chosen)
    assert lr.fit(flagged, Y, rows="Use").matrix[0] == close(expected)
    block = LOGREG_FIT(cells(X[["Age", "Dose"]]), cells(Y), "rows", cells(flagged["Use"]))
    assert coefficients(block) == close(expected)


def test_a_hold_out_in_the_same_table():
    x = X[["Age", "Site"]].assign(Part=["train"] * 180 + ["test"] * 60)
    model = lr.fit(x, Y, rows="Part=train")
    expected = lr.cost(lr.fit(x.iloc[:180, :2], Y[:180]), x[180:], Y[180:])
    assert lr.cost(model, x, Y, rows="Part=test") == close(expected)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Aeg<50", 'like rows="Age<>"'),
        ("Site<>z", 'Site is never "z"'),
        ("Age<1,234", "cannot be compared"),
        ("Age>500", "No row meets"),
        ("Site", "is not TRUE or FALSE"),
    ],
)
def test_refusals(rows, cause):
    with pytest.raises(lr.LogRegError, match=cause):
        lr.fit(X, Y, rows=rows)


@in_each_host
@pytest.mark.parametrize("given", ["Site", "Stie=a"])
def test_the_remedy_for_an_unclear_condition(host, given):
    model = fit_as_told(
        host, table(x=range(16), Site=SITES * 2, y=[0, 1, 1, 0] * 4), "rows", rows=given
    )
    assert "of 16 rows chosen" in noted(model)
