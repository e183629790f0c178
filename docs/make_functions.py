"""Writes functions.md from the catalogue. Run: python docs/make_functions.py"""

from pathlib import Path

from xl_logreg.analysis.options import FITTING, OPTIONS
from xl_logreg.sheet.catalogue import ARGUMENTS, FUNCTIONS

INTRODUCTION = """\
# Functions

<!-- Written by make_functions.py. Edit the catalogue, not this page. -->

The examples have `data/admissions.csv` in A1:C101 and its model in E1:G4.

Options follow the arguments as name, value pairs: `=LOGREG_FIT(A1:B101, C1:C101, "degree", 2)`.
A lone number before them is the option shown in brackets. Names ignore case, and a blank value
means the default. A two-column range of names and values can stand for pairs. Such a range may
hold other functions' options too, so that one can drive a whole sheet, and typed pairs override it.

A failure is `#VALUE!` with its message in the next cell. An undefined figure is `#N/A`. The last
column of a table holds notes on the whole table, not on the row that they stand in.
"""


def table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def page():
    parts = [INTRODUCTION, table(["Argument", "Meaning"], ARGUMENTS.items())]
    for function in FUNCTIONS.values():
        options = f" Options: {function.option_list}." if function.options else ""
        parts.append(
            f"## {function.name}\n\n`{function.usage}`. {function.help}{options}\n\n"
            f"```text\n{function.formula}\n```\n\n{function.reading}\n"
        )
    rows = [(f"`{n}`", o.help, o.default, "yes" * (n in FITTING)) for n, o in OPTIONS.items()]
    parts += ["## Options\n", table(["Option", "Meaning", "Default", "A fitting option"], rows)]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("functions.md").write_text(page(), "utf-8")
