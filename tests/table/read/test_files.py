"""Files as people save them."""

import openpyxl
import pytest

import xl_logreg as lr
from tests.support.cells import BASE, X, Y, close
from xl_logreg.books.job import job_from_table
from xl_logreg.table.read.files import read_file

ROWS = [
    ("Größe", "Ill"),
    *((f"{x + 0.5}", "Yes" if y else "No") for x, y in zip(X, Y, strict=True)),
]
CLEAN = "".join(f"{x},{y}\n" for x, y in ROWS)
EXPECTED = {"(Intercept)": BASE[0] - BASE[1] / 2, "Größe": BASE[1]}


def fit(path, outcome=None, **keywords):
    return job_from_table(read_file(path, **keywords).cells, outcome, {}).fit().model


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (path := tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(saved, encoding):
    assert dict(fit(saved(CLEAN, encoding)).coefficients) == pytest.approx(EXPECTED)


def test_a_named_encoding(saved):
    assert (
        fit(saved(CLEAN.replace("Größe", "Рост"), "cp1251"), encoding="cp1251").terms[1] == "Рост"
    )


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n") + ",,\r\n,,\r\n",
        "Heights, by year\n\n" + CLEAN.replace(",", ";"),
        "Heights, by year\n\n" + CLEAN,
        CLEAN.replace("No\n", "No\0\n", 1),
        CLEAN.replace("1.5", "\uff11.5")
        .replace("Yes", "\u2212Yes\u2212")
        .replace("No", "No \u2212"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "".join(f'"{x.replace(".", ",")}","{y}"\n' for x, y in ROWS),
    ],
)
def test_dialects(saved, text):
    assert dict(fit(saved(text)).coefficients) == pytest.approx(EXPECTED)


def test_the_outcome_by_name_or_position(saved):
    path = saved("".join(f"{y},{x}\n" for x, y in ROWS))
    for outcome in ("ill", "1"):
        assert dict(fit(path, outcome).coefficients) == pytest.approx(EXPECTED)


def test_a_mark_that_the_file_leaves_open(saved):
    path = saved("x;y\n" + "".join(f"{x:g}.500;{y:g}\n" for x, y in zip(X, Y, strict=True)))
    with pytest.raises(lr.LogRegError, match=r"may be 1\.5 or 1500\. Add decimal"):
        fit(path)
    assert fit(path, decimal=",").matrix[0, 1] * 1000 == close(BASE[1])


def test_na_as_r_writes_it(saved):
    rows = zip([*X, "NA", 3], [*"abbaabab", "a", "NA"], [*Y, 1, 1], strict=True)
    model = fit(saved("x,site,y\n" + "".join(f"{x},{s},{y}\n" for x, s, y in rows)))
    assert model.notes[0].startswith("8 of 10 rows used")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "is empty"),
        ("x,y\n", "rows of data"),
        ("x\n1\n2\n", "at least two columns"),
        (CLEAN + "1,000,Yes\n", "row 10: 3 values where the table has 2"),
        (CLEAN.replace("3.5,", '3.5,"'), "row 4: a quotation mark is not closed"),
        (CLEAN + "Total,Yes\n", '"Total" is not a number'),
        ("PK\x03\x04 broken", "not a whole workbook"),
        ("1,0\n" * 1_048_577, "1,048,576 rows"),
    ],
    ids=range(8),
)
def test_refusals(saved, text, expected):
    with pytest.raises(lr.LogRegError, match=expected):
        fit(saved(text))


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "table.xlsx"
    book.active.append(["Some notes"])
    for title in ("Data", "Broken"):
        sheet = book.create_sheet(title)
        for row in [
            [],
            [None, "Title"],
            [None, *ROWS[0]],
            *([None, float(x), y] for x, y in ROWS[1:]),
        ]:
            sheet.append(row)
    sheet["B6"] = "#DIV/0!"
    book.save(path)
    assert read_file(path).sheet == "Data"
    assert dict(fit(path).coefficients) == pytest.approx(EXPECTED)
    with pytest.raises(lr.LogRegError, match="Größe, row 6: the cell holds #DIV/0!"):
        fit(path, sheet="broken")
    with pytest.raises(lr.LogRegError, match="Use one of Sheet, Data, Broken"):
        fit(path, sheet="other")


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (b"\xd0\xcf\x11\xe0", {}, "or is encrypted"),
        (b"\xff,1", {"encoding": "utf-8"}, "not readable text"),
        (b'a,b\n1,"' + b"1,2\n" * 50_000, {}, "quotation mark"),
        (b"1," * 17_000, {}, "16,384 columns"),
    ],
    ids=range(4),
)
def test_unreadable_files(tmp_path, content, options, expected):
    (path := tmp_path / "table.csv").write_bytes(content)
    with pytest.raises(lr.LogRegError, match=expected):
        read_file(path, **options)
