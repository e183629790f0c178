"""The xl-logreg command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from xl_logreg.analysis.options import FITTING, OPTIONS, keyword, read_options
from xl_logreg.books.help import add_help
from xl_logreg.books.job import Job, job_from_table
from xl_logreg.books.live import add_live_sheet
from xl_logreg.books.report import report_book
from xl_logreg.books.writer import Book, free_path, save
from xl_logreg.calc import install as calc
from xl_logreg.errors import LogRegError, explain, shorten
from xl_logreg.excel import install as excel
from xl_logreg.excel.package import macro_workbook
from xl_logreg.resources import SAMPLES
from xl_logreg.table.files import read_file

HOSTS = {"excel": excel, "calc": calc}
# By sheet: the file, what to say of it, and its options.
EXAMPLES: dict[str, tuple[Path, str, dict[str, object]]] = {
    "Straight": (SAMPLES / "admissions.csv", "Simulated exam scores.", {}),
    "Curved": (SAMPLES / "ring.csv", "Simulated test results.", {"degree": 2.0, "lambda": 0.1}),
}
_FLAGS = {
    "workbook": (*FITTING, "threshold", "axes"),
    "report": (*FITTING, "threshold", "axes", "confidence", "interval", "folds", "groups"),
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a label must not fail an old terminal
    words = list(sys.argv[1:] if argv is None else argv)
    if "--columns" in words[:-1]:  # argparse would take the -ID of "--columns -ID" for a flag
        at = words.index("--columns")
        words[at : at + 2] = [f"--columns={words[at + 1]}"]
    arguments = _parser().parse_args(words)
    try:
        return int(arguments.run(arguments))
    except Exception as error:
        print(f"xl-logreg: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="xl-logreg", description="Logistic regression in a spreadsheet."
    )
    parser.add_argument("--version", action="version", version=version("xl-logreg"))
    commands = parser.add_subparsers(required=True, dest="command")
    for name, run, text in (
        (
            "workbook",
            _workbook,
            "fit a table and write a live .xlsm with formulas, chart and button",
        ),
        ("report", _report, "write a finished .xlsx report that needs no add-in"),
    ):
        command = commands.add_parser(name, help=text, description=text)
        command.set_defaults(run=run)
        command.add_argument(
            "data",
            metavar="DATA",
            type=Path,
            nargs="?" if name == "workbook" else None,
            help="a CSV, TXT or XLSX file",
        )
        command.add_argument(
            "-o", "--output", metavar="FILE", type=Path, help="default: a free name in this folder"
        )
        command.add_argument("--force", action="store_true", help="replace FILE if it exists")
        command.add_argument(
            "--outcome", metavar="NAME", help="its name or position; default: the last column"
        )
        command.add_argument(
            "--sheet", help="the sheet of an XLSX file; default: the first that holds a table"
        )
        command.add_argument(
            "--decimal", choices=".,", metavar="MARK", help=". or , where the file leaves it open"
        )
        command.add_argument(
            "--encoding", help="for text that is not UTF-8, UTF-16 or Windows-1252, such as cp1251"
        )
        for option in _FLAGS[name]:
            spellings = dict.fromkeys([f"--{option.replace('_', '-')}", f"--{option}"])
            help_text = f"{OPTIONS[option].help} Default: {OPTIONS[option].default}."
            switch = {"nargs": "?", "const": "TRUE"} if option in ("standardize", "headers") else {}
            command.add_argument(*spellings, dest=option, metavar="VALUE", help=help_text, **switch)  # type: ignore[arg-type]
    for name, run, text in (
        ("install", _install, "put the functions in every workbook"),
        ("uninstall", _install, "remove them again"),
        ("doctor", _doctor, "check each step of the installation and name the fix"),
    ):
        command = commands.add_parser(name, help=text, description=text)
        command.set_defaults(run=run)
        command.add_argument("host", nargs="?", choices=HOSTS, help="default: whichever are found")
    return parser


def _job(path: Path, arguments: argparse.Namespace, defaults: dict[str, object]) -> Job:
    given = {name: getattr(arguments, name) for name in _FLAGS[arguments.command]}
    settings = defaults | {
        name: _as_cell(name, text) for name, text in given.items() if text is not None
    }
    file = read_file(path, arguments.sheet, arguments.encoding, arguments.decimal)
    if file.sheet:
        print(f"Sheet: {file.sheet}")
    job = job_from_table(file.cells, arguments.outcome, settings)
    hint = "" if arguments.outcome or not arguments.data else " (--outcome picks another column)"
    print(f"Outcome: {job.outcome}{hint}")
    return job


def _as_cell(name: str, text: str) -> object:
    """A number or a switch goes into the workbook's settings as one, and anything else as typed."""
    value = getattr(read_options({name: text}, [name]), keyword(name))
    if isinstance(value, bool):
        return value
    return float(value) if isinstance(value, int | float) else text


def _destination(arguments: argparse.Namespace, ending: str) -> Path:
    data, path, suffix = arguments.data, arguments.output, Path(f"x{ending}").suffix
    if path is None:
        path = Path(f"{data.stem if data else 'logreg'}{ending}")
        path = path if arguments.force else free_path(path)
    elif path.suffix.lower() != suffix:
        raise LogRegError(
            f"{path}: Excel opens this kind of file only as {suffix}. Change the ending."
        )
    if data and path.exists() and data.exists() and path.samefile(data):
        raise LogRegError(f"{path} is the data file. Choose another name with -o.")
    if path.exists() and not arguments.force:
        raise LogRegError(f"{path} exists. Choose another name, or add --force.")
    if not path.parent.is_dir():
        raise LogRegError(f"{path.parent} is not a folder. Create it, or choose another with -o.")
    return Path(path)


def _workbook(arguments: argparse.Namespace) -> int:
    path, book = _destination(arguments, ".xlsm"), Book()
    tables = EXAMPLES
    if arguments.data:
        tables = {"Fit": (arguments.data, f"From {shorten(arguments.data.name, 24)}.", {})}
    for name, (file, source, defaults) in tables.items():
        if len(tables) > 1:
            print(f"{name} boundary ({file.name})")
        job = _job(file, arguments, defaults)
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


def _report(arguments: argparse.Namespace) -> int:
    path = _destination(arguments, "-report.xlsx")
    save(path, report_book(_job(arguments.data, arguments, {})), arguments.force)
    print(f"Wrote {path}")
    return 0


def _hosts(arguments: argparse.Namespace) -> list[ModuleType]:
    if arguments.host:
        return [HOSTS[arguments.host]]
    if found := [host for host in HOSTS.values() if host.is_present()]:
        return found
    raise LogRegError(
        "Neither Excel nor LibreOffice was found. Install one and start it once, "
        f"or name it: xl-logreg {arguments.command} excel"
    )


def _install(arguments: argparse.Namespace) -> int:
    failures = 0
    for host in _hosts(arguments):
        try:
            print(host.install() if arguments.command == "install" else host.uninstall())
        except (LogRegError, OSError) as error:  # the other host may still work
            print(f"xl-logreg: {explain(error)}", file=sys.stderr)
            failures += 1
    return min(failures, 1)


def _doctor(arguments: argparse.Namespace) -> int:
    failures = 0
    for host in _hosts(arguments):
        print(host.NAME)
        for claim, holds, fix in host.checks():
            print(f"  ok      {claim}" if holds else f"  FAILED  {claim}\n          {fix}")
            failures += not holds
    return min(failures, 1)
