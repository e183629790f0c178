import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xl_logreg as lr
from tests.support.cells import NA, X, Y
from xl_logreg.table.read import grid as grids
from xl_logreg.table.read.cells import is_blank
from xl_logreg.table.read.grid import grid_of

cells = st.sampled_from([None, None, 1.5, 2.0, "a", "", " ", "\ud800", True, NA])


@given(st.lists(st.lists(cells, min_size=1, max_size=3), min_size=1, max_size=12), st.data())
def test_a_grid_holds_the_cells_of_its_rows(rows, data):
    def plain(table):
        return [[None if is_blank(cell) else cell for cell in row] for row in table]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grids, "HEAD_ROWS", 2)
        patch.setattr(grids, "_CELLS_AT_ONCE", 4)
        grid = grid_of(rows)
        expected = plain([*row, *[None] * (grid.width - len(row))] for row in rows)
        start = data.draw(st.integers(0, len(rows) - 1))
        assert plain(grid) == expected
        assert plain([grid[start], grid[-1]]) == [expected[start], expected[-1]]
        assert plain(grid[start:-1]) == expected[start:-1]
        assert plain(grid.from_row(start)) == [[None] * grid.width] * start + expected[start:]
        assert grid.filled_rows().tolist() == [any(c is not None for c in r) for r in expected]


@pytest.mark.parametrize("odd", [3.0, None, "3", "NA", NA])
def test_a_grid_is_fitted_as_its_rows_are(odd):
    x = [["Age"], *([value] for value in X * 30), [odd], [None]]
    y = [["Ill"], *([value] for value in Y * 30), [1.0], [None]]
    packed, plain = lr.fit(grid_of(x), grid_of(y)), lr.fit(x, y)
    assert np.array_equal(packed.coefficients, plain.coefficients)
    assert packed.notes == plain.notes
