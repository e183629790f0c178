import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xl_logreg as lr
from tests.support.cells import X, Y, close, require, simulated
from tests.support.office import Office, office_is_installed, private_environment
from xl_logreg.cli import main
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


def build(folder, data, **options):
    data.to_csv(path := folder / "data.csv", index=False)
    flags = [f"--{name}={value}" for name, value in options.items()]
    report = folder / "report.xlsx"
    assert main(["report", str(path), "-o", str(report), *flags]) == 0
    return report


def words(report):
    return "\n".join(row[0] or "" for row in openpyxl.load_workbook(report)["Summary"].values)


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Without our extension."""
    require(office_is_installed(), "LibreOffice Calc and its Python bridge")
    yield (office := Office(private_environment(tmp_path_factory.mktemp("plain"))))
    office.kill()


@pytest.mark.parametrize("classes", [2, 3])
def test_calc_recalculates_the_report_to_the_same_probabilities(office, tmp_path, classes):
    data = awkward(classes)
    x, y = data.iloc[:, :-1], data.iloc[:, -1]
    model = lr.fit(x, y, **OPTIONS)
    report = build(tmp_path, data, **OPTIONS)
    office.open(report.as_uri())
    office.activate("Scored data")
    office.recalculate()
    header, *rows = office.read(f"A{classes + 10}:M{classes + 410}")
    chances = [
        [v for name, v in zip(header, row, strict=True) if name.startswith("P(")] for row in rows
    ]
    assert chances == close(np.c_[lr.prob(model, x)], 1e-10)
    assert [row[header.index("Prediction")] for row in rows] == lr.predict(model, x).tolist()
    cached = list(openpyxl.load_workbook(report, data_only=True)["Scored data"].values)[
        classes + 10 :
    ]
    assert [row[header.index("Prediction") - 1] for row in cached] == close(
        [row[-1] for row in chances], 1e-10
    )
    threshold = 0.3 if classes == 2 else None
    if threshold:
        office.write("B3", [[threshold]])
    assert (
        office.read(f"B6:{'ABCD'[classes]}{5 + classes}")
        == lr.confusion(model, x, y, threshold).to_numpy().tolist()
    )

    office.activate("Calculator")
    first, result = (9, "B5") if classes == 2 else (13, "B9")
    office.write(f"B{first}", [[1.5], [45001.0], ["A*"], [10.0]])
    assert office.read(result)[0] == close(
        np.ravel(lr.prob(model, [1.5, 45001, "a*", 10]))[-1:], 1e-10
    )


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
    functions = set(
        re.findall(r"([A-Z]+)\(", re.sub(r'"(?:[^"]|"")*"', "", lr.formula(model, "A2")))
    )
    assert functions == {"IF", "TRIM", "LOWER", "LEFT", "CHAR", "MIN", "EXP", "NA"}


def test_formula_refusals():
    for first_cell in ("2A", 3.0, "XFD1", "A9999999"):
        with pytest.raises(lr.LogRegError, match="address of a cell"):
            lr.formula([1, 2, 3], first_cell)
    with pytest.raises(lr.LogRegError, match="Excel allows 8,192"):
        lr.formula(np.linspace(0.1, 1, 300), "A2")


def test_the_first_sheet_says_it_in_words(tmp_path):
    data = pd.read_csv(SAMPLES / "penguins.csv")
    report = build(tmp_path, data)
    text, held_out = words(report), lr.cv(data.iloc[:, :-1], data["sex"])
    assert 'sex is "male" rather than "female"' in text
    assert "333 of 344 rows used" in text
    assert (
        "predicts {Mean:.1%} right. Always guessing the commonest class gets {Baseline:.1%}".format(
            **held_out.iloc[0]
        )
        in text
    )
    assert "body_mass_g: being 800 higher goes with" in text
    assert "These are associations" in text
    book = openpyxl.load_workbook(report)
    assert book.sheetnames == [
        "Summary",
        "Predictors",
        "Performance",
        "Charts",
        "Calculator",
        "Scored data",
    ]
    assert len(book["Charts"]._images) == 5
    assert len(book["Calculator"].data_validations.dataValidation) == 2
    assert not any("LOGREG" in str(cell) for sheet in book for row in sheet.values for cell in row)


@pytest.mark.parametrize(
    ("data", "options", "expected"),
    [
        (
            {"Dose": X, "Twin": X, "Ill": sorted(Y)},
            {},
            ["perfectly predicted by Dose", "Twin: left out", "unsteady"],
        ),
        (
            {"Dose": X, "Ill": Y},
            {"lambda": 99, "l1-ratio": 1},
            ["No predictor moves", "A penalty", "no better"],
        ),
        ({"Dose": X, "Ill": [0, 0, 1, 0, 0, 0, 0, 0]}, {}, ["cannot be tested"]),
        (
            {"Dose": [*X, None], "Ill": [*Y, 1]},
            {"degree": 2},
            ["is curved", "may differ from the rest"],
        ),
        (
            {"On": [0, 1], "Ill": [1, 7], "N": [10, 10]},
            {"trials": "N"},
            ["20 observations", "60.0 percentage points higher"],
        ),
    ],
)
def test_cautions(tmp_path, data, options, expected):
    text = words(build(tmp_path, pd.DataFrame(data), **options))
    assert [phrase for phrase in expected if phrase not in text] == []


def test_a_model_too_long_for_a_formula_still_gets_its_report(tmp_path):
    x, y = simulated(60, 220, 1)
    book = openpyxl.load_workbook(
        build(tmp_path, pd.DataFrame(x).add_prefix("v").assign(y=y), **{"lambda": 1})
    )
    assert "too long for a plain formula" in book["Scored data"]["A2"].value
    assert [row[-2] for row in book["Scored data"].values][12:] == close(
        lr.prob(lr.fit(x, y, 1), x)
    )
