"""The real Windows beneath our interpreted VBA: its shell, xlwings' DLL, and the COM server."""

import ctypes
import os
import re
import time

import numpy as np
import pythoncom
from pyopenvba.interpreter._values import VBAArray, VBAErrorValue
from win32com.client import Dispatch

from tests.support.excel.ranges import CALLER, WORKBOOK
from tests.support.excel.variants import Flat, Typed, Variant, clear, error_cell, load_rows, store
from tests.support.excel.vba import from_vba, to_vba
from xl_logreg.excel import vba

_TYPED = {"Double": np.float64, "Long": np.int32}


class _Parameters(ctypes.Structure):
    _fields_ = (
        ("values", ctypes.c_void_p),
        ("names", ctypes.c_void_p),
        ("counts", ctypes.c_uint * 2),
    )


class _Failure(ctypes.Structure):
    _fields_ = (
        ("_", ctypes.c_void_p * 2),
        ("description", ctypes.c_wchar_p),
        ("__", ctypes.c_void_p * 5),
    )


class Machine:
    """Each is another Excel, with its own process number."""

    pid = os.getpid() * 100

    def __init__(self):
        Machine.pid = self.pid = Machine.pid + 1
        self._dll, self._started, self.reply = None, set(), None

    def create(self, name):
        return Dispatch(name)

    def load(self, path):
        try:
            self._dll = ctypes.WinDLL(path)
        except OSError:
            return 0
        return 1

    def activate(self, command, mode):
        result = Variant()
        # VBA hands a declared String over in the system's code page.
        status = self._dll.XLPyDLLActivateAuto(
            ctypes.byref(result), command.encode("mbcs", "replace"), int(mode)
        )
        self._started.add(command)
        self.reply = result.text if status else Server(result.pointer) if mode == 1 else None
        return status

    def close(self):
        """As when Excel ends."""
        for command in list(self._started):
            self.activate(command, -1)


def _exact(value):
    """A value of the VBA interpreter's, in the terms of `store`."""
    if isinstance(value, VBAErrorValue):
        return error_cell(value.number)
    if not isinstance(value, VBAArray):
        return from_vba(value)
    if value.element_type in _TYPED:
        return Typed(np.array(value.items, _TYPED[value.element_type]))
    cells = list(map(_exact, value.items))
    if len(value.bounds) == 1:
        return Flat(cells)
    height = value.bounds[0][1] - value.bounds[0][0] + 1
    return [cells[row::height] for row in range(height)]


def _passed_by_reference():
    """VBA passes a bare variable to a late-bound method by reference, and all else by value."""
    arguments = re.search(r"\.CallUDF\((.*)\)", vba.class_modules()["LogRegPython"])[1]
    return [argument.isidentifier() for argument in arguments.split(", ")]


class Server:
    def __init__(self, address):
        self._address, self.by_reference = address, _passed_by_reference()
        self._dispatch = pythoncom.ObjectFromAddress(address, pythoncom.IID_IDispatch)
        self.elapsed = 0.0  # of the last call, without packing and unpacking

    def CallUDF(self, script, name, values):
        return to_vba(self.call(name, *_exact(values), script=script))

    def invoke(self, method, *arguments):
        number = self._dispatch.GetIDsOfNames(method)
        return self._dispatch.Invoke(number, 0, pythoncom.DISPATCH_METHOD, True, *arguments)

    def call(self, name, *values, script="xl_logreg.udfs"):
        """With values that are packed already. The result is always rows."""
        owned, passed, result, failure = (Variant * 3)(), (Variant * 3)(), Variant(), _Failure()
        for index, value in enumerate((script, name, Flat(values))):
            store(owned[index], value)
            passed[2 - index] = owned[index]  # COM lists them backwards
            if self.by_reference[index]:
                passed[2 - index].kind = pythoncom.VT_BYREF | pythoncom.VT_VARIANT
                passed[2 - index].pointer = ctypes.addressof(owned[index])
        methods = ctypes.cast(self._address, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
        invoke = ctypes.WINFUNCTYPE(ctypes.c_long, *[ctypes.c_void_p] * 9)(methods[6])
        parameters = _Parameters(ctypes.addressof(passed), None, (3, 0))
        outputs = map(ctypes.byref, (parameters, result, failure))
        try:
            start, number = time.perf_counter(), self._dispatch.GetIDsOfNames("CallUDF")
            if status := invoke(self._address, number, bytes(16), 0, 3, *outputs, None):
                raise OSError(failure.description or f"COM error {status}")
            self.elapsed = time.perf_counter() - start
            return load_rows(result)
        finally:
            clear(*owned, result)

    def call_stock(self, name, *values):
        """As xlwings' own wrapper does: Ranges, the workbook and the calling cell."""
        result = self.invoke("CallUDF", "xl_logreg.udfs", name, values, WORKBOOK, CALLER)
        if not isinstance(result, tuple):
            return [[result]]
        return list(map(list, result)) if isinstance(result[0], tuple) else [list(result)]


def in_bulk(rows):
    """What InBulk makes of a range. The interpreter would take minutes over a million cells."""
    cells = [cell for column in zip(*rows, strict=True) for cell in column]
    places = [place for place, cell in enumerate(cells) if type(cell) is not float]
    numbers = np.array([cell if type(cell) is float else 0.0 for cell in cells])
    others = Flat([None, *(cells[place] for place in places)])
    return Flat(
        ["bulk", len(rows), Typed(numbers), Typed(np.array([0, *places], np.int32)), others]
    )
