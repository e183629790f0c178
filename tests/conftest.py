import json
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from tests.support.cells import require
from tests.support.office import Office, office_is_installed, private_environment
from xl_logreg.resources import SAMPLES

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("XL_LOGREG_EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_profile(tmp_path_factory):
    """On Windows and a Mac, building a workbook may write Excel's setting in the user's profile."""
    with pytest.MonkeyPatch.context() as patch:
        if variable := {"win32": "USERPROFILE", "darwin": "HOME"}.get(sys.platform):
            patch.setenv(variable, str(tmp_path_factory.mktemp("profile")))
        yield


@pytest.fixture(scope="session")
def reference():
    """Other people's data, which is not part of the project."""
    folder = os.environ.get("XL_LOGREG_REFERENCE")
    if not folder:
        pytest.skip("XL_LOGREG_REFERENCE is not set")
    return Path(folder)


@pytest.fixture
def penguins():
    return pd.read_csv(SAMPLES / "penguins.csv").dropna().reset_index(drop=True)


@pytest.fixture(scope="session")
def r():
    return json.loads((Path(__file__).parent / "fixtures" / "penguins.json").read_text())


@pytest.fixture(scope="session")
def sample_workbook(tmp_path_factory):
    from xl_logreg.cli import main

    path = tmp_path_factory.mktemp("sample") / "logreg.xlsm"
    assert main(["workbook", "-o", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def plain_calc(tmp_path_factory):
    """Without our extension."""
    require(office_is_installed(), "LibreOffice Calc and its Python bridge")
    yield (office := Office(private_environment(tmp_path_factory.mktemp("plain"))))
    office.kill()


@pytest.fixture
def quiet_numpy():
    """As in every entry point, for tests that call what lies behind one."""
    with np.errstate(all="ignore"):
        yield
