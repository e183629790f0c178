"""The published figures of the course exercise, checked through any way of calling a function."""

import numpy as np

from tests.support.cells import close, coefficients


def load(reference, name):
    rows = np.loadtxt(reference / "data" / name, delimiter=",")
    return rows[:, :2].tolist(), rows[:, 2:].tolist()


def check_course(call, reference):
    """`call(name, *cells)` returns rows of cells."""
    x, y = load(reference, "ex2data1.txt")
    for theta, cost, gradient in (
        ([[0.0, 0.0, 0.0]], 0.6931471806, [-0.1, -12.00921659, -11.26284221]),
        ([[-24.0], [0.2], [0.2]], 0.2183301938, [0.04290299, 2.56623412, 2.64679737]),
    ):
        assert call("LOGREG_COST", theta, x, y) == close([[cost]])
        assert call("LOGREG_GRADIENT", theta, x, y) == close(np.c_[gradient])
    block = call("LOGREG_FIT", x, y)
    assert coefficients(block) == close([-25.16133357, 0.20623171, 0.20147160])
    errors = [row[2] for row in call("LOGREG_SUMMARY", x, y)[1:]]
    assert errors == close([5.79855218, 0.04800065, 0.04862504])
    assert call("LOGREG_COST", block, x, y) == close([[0.2034977016]])
    assert call("LOGREG_ACCURACY", block, x, y) == [[0.89]]
    assert call("LOGREG_PROB", block, [[45.0, 85.0]]) == close([[0.77629069]])
    assert call("LOGREG_PREDICT", block, [[45.0, 85.0]]) == [[1]]
    assert call("LOGREG_BOUNDARY", block) == close([[124.88774354, -1.02362672]])

    x, y = load(reference, "ex2data2.txt")
    block = call("LOGREG_FIT", x, y, "degree", 6.0, "lambda", 1.0)
    assert (len(coefficients(block)), coefficients(block)[0]) == close([28, 1.27273951])
    assert call("LOGREG_COST", block, x, y, 1.0) == close([[0.5290027297]])
    assert call("LOGREG_ACCURACY", block, x, y) == close([[98 / 118]])
    ones = [[1.0]] * 28
    assert call("LOGREG_COST", ones, x, y, 10.0, "degree", 6.0) == close([[3.16450933]])
    assert call("LOGREG_GRADIENT", ones, x, y, 10.0, "degree", 6.0)[:5] == close(
        np.c_[[0.34604507, 0.16135192, 0.19479576, 0.22686278, 0.09218568]]
    )
    assert call("LOGREG_COST", ones, call("LOGREG_TERMS", x, 6.0), y, 10.0) == close([[3.16450933]])
