"""The built files, read back."""

import re
import sys
import zipfile
from importlib.metadata import version

import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm
from pyopenvba import ExcelFile
from pyopenvba.cfb import CFB
from pyvbaanalysis import analyze_workbook

from tests.support.cells import close
from xl_logreg.excel import package
from xl_logreg.resources import SAMPLES
from xl_logreg.sheet.catalogue import FUNCTIONS


def part(path, name):
    with zipfile.ZipFile(path) as archive:
        return archive.read(name)


def named(sheet, name):
    return [
        [cell.value for cell in row] for row in sheet[sheet.defined_names[name].value.split("!")[1]]
    ]


@pytest.fixture(scope="module")
def addin(tmp_path_factory):
    (path := tmp_path_factory.mktemp("addin") / "xl_logreg.xlam").write_bytes(package.addin())
    return path


def test_formulas_and_cached_values(sample_workbook):
    book = openpyxl.load_workbook(sample_workbook)
    assert [sheet.title for sheet in book if sheet.sheet_state == "visible"] == [
        "Straight",
        "Curved",
        "Help",
    ]
    formulas = {getattr(cell.value, "text", None) for row in book["Straight"].rows for cell in row}
    assert formulas - {None} == {
        "=LOGREG_FIT(Predictors,Outcome,Settings)",
        "=LOGREG_COST(Model,Predictors,Outcome,Settings)",
        "=LOGREG_ACCURACY(Model,Predictors,Outcome,Settings)",
        *(
            f"=LOGREG_{f}(Model,{x},Settings)"
            for f in ("PROB", "PREDICT")
            for x in ("Predictors", "NewCase")
        ),
    }
    data = pd.read_csv(SAMPLES / "admissions.csv")
    peer = sm.Logit(data["Admitted"] == "Yes", sm.add_constant(data.iloc[:, :2])).fit(disp=0)
    sheet = openpyxl.load_workbook(sample_workbook, data_only=True)["Straight"]
    assert [row[1] for row in named(sheet, "Model")[1:4]] == close(peer.params)
    assert [sheet["B5"].value, sheet["B6"].value] == close(
        [-peer.llf / 100, peer.pred_table().trace() / 100]
    )
    assert [cell.value for (cell,) in sheet["J2:J101"]] == close(peer.predict())
    assert {
        name for row in book["Help"].values for name in FUNCTIONS if name in str(row[0])
    } == set(FUNCTIONS)


@pytest.mark.parametrize("kind", ["sample_workbook", "addin"])
def test_the_vba_is_sound(kind, request):
    path = request.getfixturevalue(kind)
    findings = analyze_workbook(path)
    assert {"LogRegBridge", "LogRegButtons", "LogRegFunctions", "LogRegPython"} <= set(findings)
    assert not [
        (m, f.message) for m, own in findings.items() for f in own if f.severity.value == "error"
    ]
    with zipfile.ZipFile(path) as archive:
        xml = "".join(
            archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml")
        )
    project = CFB.from_bytes(part(path, "xl/vbaProject.bin")).get_stream("PROJECT").decode()
    assert set(re.findall(r'codeName="(\w+)"', xml)) == set(re.findall(r"Document=(\w+)", project))
    with ExcelFile(path) as file:
        assert file.validate() == []
        assert all(
            source.isascii() for name, source in file.vba_modules().items() if "LogReg" in name
        )
        functions = file.get_module("LogRegFunctions")
        assert max(map(len, functions.splitlines())) < 1023
        assert functions.count("MacroOptions") == len(FUNCTIONS)
        assert "LogRegDescribeFunctions" in file.get_module("ThisWorkbook")


def test_each_sheet_has_a_bound_button_and_a_named_picture(sample_workbook):
    with ExcelFile(sample_workbook) as file:
        buttons = file.get_module("LogRegButtons")
    for number in (1, 2):
        macro = re.search(
            r"<x:FmlaMacro>\[0\]!(\w+)<",
            part(sample_workbook, f"xl/drawings/vmlDrawing{number}.vml").decode(),
        )[1]
        assert f"Public Sub {macro}()" in buttons
        assert b'name="LogRegBoundary"' in part(sample_workbook, f"xl/drawings/drawing{number}.xml")


def test_the_addin_has_its_type_and_ribbon(addin):
    assert b"addin.macroEnabled.main" in part(addin, "[Content_Types].xml")
    assert package.RIBBON_PART.encode() in part(addin, "_rels/.rels")
    assert b"LogRegRibbonChart" in part(addin, package.RIBBON_PART)


@pytest.mark.parametrize("kind", ["sample_workbook", "addin"])
def test_a_file_holds_no_path_and_no_version(kind, request):
    path = request.getfixturevalue(kind)
    with zipfile.ZipFile(path) as archive, ExcelFile(path) as file:
        parts = [archive.read(name).decode("latin-1") for name in archive.namelist()]
        text = "".join([*parts, *file.vba_modules().values()])
    assert sys.prefix not in text and version("xlwings") not in text
