import pytest

from tests.support.cells import require
from tests.support.office import Office, command, office_is_installed, private_environment


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    require(office_is_installed(), "LibreOffice Calc and its Python bridge")
    environment = private_environment(tmp_path_factory.mktemp("office"))
    installed = command(environment, "install", "calc")
    if "Before 25.2" in installed.stderr:
        require(False, "LibreOffice 25.2")
    assert installed.returncode == 0, installed.stderr
    return environment


@pytest.fixture(scope="session")
def running(environment):
    yield (office := Office(environment))
    office.kill()


@pytest.fixture
def office(running):
    yield running
    running.close_all()
