"""The workbook command."""

import argparse
from pathlib import Path

from xl_logreg.books.help import add_help
from xl_logreg.books.live import add_live_sheet
from xl_logreg.books.saving import save
from xl_logreg.books.writer import Book
from xl_logreg.cli.tables import destination, read_job
from xl_logreg.errors import shorten
from xl_logreg.excel.package import macro_workbook
from xl_logreg.resources import SAMPLES

# By sheet: the file, what to say of it, and its options.
EXAMPLES: dict[str, tuple[Path, str, dict[str, object]]] = {
    "Straight": (SAMPLES / "admissions.csv", "Simulated exam scores.", {}),
    "Curved": (SAMPLES / "ring.csv", "Simulated test results.", {"degree": 2.0, "lambda": 0.1}),
}


def run(arguments: argparse.Namespace) -> int:
    path, book = destination(arguments, ".xlsm"), Book()
    tables = EXAMPLES
    if arguments.data:
        tables = {"Fit": (arguments.data, f"From {shorten(arguments.data.name, 24)}.", {})}
    for name, (file, source, defaults) in tables.items():
        if len(tables) > 1:
            print(f"{name} boundary ({file.name})")
        job = read_job(file, arguments, defaults)
        fitted = job.fit()
        results = add_live_sheet(
            book, name, job, fitted, f"{source} Edit the data or the yellow cells."
        )
        accuracy = f"{100 * results.accuracy:.1f}".removesuffix(".0")
        print(f"{fitted.model}\nCost: {results.cost:.4f}\nAccuracy: {accuracy}%\n")
    add_help(book)
    save(path, macro_workbook(book), arguments.force)
    print(f"Wrote {path}")
    return 0
