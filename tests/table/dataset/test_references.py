import pytest

from tests.support.cells import (
    X,
    Y,
)
from tests.support.tables import (
    SITES,
    fit_as_told,
    fit_in,
    in_each_host,
    refusal,
    table,
)


@in_each_host
@pytest.mark.parametrize(("reference", "expected"), [("b", "g = b"), ("z", "h = b")])
def test_the_remedy_for_an_unclear_level(host, reference, expected):
    rows = table(g=SITES * 2, h=[*SITES[::-1], *SITES], y=Y * 2)
    model = fit_as_told(host, rows, "reference", reference=reference)
    assert model.coefficients[expected] == 0


@in_each_host
def test_the_remedy_for_an_event_among_three_classes(host):
    rows = table(x=[*X, 2], y=list("abcabcbca"))
    text = refusal(fit_in, host, rows, event="b")
    assert fit_as_told(host, rows, "reference", text).classes[0] == "a"
