import openpyxl
import pytest

from xl_logreg.cli import main
from xl_logreg.resources import SAMPLES


@pytest.mark.parametrize(("command", "name"), [("workbook", "a.xlsm"), ("report", "a.xlsx")])
def test_no_cell_drops_what_is_typed_without_a_word(tmp_path, command, name):
    """Calc does that where a rule's alert is off."""
    flags = ["--columns", "Contract; Months", "--pool", "5", "-o", str(tmp_path / name)]
    assert main([command, str(SAMPLES / "churn.csv"), *flags]) == 0
    book = openpyxl.load_workbook(tmp_path / name)
    rules = [rule for sheet in book for rule in sheet.data_validations.dataValidation]
    assert all(rule.showErrorMessage for rule in rules)
    assert any(rule.errorStyle == "information" for rule in rules)
    if command == "workbook":
        cell = next(row[1] for row in book["Fit"].rows if row[0].value == "lambda")
        assert not any(cell.coordinate in r for r in book["Fit"].data_validations.dataValidation)
