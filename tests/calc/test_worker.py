"""The pipe between Calc and Python, without Calc."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.cells import X, Y, grid
from xl_logreg.calc import install, worker
from xl_logreg.calc.extension.client import Worker, WorkerError
from xl_logreg.cli import main

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
COMMAND = [sys.executable, "-m", worker.__name__]


def test_a_hung_worker_gives_a_message_and_the_next_call_works():
    client = Worker(COMMAND)
    assert client.ask("LOGREG_SIGMOID", 0.0) == [[0.5]]
    os.kill(client._process.pid, signal.SIGSTOP)
    client._silence = 0.5
    with pytest.raises(WorkerError, match="stopped answering"):
        client.ask("LOGREG_SIGMOID", grid(X * 10_000))  # more than the pipe holds
    client._silence = 30
    assert client.ask("LOGREG_SIGMOID", 0.0) == [[0.5]]
    with pytest.raises(WorkerError, match="x has 8 rows and y has 7"):
        client.ask("chart", (grid(X), grid(Y[1:]), []), "")


def test_slow_work_is_not_taken_for_a_hang():
    slow = "import sys, time, xl_logreg.calc.worker as w; w.answer = time.sleep; "
    slow += "w.serve(sys.stdin.buffer, sys.stdout.buffer)"
    client = Worker([sys.executable, "-c", slow])
    client.ask(0)
    client._silence = 2.5
    assert client.ask(3.5) is None


@pytest.mark.parametrize(
    ("command", "expected"),
    [([sys.executable, "-c", "input()"], "ended unexpectedly"), (["no-such-python"], "is gone")],
)
def test_a_worker_that_dies_or_is_missing(command, expected):
    with pytest.raises(WorkerError, match=expected):
        Worker(command).ask("\n")


def test_an_old_libreoffice_is_refused_with_the_reason(monkeypatch, capsys):
    monkeypatch.setattr(
        install, "_run", lambda *_: subprocess.CompletedProcess([], 0, "LibreOffice 7.4.7.2")
    )
    assert main(["install", "calc"]) == 1
    assert "7.4. Before 25.2, it saves these formulas under names" in capsys.readouterr().err
