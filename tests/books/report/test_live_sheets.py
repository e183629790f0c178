import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_logreg as lr
from tests.support.cells import close, simulated
from tests.support.reports import build, rows_of
from xl_logreg.books.report import scored_rows
from xl_logreg.resources import SAMPLES

pytestmark = pytest.mark.xdist_group("plain calc")
LEVELS = [
    'say "hi"',
    "=1+1",
    "a*",
    "ab",
    "$5 or $6",
    "_x0041_",
    "two  gaps",
    "line\nbreak",
    "SORT(x)",
    "é" * 130,
    7.0,
]


def awkward(classes):
    x, y = simulated(400, 2, 1, classes)
    labels = np.array(["=no", '"yes" > $1$', "_maybe"])[y]
    return pd.DataFrame(
        {
            '=SUM("a")': x[:, 0],
            "_when $": (45000 + 3 * x[:, 1]).round(2),
            "http://kind": (LEVELS * 40)[:400],
            "code": [1, 2, 2, 10] * 100,
            "<r>y</r>": labels,
        }
    )


OPTIONS = {"degree": 2, "interactions": '=SUM("a")*code', "categorical": "code"}


@pytest.fixture
def office(plain_calc):
    return plain_calc


def recalculated(office, report, sheet, area):
    office.open(report.as_uri())
    office.activate(sheet)
    office.recalculate()
    return office.read(area)


@pytest.mark.parametrize("classes", [2, 3])
def test_calc_recalculates_the_report_to_the_same_probabilities(office, tmp_path, classes):
    data, count = awkward(classes), 1 if classes == 2 else 3
    x, y = data.iloc[:, :-1], data.iloc[:, -1]
    model = lr.fit(x, y, **OPTIONS)
    report = build(tmp_path, data, **OPTIONS)
    assert openpyxl.load_workbook(report)["Scored data"]["A2"].data_type == "f"
    for rows in (
        recalculated(office, report, "Scored data", "A2:E401"),
        rows_of(report, "Scored data")[1:],
    ):
        assert [row[:count] for row in rows] == close(np.c_[lr.prob(model, x)], 1e-10)
        assert [row[count] for row in rows] == lr.predict(model, x).tolist()
    if classes == 2:
        office.activate("Threshold")
        office.write("B4", [[0.3]])
        assert office.read("B7:C8") == lr.confusion(model, x, y, 0.3).to_numpy().tolist()

    office.activate("Calculator")
    office.write(f"B{count + 8}", [[1.5], [45001.0], ["A*"], [10.0]])
    expected = np.ravel(lr.prob(model, [1.5, 45001, "a*", 10]))
    assert np.ravel(office.read(f"B5:B{count + 4}")) == close(expected, 1e-10)


def test_blanks_unseen_levels_and_offsets_agree_with_logreg_prob(office, tmp_path):
    names = ["Region", "Contract", "Months", "Prior", "Churned"]
    data, new = (
        pd.read_csv(SAMPLES / name).eval("Prior = `Monthly fee` / 100")[:300]
        for name in ("churn.csv", "customers.csv")
    )
    new.assign(Churned=["No", "Yes"] * 50).to_csv(test := tmp_path / "new.csv", index=False)
    options = {"missing": "fill", "pool": 10, "offset": "Prior"}
    model = lr.fit(data[names[:-1]], data["Churned"], **options)
    report = build(tmp_path, data[names], test=test, **options)
    for sheet, rows in (("Scored data", data), ("Held-out rows", new)):
        found = recalculated(office, report, sheet, f"A2:A{len(rows) + 1}")
        assert np.ravel(found) == close(lr.prob(model, rows[names[:-1]]), 1e-10)
    office.activate("Calculator")
    assert office.read("B5")[0][0] == close(rows_of(report, "Calculator")[4][1], 1e-10)
    office.write("B9", [["Moon"], [""], [""], [0.25]])
    case = pd.DataFrame([["Moon", None, None, 0.25]], columns=names[:-1])
    assert office.read("B5")[0] == close(lr.prob(model, case), 1e-10)


def test_the_native_formula_gives_an_error_for_a_blank_or_an_unknown_level(office):
    data = awkward(2)
    x = data.iloc[:, :-1]
    model = lr.fit(x, data.iloc[:, -1], **OPTIONS)
    good = [0.5, 45000.0, " AB ", 2.0]
    cases = [
        good,
        [1e6, *good[1:]],
        *([*good[:j], bad, *good[j + 1 :]] for j in range(4) for bad in ("", " ", "zz")),
        [*good[:3], 3.0],
    ]
    office.open()
    office.write("B2", cases)
    for row in range(2, len(cases) + 2):
        office.enter(f"G{row}", lr.formula(model, f"$b{row}"))
    results = [cell for (cell,) in office.read(f"G2:G{len(cases) + 1}")]
    assert results[:2] == close(lr.prob(model, cases[:2]), 1e-10)
    assert all(isinstance(cell, tuple) for cell in results[2:])


def test_a_model_too_long_for_a_formula_still_gets_its_report(tmp_path):
    x, y = simulated(60, 220, 1)
    report = build(tmp_path, pd.DataFrame(x).add_prefix("v").assign(y=y), **{"lambda": 1})
    assert "too long for a plain formula" in rows_of(report, "Calculator")[1][0]
    chances = [row[0] for row in rows_of(report, "Scored data")[1:]]
    assert chances == close(lr.prob(lr.fit(x, y, 1), x))


def test_a_long_table_gets_values_and_says_their_threshold(tmp_path, monkeypatch):
    monkeypatch.setattr(scored_rows, "MOST_FORMULA_ROWS", 50)
    monkeypatch.setattr(scored_rows, "MOST_CHARACTERS", 1000)
    data = pd.read_csv(SAMPLES / "admissions.csv")
    header, *rows = openpyxl.load_workbook(build(tmp_path, data, threshold=0.3))[
        "Scored data"
    ].values
    x = data.iloc[:, :2]
    assert header[1] == "Prediction at 0.3"
    assert [row[1] for row in rows] == lr.predict(lr.fit(x, data["Admitted"]), x, 0.3).tolist()
