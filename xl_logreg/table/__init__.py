"""Cells, frames and files become typed columns, and those a design matrix."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
