"""Times every function and command at two sizes. Run: python -m benchmarks.scaling

The cells have a text column and blanks. Ten times the rows should cost about ten times as much.
"""

import contextlib
import csv
import io
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import as_cells, awkward_table, seconds
from xl_logreg import charts, udfs
from xl_logreg.charts.style import png
from xl_logreg.cli import main
from xl_logreg.sheet.catalogue import FUNCTIONS

SIZES = 10_000, 100_000


def messy_cells(rows):
    numbers, y = awkward_table(rows, 9, 0)
    header, *body = as_cells(numbers)
    regions = np.random.default_rng(0).choice(["North", "South", "West"], rows).tolist()
    body = [(row[0] if i % 50 else None, *row[1:], regions[i]) for i, row in enumerate(body)]
    return ((*header, "Region"), *body), (("y",), *((("No", "Yes")[int(v)],) for v in y))


def command(*arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        assert main([*map(str, arguments), "--force"]) == 0


def jobs(rows, folder):
    x, y = messy_cells(rows)
    model = udfs.LOGREG_FIT(x, y)
    given = {"x": x, "y": y, "model": model, "z": tuple(row[:1] for row in x[1:])}
    for name, function in FUNCTIONS.items():
        if {"x", "z"} & set(function.arguments):
            yield name, partial(getattr(udfs, name), *map(given.get, function.arguments))
    pure = (
        ("y",),
        *(("Yes",) if row[-1] == "West" else own for row, own in zip(x[1:], y[1:], strict=True)),
    )
    yield "LOGREG_FIT, separated", partial(udfs.LOGREG_FIT, x, pure)
    yield 'LOGREG_FIT, lambda "cv"', partial(udfs.LOGREG_FIT, x, y, "cv", "standardize", True)
    yield "LOGREG_SUMMARY, profile", partial(udfs.LOGREG_SUMMARY, x, y, "interval", "profile")
    yield "LOGREG_SUMMARY, Firth", partial(udfs.LOGREG_SUMMARY, x, pure)
    yield "Boundary chart", lambda: png(charts.boundary(model, x, y))
    yield "ROC chart", lambda: png(charts.roc(model, x, y))
    with (data := folder / "data.csv").open("w", newline="") as file:
        csv.writer(file).writerows((*row, *own) for row, own in zip(x, y, strict=True))
    yield "workbook command", partial(command, "workbook", data, "-o", folder / "a.xlsm")
    yield "report command", partial(command, "report", data, "-o", folder / "a.xlsx")
    yield (
        "score command",
        partial(command, "score", folder / "a.xlsx", data, "-o", folder / "b.xlsx"),
    )


def measure(work):
    taken = seconds(work, 0.3)
    if taken > 3:  # tracing would take minutes
        return taken, np.nan
    tracemalloc.start()
    result = work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not isinstance(result, list) or result[0][0] != "#VALUE!", result
    return taken, peak


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        small, large = ({job: measure(work) for job, work in jobs(n, Path(name))} for n in SIZES)
    print("| Work | {:,} rows, ms | {:,} rows, ms | Time grows | Memory grows |".format(*SIZES))
    for job in small:
        time, memory = np.divide(large[job], small[job])
        figures = f"{1000 * small[job][0]:,.0f} | {1000 * large[job][0]:,.0f} | {time:.0f}x"
        print(f"| {job} | {figures} | {'not traced' if np.isnan(memory) else f'{memory:.0f}x'} |")
