"""The report command."""

import argparse

from xl_logreg.books.job import Job, job_from_table
from xl_logreg.books.report import report_book
from xl_logreg.books.report.trial import Unseen, hold_back
from xl_logreg.books.saving import save
from xl_logreg.cli.tables import destination, read_job
from xl_logreg.errors import LogRegError
from xl_logreg.table.read.files import read_file

# What says how to read a row's outcome and count. The model says the rest.
_FOR_TEST_ROWS = ("headers", "event", "weights", "trials", "failures", "missing_values")


def run(arguments: argparse.Namespace) -> int:
    path, unseen = destination(arguments, "-report.xlsx"), None
    if arguments.test and path.exists() and path.samefile(arguments.test):
        raise LogRegError(f"{path} is the test file. Choose another name with -o.")
    job = read_job(arguments.data, arguments, {})
    if arguments.holdout is not None:
        job, unseen = hold_back(job, arguments.holdout)
    elif arguments.test:
        unseen = _test_rows(job, arguments)
    save(path, report_book(job, unseen), arguments.force)
    print(f"Wrote {path}")
    return 0


def _test_rows(job: Job, arguments: argparse.Namespace) -> Unseen:
    path = arguments.test
    cells = read_file(path, None, arguments.encoding, arguments.decimal).cells
    if path.samefile(arguments.data) and not (arguments.sheet or arguments.range):
        raise LogRegError(f"{path} is the data file. Give other rows, or use --holdout.")
    settings = {name: job.settings[name] for name in _FOR_TEST_ROWS if name in job.settings}
    try:
        return Unseen(job_from_table(cells, job.outcome, settings), f"the rows of {path.name}")
    except LogRegError as error:
        raise LogRegError(
            f"{path.name}: {error} For rows that have no outcome, use xl-logreg score."
        ) from None
