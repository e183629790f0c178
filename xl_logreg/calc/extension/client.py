"""Keeps one worker in the user's Python, and replaces it if it dies or hangs."""

import os
import pickle
import queue
import subprocess
import threading
import time
from typing import Any

LONGEST_CALL = 1800
_CALC_ONLY = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")


class WorkerError(ValueError):
    pass


class Worker:
    def __init__(self, command: list[str], silence: float = 30) -> None:
        self._command, self._silence = command, silence
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, *request: object) -> Any:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = self._start()
            replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
            # In a thread, since even writing blocks once a hung worker's pipe is full.
            threading.Thread(
                target=_exchange, args=(self._process, request, replies), daemon=True
            ).start()
            kind, value, deadline = "busy", None, time.monotonic() + LONGEST_CALL
            while kind == "busy":
                try:
                    kind, value = replies.get(
                        timeout=min(self._silence, max(deadline - time.monotonic(), 0))
                    )
                except queue.Empty:
                    kind = "stopped answering"
            if kind not in ("done", "failed"):
                self._process.kill()
                self._process.wait()
                value = f"Python {kind}. Recalculate with Ctrl+Shift+F9, or run xl-logreg doctor."
            if kind != "done":
                raise WorkerError(value)
            return value

    def _start(self) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={name: value for name, value in os.environ.items() if name not in _CALC_ONLY},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError:
            raise WorkerError(
                "The Python that xl_logreg was installed with is gone. Run: xl-logreg install calc"
            ) from None


def _exchange(process: Any, request: object, replies: "queue.SimpleQueue[tuple[str, Any]]") -> None:
    try:
        process.stdin.write(pickle.dumps(request, 4))
        process.stdin.flush()
        while (reply := pickle.load(process.stdout))[0] == "busy":
            replies.put(reply)
        replies.put(reply)
    except (OSError, EOFError, pickle.UnpicklingError):
        replies.put(("ended unexpectedly", None))
