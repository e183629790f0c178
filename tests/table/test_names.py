import pytest

import xl_logreg as lr
from tests.support.cells import (
    X,
    Y,
    close,
)
from tests.support.tables import (
    SITES,
    fit_in,
    in_each_host,
    slopes,
    table,
)


def test_names_may_hold_the_separators():
    x = {"a*b": X, "c; d": SITES, "e": X[::-1]}
    terms = lr.fit(x, Y, 1, columns="c; d; a*b", interactions="a*b * c; d").terms
    assert terms[1:] == ['"a*b"', "c; d = a", "c; d = b", '"a*b" * c; d = b']


@in_each_host
@pytest.mark.parametrize("columns", ["1;3", "a, 3", "-2", "-b", "a; b; c; -b"])
def test_lists_of_names_and_positions(host, columns):
    rows = table(a=X, b=X[::-1], c=[2, 1, 1, 3, 2, 2, 3, 1], y=Y)
    assert slopes(fit_in(host, rows, columns=columns)) == close(
        [-1.260496, 0.944853, -1.535291], 1e-6
    )
