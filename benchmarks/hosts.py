"""Times calls through the hosts, with the tests' clients.

python -m benchmarks.hosts calc          needs LibreOffice
python -m benchmarks.hosts com FOLDER    needs a folder made by .ci/wine, or Windows
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.common import as_cells, awkward_table, seconds
from xl_logreg import udfs

SIZES = 10_000, 100_000


def com():
    from tests.support.com import Server, as_range

    server = Server()
    x, y = map(as_cells, awkward_table(1000, 2, 0))
    block, row = udfs.LOGREG_FIT(x, y), x[1:2]
    ours = seconds(partial(server.call, "LOGREG_PROB", block, row), 3)
    stock = seconds(partial(server.call_stock, "LOGREG_PROB", as_range(block), as_range(row)), 3)
    print(
        f"One row: {1000 * ours:.2f} ms our way, {1000 * stock:.1f} ms stock, {stock / ours:.0f}x"
    )
    for rows in SIZES:
        x, y = map(as_cells, awkward_table(rows, 10, 0))
        block = server.call("LOGREG_FIT", x, y)
        fit = server.elapsed
        server.call("LOGREG_PROB", block, x)
        print(f"{rows:,} x 10: FIT {1000 * fit:,.0f} ms, PROB {1000 * server.elapsed:,.0f} ms")
    server.close()


def calc():
    from tests.support.office import Office, command, private_environment

    def timed(*formula):
        start = time.perf_counter()
        assert not isinstance(office.enter_array(*formula)[0][0], tuple)
        return f"{1000 * (time.perf_counter() - start):,.0f} ms"

    with tempfile.TemporaryDirectory() as folder:
        command(environment := private_environment(Path(folder)), "install", "calc")
        office = Office(environment)
        try:
            for rows in SIZES:
                office.open()
                timed("Z1", "=LOGREG_SIGMOID(1)", 1, 1)  # starts the worker
                for corner, part in zip(("A1", "K1"), awkward_table(rows, 10, 0), strict=True):
                    office.write(corner, as_cells(part))
                fit = timed("M1", f"=LOGREG_FIT(A1:J{rows + 1}, K1:K{rows + 1})", 12, 3)
                prob = timed("Q1", f"=LOGREG_PROB(M1:O12, A1:J{rows + 1})", rows + 1, 1)
                print(f"{rows:,} x 10: FIT {fit}, PROB {prob}")
                office.close_all()
        finally:
            office.kill()


if __name__ == "__main__":
    if sys.argv[1] == "calc":
        calc()
    elif sys.platform == "win32":
        com()
    else:
        from tests.support.wine import windows_python

        result = windows_python(sys.argv[2], "-m", __spec__.name, "com", cwd=Path.cwd())
        print(result.stdout + result.stderr)
