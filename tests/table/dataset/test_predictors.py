"""Which columns are predictors, and of what kind."""

import numpy as np
import pytest

import xl_logreg as lr
from tests.support.cells import (
    BASE,
    X,
    Y,
    close,
    coefficients,
    grid,
)
from tests.support.tables import (
    fit_as_told,
    fit_in,
    in_each_host,
    noted,
    slopes,
    table,
)
from xl_logreg.udfs import LOGREG_FIT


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


NAMES = [f"Person {letter}" for letter in "abcdefgh"]


@in_each_host
def test_ids_names_and_free_text_are_left_out_with_one_note(host):
    remarks = [None, "rang twice", *[None] * 5, "moved"]
    rows = table(**{"": range(10, 90, 10)}, ID=range(8), Name=NAMES, x=X, Remark=remarks, y=Y)
    model = fit_in(host, rows)
    assert slopes(model) == close(BASE)
    assert noted(model) == "left out as IDs, names or free text: x1, ID, Name, Remark"


@pytest.mark.parametrize(
    "name",
    ["ID", "CustomerID", "patient_id", "Row", "Case no.", "Patient", "MRN", "S.No", "rownames"],
)
def test_a_numeric_id_is_left_out_unless_chosen(name):
    assert lr.fit({name: X[::-1], "Paid": X}, Y).terms[1:] == ["Paid"]
    assert slopes(lr.fit({name: X}, Y, columns=name)) == close(BASE)


@pytest.mark.parametrize("name", ["Paid", "Acid", "S", "Day", "Number of visits"])
def test_whole_numbers_under_another_header_are_a_measurement(name):
    assert slopes(lr.fit({name: X}, Y)) == close(BASE)


def test_the_numbers_of_people_who_recur():
    model = lr.fit({"Subject": np.arange(32) // 2, "x": X * 4}, Y * 4)
    assert (slopes(model), 'cluster="Subject"' in noted(model)) == (close(BASE), True)


@in_each_host
def test_ids_alone_are_refused(host):
    assert slopes(fit_as_told(host, table(ID=X, y=Y), "columns")) == close(BASE)


@in_each_host
def test_hundreds_of_levels_with_few_rows_each(host):
    surnames = [f"Name {number % 120}x" for number in range(360)] + ["Smith"] * 40
    rows = table(Surname=surnames, x=X * 50, y=Y * 50)
    model = fit_in(host, rows)
    assert slopes(model) == close(BASE)
    assert "IDs, names or free text: Surname" in noted(model)
    for role in ("cluster", "strata"):
        assert fit_as_told(host, rows, role, noted(model)).terms[-1] == "x"
    assert "Surname = Smith" in fit_in(host, rows, pool=20.0).terms


def test_codes_of_which_only_some_have_letters():
    tickets = [f"PC {n}" if n % 4 == 0 else str(1000 + n) for n in range(160)]
    assert slopes(lr.fit({"Ticket": tickets, "x": X * 20}, Y * 20)) == close(BASE)


def test_groups_with_counts_are_levels_unless_they_leave_nothing_to_the_others():
    x = {"Batch": list("ABCD"), "Dose": [1, 2, 3, 4]}
    assert lr.fit(x, [1, 3, 6, 9], trials=10).terms[1:] == ["Dose"]
    assert len(lr.fit(x, [1, 3, 6, 9], trials=10, columns="-Dose").terms) == 5


@in_each_host
@pytest.mark.parametrize("top", ["3+", ">2", "3 or more"])
def test_counts_with_an_open_end_are_a_category(host, top):
    model = fit_in(host, table(Children=[0, 1, 2, top] * 4, y=[*Y, *Y[1:], 0]))
    assert list(model.design.levels["Children"]) == [0, 1, 2, top]


def test_a_masked_postcode_has_no_unit():
    codes = [f"{800 + number % 12}xx" for number in range(240)]
    assert len(lr.fit({"Postcode": codes}, Y * 30).terms) == 13


@in_each_host
def test_the_remedy_for_stray_text_keeps_the_categories_given(host):
    rows = table(a=[1, 2] * 8, b=[1, 2, "other", 3] * 4, y=[*Y, *Y[1:], 0])
    model = fit_as_told(host, rows, "categorical", categorical="a")
    assert [len(own) for own in model.design.levels.values()] == [2, 4]
