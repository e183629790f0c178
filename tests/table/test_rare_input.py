"""The less travelled forms of input, each with its right answer or its message."""

from datetime import time

import numpy as np
import pandas as pd
import pytest

import xl_logreg as lr
from tests.support.cells import BASE, DIV0, X, Y, close, grid, simulated
from xl_logreg.analysis.block import write_block
from xl_logreg.analysis.given import as_model

SITES = list("abbaabab")
THREE = simulated(60, 1, 1, 3)


class OtherFrame:
    """As another library's frame: it has columns, and yields them."""

    columns = ("Age",)

    def __iter__(self):
        return iter([X])

    def __getitem__(self, name):
        return X


@pytest.mark.parametrize(
    ("x", "scale"),
    [
        (OtherFrame(), 1),
        ([np.array([value]) for value in X], 1),
        ([[value, None] for value in X[:-1]] + [[8.0]], 1),
        ([time(int(value)) for value in X], 1 / 24),
    ],
)
def test_forms_of_x(x, scale):
    assert lr.fit(x, Y).coefficients.iloc[1] * scale == close(BASE[1])


def test_a_last_row_of_pandas_gaps_and_blank_rows():
    assert list(lr.fit([*X, pd.NA, None], [*Y, pd.NA, None]).coefficients) == close(BASE)
    assert np.isnan(lr.prob(BASE, [1.0, None])).tolist() == [False, True]
    assert np.isnan(lr.prob(BASE, [None])).all()


@pytest.mark.parametrize(
    "labels",
    [pd.cut(pd.Series(X), 2), ["1.2.3"] * 4 + ["1.2.4"] * 4, ["Jan 2024"] * 4 + ["Mar 2024"] * 4],
)
def test_bins_versions_and_months_are_categories(labels):
    assert list(lr.fit({"Group": labels}, Y).coefficients) == close([-np.log(3), 0, np.log(9)])


def test_na_in_new_rows_is_missing_unless_it_is_a_level():
    model = lr.fit({"Site": SITES}, Y)
    assert lr.accuracy(model, {"Site": [*SITES, "NA"]}, [*Y, 1]) == lr.accuracy(model, SITES, Y)


def test_sigmoid_keeps_pandas_labels():
    frame = pd.DataFrame({"z": [0.0]}, ["row"])
    assert lr.sigmoid(frame).to_dict() == {"z": {"row": 0.5}}
    assert lr.sigmoid(frame["z"]).to_dict() == {"row": 0.5}


def test_notes_show_in_a_notebook_as_text():
    assert "a&lt;b is missing" in lr.summary({"a<b": [*X, None]}, [*Y, 1])._repr_html_()


def test_notes_that_overflow_a_cell_go_on_below():
    names = [letter * 60 for letter in "abcde"]
    x = {name: [*X[:3], 1e3, *X[4:], None] if i < 2 else [None] * 9 for i, name in enumerate(names)}
    model = lr.fit(x, [0, 0, 0, 1, 0, 0, 0, 0, 1])
    cells = " ".join(row[-1] for row in write_block(model))
    assert sum(map(len, model.notes[:3])) > 255
    assert all(note in cells for note in model.notes[:3])


def test_a_term_that_was_pasted_as_a_number():
    block = write_block(lr.fit({"2020": X}, Y))
    block[2][0] = 2020.0
    assert as_model(block).terms == ["(Intercept)", "2020"]


LONG = {letter * 99: np.roll(X, shift) for shift, letter in enumerate("abc")}


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        (lambda: lr.fit([], []), "x is empty"),
        (lambda: lr.fit(np.zeros((8, 2, 2)), Y), "3 dimensions"),
        (lambda: lr.fit({"a": X, "b": X[1:]}, Y), "differ in length"),
        (lambda: lr.fit([[[value]] for value in X], Y), "one number or text"),
        (lambda: lr.fit(grid([DIV0, *X], ["b", *X]), ["y", *Y]), "row 1: the header is #DIV/0!"),
        (lambda: lr.fit(np.multiply(X, 1e-309), Y), "Rescale|did not converge"),
        (lambda: lr.fit(X, Y, weights=True), "a column, its name, or a number"),
        (lambda: lr.fit(X, Y, C=1), 'Use "lambda"'),
        (lambda: lr.fit(X * 6, [*Y * 5, *Y[2:], "dk", "dk"]), "is text among numbers"),
        (lambda: lr.fit({"a": SITES, "b": SITES}, Y, reference="b"), "several columns"),
        (lambda: lr.fit(*THREE, event=1), '"event" needs two classes'),
        (lambda: lr.fit(*THREE, method="firth"), "needs two classes, not 3"),
        (lambda: lr.predict(lr.fit(*THREE), X, 0.3), '"threshold" needs two classes'),
        (lambda: lr.cost(lr.fit(*THREE), X, Y, trials=2), '"trials" needs a model with two'),
        (lambda: lr.cost(BASE, [None], [None]), "no rows of data"),
        (lambda: lr.prob(lr.fit({"Site": SITES}, Y), ["a", DIV0]), "row 2: the cell holds #DIV"),
        (lambda: write_block(lr.fit(LONG, Y, 1, degree=3)), "longer than a cell"),
    ],
)
def test_refusals(work, expected):
    with pytest.raises(lr.LogRegError, match=expected):
        work()
