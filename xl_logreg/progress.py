"""Says which stage slow work is at: on a terminal, or wherever a host wants it shown."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
# Takes a line such as "Cross-validating: 30%", or "" once the work is over.
Display = Callable[[str], None]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def showing(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
        display("")


def stage(task: str) -> None:
    if display := _display.get():
        display(task)


def progress(items: Sequence[Item], task: str) -> Iterator[Item]:
    """The items, with at most twenty reports on the way. Loops inside this one stay silent."""
    display, stride = _display.get(), len(items) // 20 + 1
    if display is None:
        yield from items
        return
    _display.set(None)
    try:
        for index, item in enumerate(items):
            if not index % stride:
                display(f"{task}: {index / len(items):.0%}")
            yield item
    finally:
        _display.set(display)
