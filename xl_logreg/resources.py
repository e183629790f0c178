"""Finds the folders that lie beside the package in a checkout, and inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "workbook").is_dir() else _PACKAGE.parent

SAMPLES = _ROOT / "data"
VBA_SOURCES = _ROOT / "workbook"
