"""The worksheet functions on cells as COM delivers them, against merely making an array."""

from functools import partial

import numpy as np

from benchmarks.common import as_cells, awkward_table, seconds
from xl_logreg import udfs


def run(seed):
    x, y = map(as_cells, awkward_table(100_000, 10, seed))
    block = tuple(map(tuple, udfs.LOGREG_FIT(x, y)))
    body, thousand = x[1:], x[1:1001]
    print("| Call | Ours, ms | np.array, ms | Ours / np.array |")
    for label, work, bare in (
        ("LOGREG_FIT", lambda: udfs.LOGREG_FIT(x, y), body),
        ("LOGREG_PROB", lambda: udfs.LOGREG_PROB(block, x), body),
        ("LOGREG_ACCURACY", lambda: udfs.LOGREG_ACCURACY(block, x, y), body),
        ("LOGREG_PROB, one row", lambda: udfs.LOGREG_PROB(block, x[1:2]), thousand),
    ):
        own, other = seconds(work), seconds(partial(np.array, bare))
        print(f"| {label} | {1000 * own:.2f} | {1000 * other:.2f} | {own / other:.2f} |")
