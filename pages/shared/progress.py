"""Say how far a long computation has come, in the notice that floats over the page."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from pages.shared.jobs import report
from treeschool.learn.model import Progress

_PAUSE_SECONDS = 0.3


@contextmanager
def progress(doing: str) -> Iterator[Progress]:
    """Quick work shows nothing. Each notice also lets a new click stop the work."""
    started = told = time.monotonic()

    def advance(done: float) -> None:
        nonlocal told
        if time.monotonic() - told > _PAUSE_SECONDS:
            told = time.monotonic()
            report(f"{doing}… {done:.0%}")

    yield advance
    if told != started:
        report(None)
