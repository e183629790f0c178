import xl_logreg as lr
from tests.support.cells import (
    Y,
    close,
)
from tests.support.tables import (
    refusal,
)


def test_interactions_and_powers_agree_with_r(penguins, r):
    x = penguins[["species", "bill_depth_mm"]]
    stats = lr.stats(x, penguins["sex"], degree=2, interactions="species*bill_depth_mm")
    assert stats["Deviance"] == close(r["product_deviance"])


def test_a_product_with_too_many_terms_is_named():
    x = {
        name: [f"{name}{n // step % 50}" for n in range(2000)]
        for name, step in (("a", 1), ("b", 7))
    }
    assert "a*b alone has 2,401" in refusal(lr.fit, x, Y * 250, interactions="a*b")
