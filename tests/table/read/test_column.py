"""Labels and levels."""

import numpy as np
import pandas as pd
import pytest

import xl_logreg as lr
from tests.support.cells import (
    BASE,
    X,
    Y,
    close,
    coefficients,
)
from tests.support.tables import (
    SITES,
    fit_as_told,
    fit_cells,
    fit_in,
    in_each_host,
    labelled,
    noted,
    table,
)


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
    assert coefficients(fit_cells(X, y)) == close(BASE)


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


def levels(model):
    return list(next(iter(model.design.levels.values())))


@in_each_host
def test_codes_keep_their_text(host):
    codes = ["250.1", "250.10", "038.9", "38.9"]
    y = [0, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 0, 1, 0, 1]
    model = fit_in(host, table(ICD=codes * 4, y=y), categorical="ICD")
    assert sorted(levels(model)) == sorted(codes)
    assert list(lr.prob(model, {"ICD": codes})) == close([0.25, 0.75, 0.5, 0.75])


@in_each_host
def test_numerals_that_say_nothing_more_are_numbers(host):
    model = fit_in(host, table(g=["1.0", "2.0"] * 4, y=Y), categorical="g", reference="2")
    assert levels(model) == [2, 1]


def test_a_code_that_a_sheet_turned_into_a_number_is_found():
    model = lr.fit({"Zip": ["01", "02"] * 4}, Y, categorical="Zip")
    assert (levels(model), list(lr.prob(model, [1, 2]))) == (["01", "02"], close([0.75, 0.25]))


@in_each_host
def test_codes_that_look_like_dates(host):
    rows = table(NPK=["10-10-10", "10-20-10", "5-10-10"] * 4, y=[*Y, 0, 1, 0, 1])
    assert levels(fit_as_told(host, rows, "categorical")) == ["5-10-10", "10-10-10", "10-20-10"]


@in_each_host
def test_spellings_are_not_merged_into_a_constant(host):
    y = [1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 1]
    model = fit_in(host, table(Gene=["AA", "Aa", "aa"] * 4, y=y), reference="aa")
    assert levels(model) == ["aa", "AA", "Aa"]
    assert list(lr.prob(model, ["AA", "Aa", "aa"])) == close([0.75, 0.5, 0.25])


@in_each_host
def test_other_merges_are_noted(host):
    model = fit_in(host, table(Site=["A", *SITES[1:]], y=["no.", *labelled("No", "Yes")[1:]]))
    assert levels(model) == ["a", "b"]
    assert all(note in noted(model) for note in ('read "A" as "a"', 'read "no." as "No"'))


def test_a_pandas_category_keeps_its_declared_order():
    for order in (["low", "mid", "high", "unused"], [3, 1, 2, 0]):
        column = pd.Categorical(order[:3] * 4, order, ordered=True)
        assert levels(lr.fit(pd.DataFrame({"g": column}), [*Y, 0, 1, 0, 1])) == order[:3]
