"""Ranges as people keep them: the same fit as the clean range, or a message naming the cause."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import xl_logreg as lr
from tests.support.cells import BASE, DIV0, NA, SPILL, X, Y, close, coefficients, grid, message
from xl_logreg.udfs import LOGREG_ACCURACY, LOGREG_FIT, LOGREG_PREDICT, LOGREG_PROB

WITHOUT_THIRD = [-6.42608552, 1.17520642]
SITES = list("abbaabab")


def labelled(no, yes):
    return [yes if value else no for value in Y]


def fit(x, y=Y, *options):
    return LOGREG_FIT(grid(["Age", *x]), grid(["Ill", *y]), *options)


def third(value):
    return [*X[:2], value, *X[3:]]


@pytest.mark.parametrize(
    ("x_above", "y_above"),
    [
        ([], []),
        (["Age"], ["Ill"]),
        ([None, "", "Age"], [None, " ", "Ill"]),
        (["Study of 2024", "Age"], [None, "Ill"]),
        (["Study", None, "Age", None], [None, None, "Ill", None]),
        ([None, None, "Age"], ["Study", None, "Ill"]),
        (["Exported", "Rows", None, "Age"], ["2024-01-31", 8.0, None, "Ill"]),
        (["Age"], [None]),
    ],
)
def test_titles_and_blank_rows_and_columns(x_above, y_above):
    x = [*x_above, *X[:4], None, *X[4:], *[None] * 500]
    y = [*y_above, *Y[:4], None, *Y[4:], *[None] * 500]
    block = LOGREG_FIT(grid([None] * len(x), x), grid(y))
    assert coefficients(block) == close(BASE)
    assert [row[0::2] for row in block[1:]] == [
        ["(Intercept)", ""],
        ["Age" if x_above else "x1", ""],
    ]
    result = LOGREG_PREDICT(block, grid(x))
    assert [cell for (cell,) in result] == [
        (value > 4.5) if isinstance(value, float) else "Prediction" if value == "Age" else ""
        for value in x
    ]


@pytest.mark.parametrize(
    ("no", "yes"),
    [
        (False, True),
        ("No", "Yes"),
        (1.0, 2.0),
        (-1.0, 1.0),
        ("Not Admitted", "Admitted"),
        ("Rejected", "Accepted"),
        ("unemployed", "employed"),
        ("Nein", "Ja"),
        ("cat", "Dog"),
        ("EU", "NA"),
    ],
)
def test_the_event_and_the_users_own_labels(no, yes):
    block = fit(X, labelled(no, yes))
    assert coefficients(block) == close(BASE)
    predicted = [cell for (cell,) in LOGREG_PREDICT(block, grid([1.0, 8.0]))]
    assert [(cell, type(cell)) for cell in predicted] == [(no, type(no)), (yes, type(yes))]


@pytest.mark.parametrize(
    "y",
    [
        ["No", "No", "Yes", "No", "yes ", "No", "Yes", "Yes"],
        ["No", "No.", "Yes", "No", "Yes.", "No", "Yes", "Yes"],
        ["0", 0.0, "1", "0.0", 1.0, 0.0, " 1", 1.0],
        ["false", False, "TRUE", "False", True, False, "true", True],
        ["no", "no", "s\u00ed", "no", "si\u0301", "NO", "S\u00cd", "s\u00ed\u00a0"],
    ],
)
def test_one_label_in_several_spellings(y):
    assert coefficients(fit(X, y)) == close(BASE)


@pytest.mark.parametrize(
    ("spell", "scale"),
    [
        (lambda v: f" {v:g} ", 1),
        (lambda v: f"{v:e}", 1),
        (lambda v: Decimal(int(v)), 1),
        (lambda v: f"${v * 1000:,.0f}", 1000),
        (lambda v: f"{v * 1000 + 0.5:,.2f}", 1000),
        (lambda v: f"{v:g}\u00a0000,5 €", 1000),
        (lambda v: f"{v:g}.000,50", 1000),
        (lambda v: f"{v:g},5", 1),
        (lambda v: f"{v:g}%", 0.01),
        (lambda v: f"({v:g})", -1),
        (lambda v: f"{v:g}-", -1),
        (lambda v: f"\u2212{v:g}", -1),
        (lambda v: chr(0xFF10 + int(v)), 1),
        (lambda v: datetime(2024, 1, int(v), tzinfo=UTC), 1),
        (lambda v: date(2024, 1, int(v)), 1),
        (lambda v: timedelta(hours=v), 1 / 24),
        (lambda v: f"2024-01-0{v:g}", 1),
        (lambda v: f"2024/01/01 {v:g}:00 PM", 1 / 24),
        (lambda v: f"{v + 8:g}/01/2024", 1),
        (lambda v: f"1/{v + 8:g}/24", 1),
        (lambda v: f"0{v:g}.02.2024", 1),
        (lambda v: f"{v:g} Mar 2024", 1),
        (lambda v: f"March {v:g}, 2024", 1),
    ],
)
def test_numbers_and_dates_in_any_spelling(spell, scale):
    assert coefficients(fit([spell(value) for value in X]))[1] * scale == close(BASE[1])


def test_a_date_is_its_serial_number_in_cells_and_frames():
    expected = coefficients(fit([45291 + value for value in X]))
    days = pd.Series(pd.date_range("2024-01-01", periods=8))
    for x in (
        days,
        days.dt.tz_localize("Asia/Tokyo"),
        days.to_numpy(),
        days.astype(str),
        list(days.to_numpy("datetime64[ns]")),
    ):
        assert list(lr.fit(x, Y).coefficients) == close(expected)


@pytest.mark.parametrize("gap", [None, "", " ", NA, "#N/A", "NA", "n/a", float("nan")])
def test_a_missing_value_leaves_its_row_out_and_in_line(gap):
    block = fit(third(gap))
    assert coefficients(block) == close(WITHOUT_THIRD)
    assert block[1][2].startswith('7 of 8 rows used; Age is missing in row 4; "missing", "fill"')
    result = LOGREG_PROB(block, grid(["Age", *third(gap)], ["Site", *SITES]))
    assert [cell == "#N/A" for (cell,) in result] == [row == 3 for row in range(9)]
    assert LOGREG_ACCURACY(block, grid(third(gap)), grid(Y)) == close([[5 / 7]])


@pytest.mark.parametrize("gap", [None, NA, "NA"])
def test_a_missing_outcome_is_not_a_class(gap):
    y = labelled("No", "Yes")
    assert coefficients(fit(X, [*y[:2], gap, *y[3:]])) == close(WITHOUT_THIRD)


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (third("thirty"), Y, 'Age, row 4: "thirty" is not a number'),
        (["thirty", *X[1:]], Y, 'Age, row 2: "thirty" is not a number'),
        (third("10³"), Y, 'row 4: "10³" is not a number'),
        (third("1_0"), Y, 'row 4: "1_0" is not a number'),
        (third("2024-05-01"), Y, "is not a number"),
        (third(DIV0), Y, "Age, row 4: the cell holds #DIV/0!"),
        (third(SPILL), Y, "Age, row 4: the cell holds #SPILL!"),
        (third("#REF!"), Y, "Age, row 4: the cell holds #REF!"),
        (third(float("inf")), Y, "Age, row 4: the number is infinite"),
        (third(datetime(2024, 1, 2)), Y, "row 4: the cell holds a date among numbers"),
        (["$1", "€2", *X[2:]], Y, 'row 3: "€2" is in €, and others are in $'),
        (third("30%"), Y, '"30%" is a percentage beside 8'),
        (third("1,234"), Y, 'row 4: "1,234" may be 1234 or 1.234'),
        ([f"0{v:g}/02/2024" for v in X], Y, "may have the day or the month first"),
        ([f"{v:g} kg" for v in X], Y, "Move the unit to the header"),
        ([f"Person {v:g}" for v in X], Y, "an ID or a name"),
        (X, [DIV0, *Y[1:]], "Ill, row 2: the cell holds #DIV/0!"),
        (X, [1.0] * 8, 'every row used has the outcome "1"'),
        (Y, X, "a measurement, not classes"),
        (X, [0.5, 1.5] * 3 + [2.5, 2.5], "a measurement, not classes"),
        ([*X, 36.0], [*Y, 4.0], "Ill, row 10: 4 occurs once"),
        (X, ["Yess", *labelled("No", "Yes")[1:]], '"Yess" occurs once'),
        (X, Y[1:], "x has 9 rows and y has 8"),
        ([None] * 8, Y, "no predictor with values"),
        ([1.0, None] * 4, [None, 1.0] * 4, "No row can be used"),
    ],
)
def test_refusals_name_the_place_and_the_cause(x, y, expected):
    assert expected in message(fit(x, y))


def test_an_outcome_that_starts_a_row_too_low():
    for labels in (labelled("No", "Yes"), labelled("cat", "dog")):
        assert "Start both on the same row" in message(
            LOGREG_FIT(grid(["Age", *X]), grid([*labels, None]))
        )
    assert "include the outcome's too" in message(LOGREG_FIT(grid(["Age", *X]), grid([*Y, None])))


def test_an_exported_index_is_refused():
    x = grid([None, *map(float, range(8))], ["Age", *X[::-1]])
    assert "numbers the rows" in message(LOGREG_FIT(x, grid(["Ill", *Y])))


def test_accounting_zeros_and_the_courses_column_of_ones():
    assert coefficients(fit([" $-   ", *(f" $  {v:g}.00 " for v in X[:-1])]))[1] == close(BASE[1])
    assert lr.cost(BASE, np.c_[np.ones(8), X], Y) == close(0.52809882)


def test_one_class_left_by_blanks_names_the_blanks():
    assert "Age is missing in rows 2, 3" in message(
        fit([x if y else None for x, y in zip(X, Y, strict=True)])
    )


def test_swapped_and_overlapping_ranges():
    assert "swapped" in message(LOGREG_FIT(grid(Y), grid(X, X)))
    both = LOGREG_FIT(grid(["Age", *X], ["Ill", *Y]), grid(["Ill", *Y]))
    assert "Ill is both in x and the outcome" in message(both)


@pytest.mark.parametrize(
    "name", ["ID", "CustomerID", "patient_id", "Row", "Case no.", "Patient", "MRN"]
)
def test_a_numeric_id_is_refused_unless_chosen(name):
    with pytest.raises(lr.LogRegError, match="marks it as an ID"):
        lr.fit({name: X}, Y)
    assert list(lr.fit({name: X}, Y, columns=name).coefficients) == close(BASE)
    assert lr.fit({"Paid": X, name: X}, Y, columns=f"-{name}").terms == ["(Intercept)", "Paid"]


def test_redundant_columns_are_named():
    dummy = np.array([0, 1, 1, 0, 0, 1, 0, 1])
    x = {
        "One": [1] * 8,
        "Age": X,
        "Months": np.multiply(X, 12),
        "d": dummy,
        "not d": 1 - dummy,
        "Empty": [None] * 8,
        "Seen": ["ok"] * 8,
    }
    model = lr.fit(x, Y)
    assert model.notes == [
        "left out as empty: Empty",
        "Seen = ok: left out: constant",
        "One: left out: constant",
        "Months: left out: follows from Age",
        "not d: left out: follows from d",
    ]
    intercept, age, d = lr.fit(np.c_[X, dummy], Y).coefficients
    assert list(model.coefficients) == close([intercept, 0, age, 0, d, 0, 0])
    assert coefficients(LOGREG_FIT(grid(["x", *X], ["x", *X]), grid(["y", *Y]))) == close(
        [*BASE, 0]
    )


def test_categories_references_and_codes():
    y = [0, 0, 1, 1, 1, 0, 1, 0, 1, 1]  # a has 1 event in 4, and b 5 in 6
    sites = ["a", "A ", "b", "b", "a", "b", "b", "a", "B", "b"]
    model = lr.fit({"Site": sites}, y)
    assert dict(model.coefficients) == pytest.approx(
        {"(Intercept)": np.log(1 / 3), "Site = a": 0, "Site = b": np.log(15)}
    )
    for reference in ("Site=b", "site = B", "b", {"Site": "b"}):
        assert lr.fit({"Site": sites}, y, reference=reference).coefficients["Site = a"] == close(
            -np.log(15)
        )
    codes = [10 if site.strip().lower() == "a" else 2 for site in sites]
    for x, options in (
        ({"Site": codes}, {"categorical": "site"}),
        (pd.DataFrame({"Site": pd.Categorical(codes)}), {}),
    ):
        assert lr.fit(x, y, **options).coefficients["Site = 10"] == close(-np.log(15))
    assert lr.fit({"Site": sites}, y, event=0).coefficients["Site = b"] == close(-np.log(15))


def test_na_among_text_is_a_level_and_says_so():
    model = lr.fit({"Region": ["EU" if site == "a" else "NA" for site in SITES]}, Y)
    assert model.notes[0].startswith("Region = NA: read as a level")


@pytest.mark.parametrize("header", [[], ["Site"], ["Sites, 2024", None, "Site"]])
def test_a_table_of_text_alone(header):
    y_header = [None] * (len(header) - 1) + ["Admitted"] * bool(header)
    block = LOGREG_FIT(grid(header + SITES), grid(y_header + labelled("Not admitted", "Admitted")))
    assert [row[0] for row in block[2:]] == [f"{'Site' if header else 'x1'} = {s}" for s in "ab"]
    assert block[1][2] == ""


def test_headers_that_are_numbers():
    x, y = grid([2020.0, *X]), grid(["Ill", *Y])
    assert LOGREG_FIT(x, y)[2][:2] == ["2020", close(BASE[1])]
    x = grid([7.0, *X])
    assert "row 1" in message(LOGREG_FIT(x, y))
    assert LOGREG_FIT(x, y, "headers", True)[2][:2] == ["7", close(BASE[1])]


def test_an_unclear_first_row_is_refused():
    x, y = grid(["rare", *SITES], ["a", *SITES[::-1]]), grid(["No", *labelled("No", "Yes")])
    assert "may hold names or data" in message(LOGREG_FIT(x, y))
    assert "x1 = rare" in [row[0] for row in LOGREG_FIT(x, y, "headers", False)]


def test_trials_equal_the_expanded_rows():
    for x, trials in (
        ([1, 2, 3, 4], 10),
        ([1, 2, 3, 4], [10] * 4),
        ({"x": [1, 2, 3, 4], "n": [10] * 4}, "n"),
    ):
        assert list(lr.fit(x, [1, 3, 6, 9], trials=trials).coefficients) == close(
            [-3.71795074, 1.42373035]
        )
        assert lr.stats(x, [1, 3, 6, 9], trials=trials)["AIC"] == close(42.788374)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"weights": [-1, *X[1:]]}, "weights, row 1: -1 is not a weight"),
        ({"weights": [0] * 8}, "No row can be used"),
        ({"weights": "Wieght"}, 'no column "Wieght"'),
        ({"trials": 0.5}, "not a count of trials"),
        ({"trials": 0}, "row 3: 1 successes is more than the 0 trials"),
        ({"columns": "Agee"}, 'Did you mean "Age"'),
        ({"interactions": "Age"}, "needs another column"),
        ({"event": "maybe"}, 'no "maybe". Use one of 0, 1'),
        ({"reference": "Site=z"}, 'no "z". Use one of a, b'),
        ({"reference": "z"}, 'no category has the level "z"'),
        ({"method": "firth", "lambda_": 1}, "itself a penalty"),
    ],
)
def test_option_refusals(options, expected):
    with pytest.raises(lr.LogRegError, match=expected):
        lr.fit({"Age": X, "Site": SITES}, Y, **options)


def test_names_may_hold_the_separators():
    x = {"a*b": X, "c; d": SITES, "e": X[::-1]}
    terms = lr.fit(x, Y, 1, columns="c; d; a*b", interactions="a*b * c; d").terms
    assert terms[1:] == ['"a*b"', "c; d = a", "c; d = b", '"a*b" * c; d = b']


def test_interactions_and_powers_agree_with_r(penguins, r):
    x = penguins[["species", "bill_depth_mm"]]
    stats = lr.stats(x, penguins["sex"], degree=2, interactions="species*bill_depth_mm")
    assert stats["Deviance"] == close(r["product_deviance"])


def test_columns_are_matched_by_name_or_by_position(penguins):
    x = penguins[["species", "body_mass_g", "bill_depth_mm"]]
    model = lr.fit(x, penguins["sex"])
    expected = lr.prob(model, x)
    shuffled = penguins.iloc[::-1, ::-1].rename(columns=str.upper).assign(Broken="#DIV/0!")
    assert lr.prob(model, shuffled).sort_index().equals(expected)
    case = x.iloc[0]
    for one in (case.tolist(), [case.tolist()], case[::-1], dict(case[::-1]), list(case.items())):
        assert list(lr.prob(model, one)) == [expected[0]]
    with pytest.raises(lr.LogRegError, match='needs a column "species"'):
        lr.prob(model, x.rename(columns={"species": "kind"}))
    with pytest.raises(lr.LogRegError, match=r"3 predictors .* x has 2 columns"):
        lr.prob(model, [["Adelie", 3000]])
    with pytest.raises(lr.LogRegError, match="two columns named"):
        lr.prob(model, pd.concat([x, x["species"]], axis=1))


def test_unknown_levels_and_labels():
    block = LOGREG_FIT(grid(["Age", *X], ["Site", *SITES]), grid(["Ill", *Y]))
    x = ((3.0, "a"), (3.0, "z"), (None, None))
    assert LOGREG_ACCURACY(block, x, grid([0.0, None, "Total"])) == [[1.0]]  # rows left out anyway
    assert LOGREG_PROB(block, x)[1:] == [["#N/A"], [""]]
    assert 'row 2: the model has no level "z"' in message(LOGREG_ACCURACY(block, x, grid(Y[:3])))
    assert "row 1: the model has no class 2" in message(LOGREG_ACCURACY(block, x[:1], 2.0))


def test_frames_whose_rows_do_not_match_are_refused(penguins):
    with pytest.raises(lr.LogRegError, match="different indexes"):
        lr.fit(penguins[["year"]], penguins["sex"].iloc[::-1])


def test_other_forms_of_the_same_table():
    whole = pd.DataFrame([["Age", "Ill"], *zip(X, Y, strict=True)])
    forms = [
        (tuple(X), tuple(Y)),
        ([X], [Y]),
        (range(1, 9), np.array(Y, bool)),
        (pd.Series(X, dtype="Int64"), pd.Series(Y, dtype="boolean")),
        (whole[[0]], whole[1]),
        ({"y": X}, Y),
        (np.ma.masked_equal([*X, -1], -1), [*Y, 0]),
    ]
    for x, y in forms:
        assert list(lr.fit(x, y).coefficients) == close(BASE)


@pytest.mark.parametrize(
    ("x", "y", "options", "limit"),
    [
        (((1.0,),) * 1_048_577, Y, {}, "1,048,576"),
        (np.eye(8, 2001), Y, {"lambda_": 1}, "limit is 2,000"),
        (np.eye(8, 40), Y, {"degree": 50}, "limit is 2,000"),
        (np.arange(102), np.arange(102) // 2, {}, "limit is 50"),
        (np.eye(100, 200), np.arange(100) // 2, {"lambda_": 1}, "5,000 coefficients"),
        (
            np.broadcast_to(np.arange(200_000.0)[:, None], (200_000, 50)),
            np.arange(200_000) % 2,
            {"degree": 2},
            "250 million",
        ),
    ],
    ids=["rows", "columns", "degree", "classes", "coefficients", "numbers"],
)
def test_limits_are_named(x, y, options, limit):
    with pytest.raises(lr.LogRegError, match=limit):
        lr.fit(x, y, **options)
