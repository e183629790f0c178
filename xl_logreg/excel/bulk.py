"""Reads a tall range as InBulk in LogRegBridge.bas sends it. This is a stored format."""

from typing import Any

import numpy as np

from xl_logreg.table import Array
from xl_logreg.table.read.grid import HEAD_ROWS, Grid


def unpacked(value: Any, is_data: bool) -> Any:
    """Data stay in columns; a model or an option becomes rows. Any other value is left as it is."""
    match value:  # none of Excel's own arrays has text beside an array
        case ("bulk", height, tuple(numbers), (_, *places), (_, *others)):
            grid = _grid(
                np.fromiter(numbers, float, len(numbers)).reshape(-1, height),
                np.array(places, np.intp),
                np.fromiter(others, object, len(others)),
            )
            return grid if is_data else list(grid)
    return value


def _grid(columns: Array, places: Array, others: Array) -> Grid:
    columns.flat[places] = np.nan
    filled = np.not_equal(others, np.array(None))
    column_of, row_of = np.divmod(places[filled], columns.shape[1])
    starts = np.searchsorted(column_of, np.arange(1, len(columns)))
    head, body = [], []
    for numbers, rows, cells in zip(
        columns, np.split(row_of, starts), np.split(others[filled], starts), strict=True
    ):
        is_numeric = not len(rows) or rows[-1] < HEAD_ROWS
        part = numbers[:HEAD_ROWS] if is_numeric else numbers
        mixed = part.astype(object)
        mixed[np.isnan(part)], mixed[rows] = None, cells
        head.append(mixed[:HEAD_ROWS])
        body.append((numbers if is_numeric else mixed)[HEAD_ROWS:])
    return Grid(list(zip(*head, strict=True)), body)
