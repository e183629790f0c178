"""The hidden sheet: plain formulas that turn roles and cells into the arguments of ours."""

from itertools import islice
from typing import Any

from xl_logreg.books.live.option_cells import EVENT_CHOICES
from xl_logreg.books.live.results import NO_PREDICTOR, failure
from xl_logreg.books.live.setup import (
    IN_A_CASE,
    LEFT_OUT,
    LISTED,
    SEPARATOR,
    SPARE_COLUMNS,
)
from xl_logreg.books.live.setup import OUTCOME as OUTCOME_ROLE
from xl_logreg.books.live.sheets import (
    ACCURACY,
    CASE,
    COST,
    DATA,
    OUTCOME,
    STALE,
    TROUBLE,
    Live,
    at,
)
from xl_logreg.books.live.variables import FIRST_ROW
from xl_logreg.sheet.selection import (
    BLOCK,
    DRAWN,
    FIT,
    LAYOUT,
    MODEL,
    SETTINGS,
    STATE,
    TABLE,
    Extents,
)
from xl_logreg.table.dataset.roles import VALUE_ROLES

NOT_RUNNING = (
    "The formulas cannot calculate. In Excel, enable macros; in Calc, run xl-logreg install calc. "
    "Also check the Data for error cells."
)
_ROW_BITS = 20  # a sheet has 2^20 rows
_HEADERS = f"INDEX({TABLE},1,0)"
_SEEN_IN_THE_CHART = ("threshold", "miss_cost", "axes")


def _variables(live: Live, purpose: str) -> str:
    return live.work_cells(purpose, FIRST_ROW, len(live.setup.roles) + SPARE_COLUMNS)


def _of_role(live: Live, role: str, purpose: str) -> str:
    return f'INDEX({_variables(live, purpose)},MATCH("{role}",{_variables(live, "role")},0))'


def _is_one_of(cell: str, roles: tuple[str, ...]) -> str:
    return "OR(" + ",".join(f'{cell}="{role}"' for role in roles) + ")"


def _last_row(live: Live) -> str:
    """By halving, which is exact whatever gaps the data have, and quick for any size."""
    last, found = len(live.setup.x) - 1, "0"
    for row, bit in enumerate(reversed(range(_ROW_BITS))):
        below = f"INDEX({TABLE},{found}+{2**bit}+1,1):INDEX({TABLE},ROWS({TABLE}),COLUMNS({TABLE}))"
        live.work("halving", row, f"={found}+IF(COUNTA({below})>0,{2**bit},0)", last >> bit << bit)
        found = live.work_cells("halving", row)
    return f"{found}+1"


def _problem(live: Live) -> str:
    roles, places, names = (_variables(live, purpose) for purpose in ("role", "place", "name"))
    count = f'COUNTIF({roles},"{{}}")'.format
    absent = f'"The sheet Data has no column "&INDEX({names},MATCH(-1,{places},0))'
    checks = [
        (
            f"{count(OUTCOME_ROLE)}<>1",
            '"On the sheet Variables, give exactly one column the role outcome."',
        ),
        ("+".join(map(count, LISTED["columns"])) + "=0", f'"{NO_PREDICTOR}"'),
        (
            f"MIN({places})<0",
            f'{absent}&". On the sheet Variables, correct its name or make it {LEFT_OUT}."',
        ),
        *(
            (f"{count(role)}>1", f'"On the sheet Variables, only one column can be {role}."')
            for role in VALUE_ROLES
        ),
    ]
    return "".join(f"IF({test},{text}," for test, text in checks) + '""' + ")" * len(checks)


def put_layout(live: Live) -> None:
    results, setup, block = live.results, live.setup, live.results.block
    cell = Extents._make(
        live.work_cells("layout", row) for row in range(len(Extents._fields))
    )._asdict()
    header = f"INDEX({BLOCK},{cell['model_top']},0)"
    # The last header, such as "Note (3 terms)", is there to say where the block ends.
    last = f"INDEX({header},{cell['model_columns']})"
    places = f"COLUMN({TABLE})-MIN(COLUMN({TABLE}))+1"
    layout: dict[str, tuple[str, Any]] = {
        "last_row": (f"={_last_row(live)}", len(setup.x)),
        "last_column": (f'{{=MAX(1,({_HEADERS}<>"")*({places}))}}', len(setup.roles)),
        "outcome": (
            f'=IF({cell["problem"]}="",{_of_role(live, OUTCOME_ROLE, "place")},0)',
            0 if results.problem else setup.place(setup.outcome) + 1,
        ),
        "model_top": (f"=MIN(ROW({FIT}))", 5),
        "model_rows": (f'=IFERROR(VALUE(MID({last},7,FIND(" ",{last},7)-7))+1,1)', len(block)),
        "model_columns": (f'{{=IFERROR(MATCH("Note (",LEFT({header},6),0),2)}}', len(block[0])),
        "problem": (f"={_problem(live)}", results.problem),
    }
    for row, name in enumerate(Extents._fields):
        live.work("layout", row, *layout[name])
    live.define(LAYOUT, live.work_cells("layout", 0, len(layout)))
    live.define(DATA, f"INDEX({TABLE},1,1):INDEX({TABLE},{cell['last_row']},{cell['last_column']})")
    outcome = f"IF({cell['outcome']}>0,{cell['outcome']},NA())"
    live.define(OUTCOME, f"INDEX({TABLE},1,{outcome}):INDEX({TABLE},{cell['last_row']},{outcome})")
    bottom = f"{cell['model_top']}+{cell['model_rows']}-1"
    corner = f"INDEX({BLOCK},{cell['model_top']},1)"
    live.define(MODEL, f"{corner}:INDEX({BLOCK},{bottom},{cell['model_columns']})")

    # Each failed formula has its message in the next cell.
    trouble = '""'
    for figure, message in (
        (ACCURACY, "Fit!$C$6"),
        (COST, "Fit!$C$5"),
        (FIT, f"INDEX({BLOCK},{cell['model_top']},2)"),
    ):
        trouble = f'IF(ISERROR({figure}),IF(ISTEXT({message}),{message},"{NOT_RUNNING}"),{trouble})'
    problem = cell["problem"]
    live.work("trouble", 0, f'=IF({problem}="",{trouble},{problem})', results.trouble)
    live.define(TROUBLE, live.work_cells("trouble"))


def put_variables(live: Live) -> None:
    """A row for each in the table of variables, which is read by position so that it can be cut."""
    setup, work, source = live.setup, live.sheets["Work"], live.sheets["Variables"]
    listed = [*setup.roles.items(), *[("", "")] * SPARE_COLUMNS]
    joined, in_case = dict.fromkeys(LISTED, ""), 0
    # From the header down, as the status line above it depends on these cells.
    table = at(source, FIRST_ROW - 1, 0, 2 * len(listed), 2)
    for place, (name, role) in enumerate(listed):
        row = FIRST_ROW + place
        own_name, own_role = live.work_cells("name", row), live.work_cells("role", row)
        live.work("name", row, f'=INDEX({table},{place + 2},1)&""', name)
        chosen = f'INDEX({table},{place + 2},2)&""'
        live.work("role", row, f'=IF({own_name}="","",{chosen})', role)
        found = f'IFERROR(MATCH(TRUE,{_HEADERS}&""={own_name},0),-1)'
        formula = f"{{=IF({_is_one_of(own_role, ('', LEFT_OUT))},0,{found})}}"
        live.work("place", row, formula, 0 if role in ("", LEFT_OUT) else place + 1)
        for option, roles in LISTED.items():
            joined[option] += f"{SEPARATOR}{name}" * (role in roles)
            added = f'IF({_is_one_of(own_role, roles)},"{SEPARATOR}"&{own_name},"")'
            live.work(option, row, f"={live.work_cells(option, row - 1)}&{added}", joined[option])

        is_needed, in_case = _is_one_of(own_role, IN_A_CASE), in_case + (role in IN_A_CASE)
        live.work("case name", row, f'=IF({is_needed},{own_name},"")', name * (role in IN_A_CASE))
        value = live.results.case.get(name)
        live.work("case value", row, f"={live.case_cells[place]}", "" if value is None else value)
        live.work(
            "case count", row, f"={live.work_cells('case count', row - 1)}+{is_needed}", in_case
        )

    left, pairs = live.work_column("case", 2), live.results.case_cells
    for row in range(len(listed)):
        found = f"MATCH({row + 1},{_variables(live, 'case count')},0)"
        for column, purpose in enumerate(("name", "case value")):
            value = pairs[row][column] if row < len(pairs) else ""
            formula = f'=IF(ISNA({found}),"",INDEX({_variables(live, purpose)},{found}))'
            work.formula(row, left + column, formula, value, {})
    count = f"MAX(1,{_variables(live, 'case count')})"
    room = at(work, 0, left, len(listed), 2)
    live.define(CASE, f"INDEX({room},1,1):INDEX({room},{count},2)")


def put_settings(live: Live) -> None:
    work, left = live.sheets["Work"], live.work_column("settings", 2)
    last = FIRST_ROW + len(live.setup.roles) + SPARE_COLUMNS - 1
    formulas = dict(live.option_cells)
    for option in LISTED:
        formulas[option] = f"MID({live.work_cells(option, last)},{len(SEPARATOR) + 1},32767)"
    for role in VALUE_ROLES:
        otherwise = formulas.get(role, '""')
        formulas[role] = f"IFERROR({_of_role(live, role, 'name')},{otherwise})"
    for row, (name, value) in enumerate(live.setup.settings.items()):
        work.put(row, left, name)
        if name in formulas:
            work.formula(row, left + 1, f"={formulas[name]}", value, {})
        else:
            work.put(row, left + 1, value)
    live.define(SETTINGS, at(work, 0, left, len(live.setup.settings), 2))


def put_labels(live: Live) -> None:
    """The outcome's first few labels, for the event's drop-down. They need no model."""
    distinct = dict.fromkeys(cell for (cell,) in live.setup.y[1:] if cell is not None)
    labels = [*islice(distinct, EVENT_CHOICES), *[""] * EVENT_CHOICES]
    for row in range(1, EVENT_CHOICES + 1):
        tests = [f'({OUTCOME}<>"")', f"(ROW({OUTCOME})>1)"]
        tests += [
            f'({OUTCOME}&""<>{live.work_cells("labels", above)}&"")' for above in range(1, row)
        ]
        formula = f'{{=IFERROR(INDEX({OUTCOME},MATCH(1,{"*".join(tests)},0)),"")}}'
        live.work("labels", row, formula, labels[row - 1])


def put_state(live: Live) -> None:
    """What the chart shows, beside a copy that is made whenever it is drawn."""
    results, setup, block = live.results, live.setup, live.results.block
    squares = sum(cell * cell for row in block for cell in row if isinstance(cell, float))
    watched = [
        (COST, None if failure(results.cost) else results.cost[0][0]),
        (ACCURACY, None if failure(results.accuracy) else results.accuracy[0][0]),
        (f"SUMSQ({MODEL})", squares if squares < 1e308 else None),
        (f"INDEX({MODEL},1,2)", block[0][1]),
        (f"INDEX({OUTCOME},1)", setup.outcome),
        *(
            (f'VLOOKUP("{name}",{SETTINGS},2,FALSE)', setup.settings[name])
            for name in _SEEN_IN_THE_CHART
            if name in setup.settings
        ),
    ]
    for row, (source, value) in enumerate(watched):
        # Text gets a prefix, so that no host takes its copy for a formula or a number.
        state = "error" if value is None else value if isinstance(value, float) else f"is {value}"
        live.work(
            "state", row, f'=IFERROR(IF(ISNUMBER({source}),{source},"is "&{source}),"error")', state
        )
        live.sheets["Work"].put(row, live.work_column("drawn"), state if live.is_drawn else "never")
        now, then = live.work_cells("state", row), live.work_cells("drawn", row)
        # Sorting the rows changes the last digits.
        differs = f"IF(COUNT({now},{then})=2,ABS({now}-{then})>ABS({now})/10^7,{now}<>{then})"
        live.work("differs", row, f"=IF({differs},1,0)", int(not live.is_drawn))
    live.define(STATE, live.work_cells("state", 0, len(watched)))
    live.define(DRAWN, live.work_cells("drawn", 0, len(watched)))
    differences = live.work_cells("differs", 0, len(watched))
    live.define(STALE, f'AND(SUM({differences})>0,{TROUBLE}="")')
