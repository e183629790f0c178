"""The forms that a table may come in."""

from datetime import time

import numpy as np
import pandas as pd
import pytest

import xl_logreg as lr
from tests.support.cells import (
    BASE,
    X,
    Y,
    close,
)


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


def test_frames_whose_rows_do_not_match_are_refused(penguins):
    with pytest.raises(lr.LogRegError, match="different indexes"):
        lr.fit(penguins[["year"]], penguins["sex"].iloc[::-1])
