"""Plays Excel's part on Windows: starts xlwings' COM server through its DLL, and calls it."""

import ctypes
import os
import sys
import tempfile
import time
from pathlib import Path

import pythoncom
import pywintypes
import xlwings
from win32com.server.exception import COMException
from win32com.server.policy import BasicWrapPolicy
from win32com.server.util import NewEnum

from tests.support.variants import Variant, clear, load_rows, store
from tests.support.vba import server_command

_EXCEL_TYPES = {
    "Range": 0x46,
    "Application": 0xD5,
    "Sheets": 0xD7,
    "Worksheet": 0xD8,
    "Workbook": 0xDA,
}


class _Parameters(ctypes.Structure):
    _fields_ = (
        ("values", ctypes.c_void_p),
        ("names", ctypes.c_void_p),
        ("counts", ctypes.c_uint * 2),
    )


class Server:
    def __init__(self, attempt=0):
        """What VBA's XLPy does."""
        self._dll = ctypes.WinDLL(str(Path(sys.prefix, f"xlwings64-{xlwings.__version__}.dll")))
        self._command = server_command(sys.executable, os.environ["COMSPEC"], attempt).encode(
            "mbcs"
        )
        self._address = self._activate(1)
        self._dispatch = pythoncom.ObjectFromAddress(self._address, pythoncom.IID_IDispatch)
        self.elapsed = 0.0  # of the last call, without packing and unpacking

    def _activate(self, mode):
        result = Variant()
        if self._dll.XLPyDLLActivateAuto(ctypes.byref(result), self._command, mode):
            raise OSError(result.text)
        return result.pointer

    def close(self):
        """What VBA's KillPy does."""
        self._activate(-1)

    def invoke(self, method, *arguments):
        number = self._dispatch.GetIDsOfNames(method)
        return self._dispatch.Invoke(number, 0, pythoncom.DISPATCH_METHOD, True, *arguments)

    def call(self, name, *values):
        """As our wrapper does: values alone. The result is always rows."""
        arguments, result = (Variant * 3)(), Variant()
        for argument, value in zip(arguments, (values, name, "xl_logreg.udfs"), strict=True):
            store(argument, value, flat=True)
        methods = ctypes.cast(self._address, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
        invoke = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[ctypes.c_void_p] * 9)(methods[6])
        parameters, start = (
            _Parameters(ctypes.addressof(arguments), None, (3, 0)),
            time.perf_counter(),
        )
        try:
            number, failure = (
                self._dispatch.GetIDsOfNames("CallUDF"),
                ctypes.create_string_buffer(64),
            )
            invoke(
                self._address,
                number,
                bytes(16),
                0,
                3,
                ctypes.byref(parameters),
                ctypes.byref(result),
                failure,
                None,
            )
            self.elapsed = time.perf_counter() - start
            return load_rows(result)
        finally:
            clear(*arguments, result)

    def call_stock(self, name, *values):
        """As xlwings' own wrapper does: Ranges, the workbook and the calling cell."""
        result = self.invoke("CallUDF", "xl_logreg.udfs", name, values, _WORKBOOK, _CALLER)
        if not isinstance(result, tuple):
            return [[result]]
        return list(map(list, result)) if isinstance(result[0], tuple) else [list(result)]


def _type_info(name):
    library = pythoncom.CreateTypeLib2(3, str(Path(tempfile.gettempdir(), f"{name}.tlb")))
    info = library.CreateTypeInfo(name, pythoncom.TKIND_DISPATCH)
    info.SetGuid(pywintypes.IID(f"{{000208{_EXCEL_TYPES[name]:02X}-0000-0000-C000-000000000046}}"))
    return library, info.QueryInterface(pythoncom.IID_ITypeInfo)


_TYPE_INFO = {name: _type_info(name) for name in _EXCEL_TYPES}


class _Properties(BasicWrapPolicy):
    """A COM object of read-only properties. xlwings knows its kind from its type information."""

    def _wrap_(self, described):
        self.kind, self.values = described
        self._com_interfaces_, self._query_interface_ = [], lambda iid: 0

    def _GetTypeInfoCount_(self):
        return 1

    def _GetTypeInfo_(self, index, locale):
        return 0, _TYPE_INFO[self.kind][1]

    def _getdispid_(self, name, flags):
        if name not in self.values:
            raise COMException(scode=-2147352570)
        return 1 + list(self.values).index(name)

    def _invokeex_(self, number, *_):
        if number == pythoncom.DISPID_NEWENUM:
            return NewEnum([])
        if number < 1:
            raise COMException(scode=-2147352573)
        return list(self.values.values())[number - 1]


def _object(kind, **values):
    return pythoncom.WrapObject(_Properties((kind, values)), pythoncom.IID_IDispatch)


def as_range(rows):
    height, width = len(rows), len(rows[0])
    return _object(
        "Range",
        Value=rows[0][0] if height * width == 1 else [list(row) for row in rows],
        Row=1,
        Column=1,
        Rows=_object("Range", Count=height),
        Columns=_object("Range", Count=width),
        Worksheet=_object("Worksheet", Name="Sheet1", Parent=_WORKBOOK),
    )


_WORKBOOK = _object(
    "Workbook",
    Name="Book1.xlsm",
    Worksheets=_object("Sheets", Count=0),
    Application=_object("Application", Hwnd=0),
)
_CALLER = as_range([[0.0]])
