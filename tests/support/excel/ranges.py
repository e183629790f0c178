"""COM objects that pass for Excel's Ranges, which xlwings' own wrappers hand to Python."""

import tempfile
from pathlib import Path

import pythoncom
import pywintypes
from win32com.server.exception import COMException
from win32com.server.policy import BasicWrapPolicy
from win32com.server.util import NewEnum

_EXCEL_TYPES = {
    "Range": 0x46,
    "Application": 0xD5,
    "Sheets": 0xD7,
    "Worksheet": 0xD8,
    "Workbook": 0xDA,
}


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
        Worksheet=_object("Worksheet", Name="Sheet1", Parent=WORKBOOK),
    )


WORKBOOK = _object(
    "Workbook",
    Name="Book1.xlsm",
    Worksheets=_object("Sheets", Count=0),
    Application=_object("Application", Hwnd=0),
)
CALLER = as_range([[0.0]])
