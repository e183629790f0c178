"""The numerics: arrays in, arrays out, on numpy and scipy alone."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
