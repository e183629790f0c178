"""The report command."""

import argparse

from xl_logreg.books.report import report_book
from xl_logreg.books.saving import save
from xl_logreg.cli.tables import destination, read_job


def run(arguments: argparse.Namespace) -> int:
    path = destination(arguments, "-report.xlsx")
    save(path, report_book(read_job(arguments.data, arguments, {})), arguments.force)
    print(f"Wrote {path}")
    return 0
