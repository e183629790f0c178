import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.cells import require
from tests.support.excel.wine import windows_python

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform == "win32", reason="this is Windows already")
def test_the_whole_suite_on_windows_python(tmp_path):
    """From a copy without the source, so that it is the installed wheel that runs."""
    require(folder := os.environ.get("XL_LOGREG_WINE"), "XL_LOGREG_WINE, a folder made by .ci/wine")
    shutil.copytree(
        ROOT / "tests", tmp_path / "tests", ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    result = windows_python(
        folder,
        "-m",
        "pytest",
        "-q",
        "-rp",
        "--tb=short",
        "--ignore=tests/test_docs.py",
        cwd=tmp_path,
    )
    report = "\n".join(line for line in result.stdout.splitlines() if not line.startswith("PASSED"))
    print(report)
    assert result.returncode == 0, report + result.stderr
    assert len(re.findall(r"PASSED tests.windows.test_com", result.stdout)) > 40
