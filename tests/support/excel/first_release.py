"""How workbooks built by version 0.1.0 start Python and call it, through xlwings' own VBA."""

import os
import sys
from pathlib import Path

import xlwings


def server(machine, packages=sys.executable):
    """`packages` is the folder that the workbook puts first on sys.path."""
    escaped = str(packages).replace("\\", "\\\\")
    paths = rf"False;C:\\Data\\logreg.xlsm;C:\\Data\\logreg.xlsm;;;;{escaped}"
    code = (
        f"import sys, os;{machine.pid};import xlwings.utils;"
        rf"xlwings.utils.prepare_sys_path(\"{paths}\");import xlwings; xlwings.serve('$(CLSID)')"
    )
    assert xlwings.__version__ == "0.37.8", "their VBA names this DLL"
    assert machine.load(str(Path(sys.prefix, "xlwings64-0.37.8.dll")))
    command = f'{os.environ["COMSPEC"]}  /K ""{sys.executable}" -B -P -c "{code}""'
    assert machine.activate(command, 1) == 0, machine.reply
    machine.reply.by_reference = [False, True, True]
    return machine.reply
