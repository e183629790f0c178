"""The one exception that users see, and the wording that its messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class LogRegError(ValueError):
    """Input that cannot give a right answer. The text names the place, the cause and the remedy."""


def explain(error: Exception) -> str:
    """One line for a cell or a dialog, which have no room for a traceback."""
    if isinstance(error, LogRegError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this table. Use fewer rows or terms."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}. Check the path, and close the file if open."
    return f"Unexpected fault in xl_logreg; please report it. {type(error).__name__}: {error}"


def shorten(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listing(items: Sequence[object], most: int = 4, length: int = 40) -> str:
    shown = ", ".join(shorten(str(item), length) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def nearest(word: str, known: Iterable[str]) -> str:
    by_case = {name.casefold(): name for name in known}
    return by_case[get_close_matches(word.casefold()[:100], by_case, n=1, cutoff=0)[0]]


def counted(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"
