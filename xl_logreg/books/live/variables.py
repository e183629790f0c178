"""The table of variables: a drop-down for each column's role, and how the column is read."""

from xl_logreg.books import writer
from xl_logreg.books.drop_downs import drop_down
from xl_logreg.books.live.results import failure
from xl_logreg.books.live.setup import LEFT_OUT, OUTCOME, ROLES, SPARE_COLUMNS
from xl_logreg.books.live.sheets import (
    ACCURACY,
    COST,
    DATA,
    TYPED,
    Live,
    at,
    spill_table,
    when,
    whole_columns,
)
from xl_logreg.books.writer import HEADER, INPUT, NOTE, Sheet
from xl_logreg.errors import shorten
from xl_logreg.sheet.selection import SETTINGS

FIRST_ROW = 4
_LOST_NOTES = ("layout", "spelling", "columns")  # the tidied cells give no cause for these
_DESCRIBED_WIDTH = 12  # room for the result of LOGREG_COLUMNS


def put_figures(live: Live, sheet: Sheet, last: int) -> None:
    """So that the effect of a change is seen on the sheet where it is made."""
    results, text = live.results, ""
    if not results.trouble:
        text = f"Cost {results.cost[0][0]:.4f}, accuracy {100 * results.accuracy[0][0]:.1f}%."
    figures = f'"Cost "&FIXED({COST},4)&", accuracy "&FIXED(100*{ACCURACY},1)&"%."'
    live.put_status(sheet, last, figures, text)


def put_variables(live: Live) -> None:
    sheet, setup, described = live.sheets["Variables"], live.setup, live.results.described
    work, left = live.sheets["Work"], live.work_column("described", _DESCRIBED_WIDTH)
    spill_table(work, 0, left, f'LOGREG_COLUMNS({DATA},{SETTINGS},"columns","")', described)
    live.mark("Described", work, 0, left)
    header, *rows = described if not failure(described) else [["Column", "Read as", "Note"]]
    width = len(header) - 1  # the notes are about the table, not about their rows
    readings = [
        writer.pixels([row[j] for row in [header, *rows]], 80, 620) for j in range(1, width)
    ]
    sheet.widths([writer.pixels(setup.roles, 150, 420), 110, *readings])
    sheet.title("Variables")
    put_figures(live, sheet, width)
    advice = "Pick a role for each column. A column that you add to the Data goes in a free row."
    sheet.put(2, 0, advice, NOTE)
    left_aligned = {"align": "left", "indent": 1}
    for column, heading in enumerate(["Column", "Role", *header[1:width]]):
        sheet.put(FIRST_ROW - 1, column, heading, HEADER | left_aligned)
    sheet.raw.freeze_panes(FIRST_ROW, 0)

    by_name = {row[0]: row for row in rows}
    listed = [*setup.roles.items(), *[("", "")] * SPARE_COLUMNS]
    names = at(work, 0, left, len(listed) + SPARE_COLUMNS)
    table = whole_columns(work, left, _DESCRIBED_WIDTH)
    readings_at = whole_columns(work, live.work_column("reading"))
    for row, (name, role) in enumerate(listed, FIRST_ROW):
        sheet.put(row, 0, name, left_aligned | {"num_format": "@"})
        sheet.put(row, 1, role, (INPUT if name else {}) | left_aligned)
        # Not MATCH by the name itself, in which ? and * would be wildcards.
        own = live.work_cells("name", row)
        match = f'{{=IFERROR(MATCH(TRUE,{names}&""={own},0)*({own}<>""),0)}}'
        live.work("reading", row, match, list(by_name).index(name) + 2 if name in by_name else 0)
        found = f"INDEX({readings_at},ROW())"
        for column in range(1, width):
            cell = f'INDEX({table},{found},{column + 1})&""'
            value = by_name[name][column] if name in by_name else ""
            text = f"{value:.0f}" if isinstance(value, float) else value
            if column == 1:  # the role decides, so the reading can only advise
                cell = f'SUBSTITUTE({cell},"{LEFT_OUT}","best {LEFT_OUT}")'
                text = text.replace(LEFT_OUT, f"best {LEFT_OUT}")
            formula = f'=IF({found}>0,IFERROR({cell},""),"")'
            sheet.formula(row, column + 1, formula, text, NOTE | left_aligned)
    last = FIRST_ROW + len(listed) - 1
    drop_down(sheet, (FIRST_ROW, 0, last, 0), f"INDEX({DATA},1,0)", is_closed=False)
    drop_down(sheet, (FIRST_ROW, 1, last, 1), ROLES, is_closed=True)
    roles, first = (FIRST_ROW, 0, last, 1), f"$B{FIRST_ROW + 1}"
    when(sheet, roles, f'{first}="{OUTCOME}"', {"bold": True})
    when(sheet, roles, f'{first}="{LEFT_OUT}"', {"font_color": "#888888"})
    spare = FIRST_ROW + len(setup.roles)  # only the next free row is shown as one
    when(sheet, (spare, 0, last, 1), f'$A{spare}&$A{spare + 1}<>""', TYPED)
    if notes := "; ".join(str(note) for note in setup.notes if note.kind in _LOST_NOTES):
        sheet.put(0, 2, shorten(f"When the table was first read: {notes}.", 2000), NOTE)
