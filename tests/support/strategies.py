"""Odd tables and options, for the property tests."""

from datetime import datetime
from decimal import Decimal

from hypothesis import strategies as st

from tests.support.cells import DIV0, NA

odd_cells = st.one_of(
    st.sampled_from(
        [
            None,
            "",
            0.0,
            1.0,
            True,
            False,
            NA,
            DIV0,
            "NA",
            "Yes",
            "No",
            "a",
            "1,5",
            "1,234",
            "01/02/2024",
            "Term",
            "x1",
        ]
    ),
    st.sampled_from(
        [datetime(2024, 1, 1), Decimal("1.5"), 1e308, -1e308, 5e-324, "9" * 400, "y" * 400]
    ),
    st.floats(),
    st.text(max_size=4),
)
column_kinds = [
    st.floats(-5, 5),
    st.sampled_from([0.0, 1.0]),
    st.sampled_from(["a", "b", "c"]),
    st.floats(allow_nan=False, allow_infinity=False),
]
option_pairs = st.sampled_from(
    [
        *[()] * 4,
        *[("lambda", value) for value in (1e-300, 1.0, 1e200, "cv")],
        ("lambda", 0.1, "l1_ratio", 1.0, "standardize", True),
        ("degree", 3.0),
        ("method", "firth"),
        ("interval", "profile"),
        ("interactions", "x1*x2"),
        ("categorical", 1.0),
        ("trials", 3.0),
        ("weights", "x2"),
        ("weights", 1e-9),
        ("headers", True),
        ("event", 0.0),
    ]
)


@st.composite
def odd_tables(draw):
    """Mostly sound, so that the odd cells reach the solver and not only the reader."""
    height = draw(st.integers(1, 14))
    kinds = [
        *draw(st.lists(st.sampled_from(column_kinds), min_size=1, max_size=3)),
        draw(st.sampled_from(column_kinds[1:3])),
    ]
    rows = [[draw(kind) for kind in kinds] for _ in range(height)]
    for _ in range(draw(st.sampled_from([0, 0, 1, 2, 30]))):
        draw(st.sampled_from(rows))[draw(st.integers(0, len(kinds) - 1))] = draw(odd_cells)
    return tuple(tuple(row[:-1]) for row in rows), tuple((row[-1],) for row in rows)
