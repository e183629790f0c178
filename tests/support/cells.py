"""Small tables in the form that COM delivers, and the right answers for them."""

import os

import numpy as np
import pandas as pd
import pytest

X = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]
Y = [0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0]
BASE = [-2.67337962, 0.59408436]  # R's coefficients for X and Y
NA, DIV0, SPILL = (-2146828288 + code for code in (2042, 2007, 2045))


def grid(*columns):
    return tuple(zip(*columns, strict=True))


def cells(frame):
    frame = pd.DataFrame(frame)
    body = [
        [float(v) if isinstance(v, int) else v for v in row]
        for row in frame.astype(object).to_numpy().tolist()
    ]
    return (tuple(frame.columns), *(tuple(None if v != v else v for v in row) for row in body))


def coefficients(block):
    assert block[0][0] == "Term", block
    return [row[1] for row in block[1:]]


def message(result):
    ((error, text),) = result
    assert error == "#VALUE!"
    assert "Unexpected" not in text
    return text


def close(expected, tolerance=1e-7):
    return pytest.approx(np.asarray(expected, float), rel=tolerance, abs=tolerance)


def simulated(rows, columns, seed, classes=2):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(rows, columns)) + generator.normal(size=(rows, 1))
    scores = x @ generator.normal(size=(columns, classes)) / (2 * np.sqrt(columns))
    return x, (scores + generator.gumbel(size=(rows, classes))).argmax(axis=1)


def require(available, what):
    """CI must run the host tests, so there a missing host is a failure."""
    if not available:
        (pytest.fail if os.environ.get("XL_LOGREG_REQUIRE_HOSTS") else pytest.skip)(f"needs {what}")
