"""Which files are read, and which part of them."""

import pytest

from tests.support.cells import BASE, close
from tests.support.tables import LINES, fit_file, fit_text, noted, refusal, slopes

SHEET = "Study,,,\n,,,\n" + "".join(f"n,{line},9\n" for line in ["x,y", *LINES.split()]) + "1,2,3,4"


@pytest.mark.parametrize("area", ["B3:C11", "$b$3:$c$11", "C11:B3", "B1:C11", "B4:C11"])
def test_a_range(area):
    assert slopes(fit_text(SHEET, "--range", area)) == close(BASE)


def test_a_range_keeps_the_files_row_numbers():
    assert "x is missing in row 6" in noted(fit_text(SHEET.replace("n,3", "n,"), "--range=B3:C11"))


def test_whole_columns_as_a_range():
    text = "".join(f"{line},{line}\n" for line in ["x,y", *LINES.split()])
    assert slopes(fit_text(text, "--range", "C:D")) == close(BASE)


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("", [], "is empty"),
        ("\n \n", [], "is empty"),
        ("x,y\n", [], "rows of data"),
        ("x\n1\n2\n", [], "at least two columns"),
        (LINES, ["--range", "first"], "is not a range"),
        (LINES, ["--range", "F1:H9"], "F1:H9 is empty"),
        (LINES, ["--sheet", "a"], "has no sheets"),
        ("1,0\n" * 1_048_577, [], "1,048,576 rows"),
        ("1," * 17_000, [], "16,384 columns"),
    ],
    ids=range(9),
)
def test_refusals(text, flags, expected):
    assert expected in refusal(fit_text, text, *flags)


@pytest.mark.parametrize(
    ("name", "expected"), [("a.sav", "an SPSS"), ("a.DTA", "a Stata"), ("a.csv.gz", "compressed")]
)
def test_other_programs_files_are_refused_by_name(tmp_path, name, expected):
    (path := tmp_path / name).write_text(LINES)
    assert expected in refusal(fit_file, path)


def test_a_mark_that_the_file_leaves_open():
    text = "x;y\n" + LINES.replace(",", ".500;")
    assert 'may be 1.5 or 1500. Add --decimal="." or --decimal=","' in refusal(fit_text, text)
    assert slopes(fit_text(text, "--decimal=."))[1] == close(BASE[1])
    assert slopes(fit_text(text, "--decimal=,"))[1] * 1000 == close(BASE[1])


def test_na_as_r_writes_it():
    rows = zip([*LINES.split(), "NA,1", "3,1"], [*"abbaabab", "a", "NA"], strict=True)
    model = fit_text("site,x,y\n" + "".join(f"{site},{line}\n" for line, site in rows))
    assert "8 of 10 rows used" in noted(model)


def test_na_without_quotes_among_quoted_text():
    rows = zip([*LINES.split(), "3,1"], [*['"a"', '"b"'] * 4, "NA"], strict=True)
    text = '"site","x","y"\n' + "".join(f"{site},{line}\n" for line, site in rows)
    assert "8 of 9 rows used" in noted(fit_text(text))
    assert "site = NA" in fit_text(text.replace("NA", '"NA"')).terms
