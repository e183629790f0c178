import pytest

import xl_logreg as lr
from tests.support.cells import (
    BASE,
    X,
    Y,
    close,
)
from tests.support.tables import (
    SITES,
    fit_in,
    in_each_host,
    noted,
    refusal,
    slopes,
    table,
)

DOSES = [
    ["A", 1.0, 20.0, 1.0],
    ["B", 2.0, 20.0, 4.0],
    ["C", 3.0, 20.0, 9.0],
    ["D", 4.0, 20.0, 13.0],
]
HEADER = ["Batch", "Dose", "N", "Dead"]
EXPECTED = [-3.681139, 1.108209]


@in_each_host
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([*DOSES, ["Total", 10.0, 80.0, 27.0]], "row 6"),
        ([*DOSES, [None, "All", 80.0, 27.0]], "row 6"),
        ([["Grand total", 2.5, 80.0, 27.0], *DOSES], "row 2"),
        (
            [*DOSES[:2], ["Subtotal", 3.0, 40.0, 5.0], *DOSES[2:], ["Subtotal", 7.0, 40.0, 22.0]],
            "rows 4, 7",
        ),
    ],
)
def test_totals_of_counts_are_left_out_and_noted(host, rows, expected):
    model = fit_in(host, [HEADER, *rows], trials="N")
    assert slopes(model) == close(EXPECTED, 1e-6)
    assert f"left out as totals: {expected}" in noted(model)
    assert "rows used" not in noted(model)


@in_each_host
def test_a_total_without_a_label_is_refused_by_row(host):
    rows = [row[1:] for row in [HEADER, *DOSES, [None, 10.0, 80.0, 27.0]]]
    assert "Dead, row 6: the counts are the sums" in refusal(fit_in, host, rows, trials="N")


@in_each_host
def test_summaries_below_single_cases(host):
    rows = table(
        Name=[*"abcdefgh", None, "Sum", "Mean"], x=[*X, None, 36, 4.5], y=[*Y, None, 4, 0.5]
    )
    model = fit_in(host, rows)
    assert (slopes(model), "totals: rows 11, 12" in noted(model)) == (close(BASE), True)


def test_a_level_named_total_is_data():
    x = {"Knee": ["None", "Partial", "Total"], "N": [10, 10, 20]}
    assert "Knee = Total" in lr.fit(x, [2, 3, 9], trials="N").terms
    assert "g = Average" in lr.fit({"g": [*SITES, "Average"], "x": [*X, 2]}, [*Y, 1], 1).terms
