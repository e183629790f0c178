"""Exact COM VARIANTs. pywin32 would turn every error code into "argument omitted"."""

import ctypes as c
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
import pythoncom as com

_ole = c.WinDLL("oleaut32")
_ole.SysAllocString.restype = _ole.SafeArrayCreate.restype = c.c_void_p
_ARRAY = com.VT_ARRAY | com.VT_VARIANT


class Error(NamedTuple):
    code: int


class Typed(NamedTuple):
    """VBA's Double() or Long()."""

    values: np.ndarray


class Flat(list):
    """A one-dimensional array, even if it holds arrays."""


OMITTED = Error(-2147352572)


def error_cell(number):
    return Error(-2146828288 + number)


class _Value(c.Union):
    _fields_ = (
        ("number", c.c_double),
        ("integer", c.c_int),
        ("pointer", c.c_void_p),
        ("text", c.c_wchar_p),
        ("_", c.c_char * 16),
    )


class Variant(c.Structure):
    _anonymous_ = ("value",)
    _fields_ = (("kind", c.c_ushort), ("value", _Value))


@contextmanager
def _elements(variant, count):
    data = c.c_void_p()
    _ole.SafeArrayAccessData(c.c_void_p(variant.pointer), c.byref(data))
    yield (Variant * count).from_address(data.value)
    _ole.SafeArrayUnaccessData(c.c_void_p(variant.pointer))


def store(variant, value):
    """Rows become a 2-D array, a flat list a 1-D one, and None an empty cell."""
    if isinstance(value, Error):
        variant.kind, variant.integer = com.VT_ERROR, value.code
    elif isinstance(value, bool):
        variant.kind, variant.integer = com.VT_BOOL, -value
    elif isinstance(value, float):
        variant.kind, variant.number = com.VT_R8, value
    elif isinstance(value, int):
        variant.kind, variant.integer = com.VT_I4, value
    elif isinstance(value, Typed):
        kind = {"float64": com.VT_R8, "int32": com.VT_I4}[value.values.dtype.name]
        bounds = (c.c_long * 2)(len(value.values), 0)
        variant.kind, variant.pointer = com.VT_ARRAY | kind, _ole.SafeArrayCreate(kind, 1, bounds)
        with _elements(variant, 0) as elements:
            c.memmove(elements, value.values.tobytes(), value.values.nbytes)
    elif isinstance(value, str):
        variant.kind, variant.pointer = com.VT_BSTR, _ole.SysAllocString(value)
    elif value is not None:
        flat = isinstance(value, Flat) or type(value[0]) not in (list, tuple)
        shape = [len(value)] if flat else [len(value), len(value[0])]
        items = value if flat else [cell for column in zip(*value, strict=True) for cell in column]
        bounds = (c.c_long * 4)(*(number for size in shape for number in (size, not flat)))
        variant.kind, variant.pointer = (
            _ARRAY,
            _ole.SafeArrayCreate(com.VT_VARIANT, len(shape), bounds),
        )
        with _elements(variant, len(items)) as elements:
            for element, item in zip(elements, items, strict=True):
                store(element, item)


def load_rows(variant):
    if variant.kind != _ARRAY:
        return [[_load(variant)]]
    array, last, shape = c.c_void_p(variant.pointer), c.c_long(), []
    for dimension in range(_ole.SafeArrayGetDim(array)):
        _ole.SafeArrayGetUBound(array, dimension + 1, c.byref(last))
        shape.append(last.value + 1)
    height, width = [1, *shape][-2:]
    with _elements(variant, height * width) as elements:
        cells = list(map(_load, elements))
    return [cells[row::height] for row in range(height)]


def _load(variant):
    if variant.kind == com.VT_BOOL:
        return bool(variant.integer & 0xFFFF)
    return getattr(variant, {com.VT_R8: "number", com.VT_BSTR: "text"}[variant.kind])


def clear(*variants):
    for variant in variants:
        _ole.VariantClear(c.byref(variant))
