"""The install, uninstall and doctor commands."""

import argparse
import sys
from types import ModuleType

from xl_logreg.calc import install as calc
from xl_logreg.errors import LogRegError, explain
from xl_logreg.excel import install as excel

HOSTS = {"excel": excel, "calc": calc}


def run(arguments: argparse.Namespace) -> int:
    return (_doctor if arguments.command == "doctor" else _install)(arguments)


def _hosts(arguments: argparse.Namespace) -> list[ModuleType]:
    if arguments.host:
        return [HOSTS[arguments.host]]
    if found := [host for host in HOSTS.values() if host.is_present()]:
        return found
    raise LogRegError(
        "Neither Excel nor LibreOffice was found. Install one and start it once, "
        f"or name it: xl-logreg {arguments.command} excel"
    )


def _install(arguments: argparse.Namespace) -> int:
    failures = 0
    for host in _hosts(arguments):
        try:
            print(host.install() if arguments.command == "install" else host.uninstall())
        except (LogRegError, OSError) as error:  # the other host may still work
            print(f"xl-logreg: {explain(error)}", file=sys.stderr)
            failures += 1
    return min(failures, 1)


def _doctor(arguments: argparse.Namespace) -> int:
    failures = 0
    for host in _hosts(arguments):
        print(host.NAME)
        for claim, holds, fix in host.checks():
            print(f"  ok      {claim}" if holds else f"  FAILED  {claim}\n          {fix}")
            failures += not holds
    return min(failures, 1)
