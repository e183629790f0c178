import numpy as np
import pytest

import xl_logreg as lr
from tests.support.cells import (
    X,
    Y,
)
from tests.support.tables import (
    fit_as_told,
    fit_in,
    in_each_host,
    refusal,
    table,
)


@pytest.mark.parametrize(
    ("x", "y", "options", "limit"),
    [
        (((1.0,),) * 1_048_577, Y, {}, "1,048,576"),
        (np.eye(8, 2001), Y, {"lambda_": 1}, "limit is 2,000"),
        (np.eye(8, 40), Y, {"degree": 50}, "limit is 2,000"),
        (np.arange(102), np.arange(102) // 2, {}, "limit is 50"),
        (np.eye(100, 200), np.arange(100) // 2, {"lambda_": 1}, "5,000 coefficients"),
        (
            np.broadcast_to(np.arange(200_000.0)[:, None], (200_000, 50)),
            np.arange(200_000) % 2,
            {"degree": 2},
            "250 million",
        ),
    ],
    ids=["rows", "columns", "degree", "classes", "coefficients", "numbers"],
)
def test_limits_are_named(x, y, options, limit):
    with pytest.raises(lr.LogRegError, match=limit):
        lr.fit(x, y, **options)


@in_each_host
@pytest.mark.parametrize("option", ["columns", "pool"])
def test_too_many_terms_names_the_column(host, option):
    towns = [f"t{number}" for number in range(2100)] + ["city"] * 300
    rows = table(x=X * 300, Town=towns, y=Y * 300)
    text = refusal(fit_in, host, rows, categorical="Town")
    assert "Town has 2,101 levels" in text
    assert len(fit_as_told(host, rows, option, text, categorical="Town").terms) <= 4
