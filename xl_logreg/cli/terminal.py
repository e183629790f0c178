"""Shows a command's stage on a terminal, once it has taken a second."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from threading import Event, Thread

from xl_logreg.progress import showing

QUIET_SECONDS, REDRAW_SECONDS = 1.0, 0.2


@contextmanager
def terminal_progress() -> Iterator[None]:
    from tqdm import tqdm  # --help does not wait for it
    from tqdm.contrib import DummyTqdmFile

    bar = tqdm(
        desc="Starting",
        disable=None,
        delay=QUIET_SECONDS,
        leave=False,
        miniters=0,
        bar_format="{desc} [{elapsed}]",
    )
    finished = Event()

    def redraw() -> None:
        """A stage may be one long call, so the clock runs on its own."""
        while not finished.wait(REDRAW_SECONDS):
            bar.update(0)

    clock = Thread(target=redraw, daemon=True)
    clock.start()
    try:
        # Whatever is printed meanwhile takes the line down first.
        printing = nullcontext() if bar.disable else redirect_stdout(DummyTqdmFile(sys.stdout))
        with printing, showing(lambda text: bar.set_description_str(text, refresh=False)):
            yield
    finally:
        finished.set()
        clock.join()
        bar.clear()
        bar.close()
