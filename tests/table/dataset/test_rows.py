import pytest

from tests.support.cells import (
    X,
    Y,
    message,
)
from tests.support.tables import (
    fit_as_told,
    fit_cells,
    fit_in,
    in_each_host,
    noted,
    table,
)


def test_one_class_left_by_blanks_names_the_blanks():
    assert "Age is missing in rows 2, 3" in message(
        fit_cells([x if y else None for x, y in zip(X, Y, strict=True)])
    )


@in_each_host
@pytest.mark.parametrize("option", ["missing", "columns"])
@pytest.mark.parametrize("given", [{}, {"columns": "x; Deck"}, {"columns": "-ID"}])
def test_a_column_whose_blanks_remove_most_rows(host, option, given):
    rows = table(ID=range(24), x=X * 3, Deck=[1, 2, 2, 1, 1, 2, 1, 1, *[None] * 16], y=Y * 3)
    notes = noted(fit_in(host, rows, **given))
    assert "Deck is blank in most rows" in notes
    model = fit_as_told(host, rows, option, notes[notes.index("Deck is blank") :], **given)
    assert "rows used" not in noted(model)
    assert ("Deck" in model.terms, "ID" in model.terms) == (option == "missing", False)


def test_one_remedy_leaves_out_every_column_that_is_mostly_blank():
    deck, berth = ([*own, *[None] * 16] for own in ([1, 2, 2, 1, 1, 2, 1, 1], [3, 4] * 4))
    rows = table(x=X * 3, Deck=deck, Berth=berth, y=Y * 3)
    model = fit_as_told("python", rows, "columns", noted(fit_in("python", rows)))
    assert model.terms == ["(Intercept)", "x"]
