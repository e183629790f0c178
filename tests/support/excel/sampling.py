"""A pytest plugin for Wine: what depends on the platform, and a sample of the rest."""

WHOLE = (
    "tests/windows/",
    "tests/excel/test_host.py",
    "tests/excel/test_install.py",
    "tests/excel/test_macros.py",
    "tests/excel/test_package.py",
    "tests/cli/",
    "tests/table/read/test_files.py",
)
ONE_IN = 10


def pytest_collection_modifyitems(items):
    items[:] = [
        item
        for place, item in enumerate(items)
        if (item.nodeid.startswith(WHOLE) or not place % ONE_IN) and "[mac" not in item.nodeid
    ]
