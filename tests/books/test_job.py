"""Names and positions are those of the whole table, with its outcome."""

import pytest

from tests.support.cells import BASE, X, Y, close
from tests.support.tables import fit_text, slopes
from xl_logreg.books.job import job_from_table
from xl_logreg.table.read.source import Cells

ROWS = [[y, x, b] for y, x, b in zip(Y, X, [2.0, 1.0, 1.0, 3.0, 2.0, 2.0, 3.0, 1.0], strict=True)]
BARE = "".join(f"{y:g},{x:g},{b:g}\n" for y, x, b in ROWS)
NAMED = "y,a,b\n" + BARE
BOTH = [-1.260496, 0.944853, -1.535291]


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        (BARE, "--outcome x1 --columns x2", BASE),
        (BARE, "--outcome 1 --columns -x3", BASE),
        (NAMED, "--outcome 1 --columns 2", BASE),
        (NAMED, "--outcome Y --columns -3", BASE),
        (NAMED.replace(",", ",,"), "--outcome 1 --columns 3", BASE),
        (NAMED, "--outcome y --columns 2;3", BOTH),
        (NAMED, "--outcome y --columns a --columns b", BOTH),
        ("y,3,2\n" + BARE, "--outcome y --columns 3 --headers", BASE),
    ],
)
def test_columns_by_name_or_position(text, flags, expected):
    assert slopes(fit_text(text, *flags.split())) == close(expected, 1e-6)


def test_settings_keep_their_meaning_when_the_outcome_moves():
    job = job_from_table(Cells([["y", "a", "b"], *ROWS]), "1", {"weights": "3", "columns": "2"})
    assert job.settings == {"weights": "b", "columns": "a"}


@pytest.mark.parametrize("flag", ["--weights=n", "--weights=3", "--trials=n", "--offset=n"])
def test_the_outcome_is_the_last_column_that_has_values_and_no_role(flag):
    text = "x,y,n,Remark\n" + "".join(f"{x:g},{y:g},1,\n" for y, x, _ in ROWS)
    assert slopes(fit_text(text, flag))[1] == close(BASE[1])


def test_a_header_that_is_also_a_label_is_settled_for_the_formulas():
    rows = [["Age", "Smoker"], *([x, "Smoker" if y else "Non-smoker"] for y, x, _ in ROWS)]
    job = job_from_table(Cells(rows), None, {})
    assert (job.settings, slopes(job.fit().model)) == ({"headers": True}, close(BASE))
