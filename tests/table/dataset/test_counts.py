"""An outcome that counts successes."""

import numpy as np
import pytest

import xl_logreg as lr
from tests.support.cells import (
    X,
    Y,
    close,
    coefficients,
    grid,
)
from tests.support.tables import (
    fit_as_told,
    fit_in,
    in_each_host,
    refusal,
    slopes,
    table,
)
from xl_logreg.udfs import LOGREG_ACCURACY, LOGREG_FIT


def test_trials_equal_the_expanded_rows():
    for x, trials in (
        ([1, 2, 3, 4], 10),
        ([1, 2, 3, 4], [10] * 4),
        ({"x": [1, 2, 3, 4], "n": [10] * 4}, "n"),
    ):
        assert list(lr.fit(x, [1, 3, 6, 9], trials=trials).coefficients) == close(
            [-3.71795074, 1.42373035]
        )
        assert lr.stats(x, [1, 3, 6, 9], trials=trials)["AIC"] == close(42.788374)


@in_each_host
def test_failures(host):
    rows = table(Dose=[1, 2, 3, 4], No=[9, 8, 6, 5], Yes=[1, 2, 4, 5])
    assert slopes(fit_in(host, rows, failures="No")) == close([-2.807149, 0.731762], 1e-6)
    assert "Drop one" in refusal(fit_in, host, rows, failures="No", trials=10.0)


@in_each_host
def test_proportions(host):
    rows = table(Dose=[1, 2, 3, 4], N=[10] * 4, Rate=[0.1, 0.3, "60%", 0.9])
    assert slopes(fit_in(host, rows, trials="N")) == close([-3.71795074, 1.42373035])


@pytest.mark.parametrize("event", [0.0, 1.0])
def test_either_event_scores_the_same(event):
    x, y = grid(X[:6]), grid([1.0, 4.0, 9.0, 13.0, 18.0, 20.0])
    options = ("trials", 20.0, "event", event)
    block = LOGREG_FIT(x, y, *options)
    for model in (block, coefficients(block)):
        assert LOGREG_ACCURACY(model, x, y, *options) == close([[97 / 120]])
    assert LOGREG_ACCURACY(block, x, y, "failures", 20 - np.array(y)) == close([[97 / 120]])


@in_each_host
def test_a_frequency_table_is_not_fitted_as_if_each_row_were_one_case(host):
    rows = table(Sex=list("FFMM"), Freq=[30, 10, 20, 40], y=[0, 1, 0, 1])
    assert fit_as_told(host, rows, "weights").coefficients["Sex = M"] == close(np.log(6))
    assert "Freq" in fit_in(host, rows, columns="Sex; Freq").terms
    assert "Freq" in fit_in(host, table(Sex=list("FM") * 4, Freq=range(8), y=Y)).terms
