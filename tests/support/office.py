"""A LibreOffice of the tests' own: its profile and extensions live in a temporary folder."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from pathlib import Path

UNO_PYTHON = os.environ.get("XL_LOGREG_UNO_PYTHON", "/usr/bin/python3")
WATCHDOG_SECONDS = 120
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "workbook_v1.xlsx"


def office_is_installed():
    if sys.platform != "linux" or not (shutil.which("soffice") and shutil.which(UNO_PYTHON)):
        return False
    return not subprocess.run([UNO_PYTHON, "-c", "import uno"], capture_output=True).returncode


def private_environment(folder):
    return os.environ | {
        "HOME": str(folder),
        "UserInstallation": (folder / "profile").as_uri(),
        "UNO_SHARED_PACKAGES": (folder / "shared").as_uri(),
    }


def command(environment, *arguments):
    line = [sys.executable, "-m", "xl_logreg", *arguments]
    return subprocess.run(line, env=environment, capture_output=True, text=True, timeout=300)


class Office:
    """Has the methods of office_driver.Driver."""

    def __init__(self, environment, headless=True):
        pipe = uuid.uuid4().hex
        flags = ["--norestore", "--nologo", "--nodefault", f"--accept=pipe,name={pipe};urp;"]
        self.process = subprocess.Popen(
            [shutil.which("soffice"), *flags, *["--headless"] * headless],
            env=environment | {"PATH": os.defpath},
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        script = Path(__file__).with_name("office_driver.py")
        self._driver = subprocess.Popen(
            [UNO_PYTHON, script, pipe], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __getattr__(self, name):
        def call(*arguments):
            watchdog = threading.Timer(WATCHDOG_SECONDS, self.kill)  # Calc can hang
            watchdog.start()
            try:
                self._driver.stdin.write(pickle.dumps((name, arguments), 4))
                self._driver.stdin.flush()
                succeeded, value = pickle.load(self._driver.stdout)
            finally:
                watchdog.cancel()
            assert succeeded, value
            return value

        return call

    def workers(self):
        found = subprocess.run(
            ["pgrep", "-s", str(self.process.pid), "-f", "xl_logreg.calc.worker"],
            capture_output=True,
        )
        return [int(pid) for pid in found.stdout.split()]

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self._driver.kill()
        self._driver.wait()
        self.process.wait()
