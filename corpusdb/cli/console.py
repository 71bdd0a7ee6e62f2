"""Notices and progress, on standard error."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from corpusdb.feedback import Progress, log

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    """Print to standard error, without the escape sequences that names and queries may hold."""
    print(_CONTROL.sub("\ufffd", message), file=sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class _Bar:
    """A progress bar, which appears with the first unfinished task and only on a terminal."""

    def __init__(self) -> None:
        self._display: Any = None

    def __call__(self, task: str, done: int, total: int) -> None:
        if self._display is None:
            if done >= total or not sys.stderr.isatty():
                return
            from rich import console, progress

            self._display = progress.Progress(console=console.Console(stderr=True), transient=True)
            self._display.add_task(task)
            self._display.start()
        self._display.update(0, description=task, completed=done, total=total)

    def close(self) -> None:
        if self._display:
            self._display.stop()


@contextmanager
def feedback() -> Iterator[Progress]:
    """Print notices for the length of the block, and give a callback that draws progress."""
    handler, bar = _Notices(), _Bar()
    log.addHandler(handler)
    try:
        yield bar
    finally:
        bar.close()
        log.removeHandler(handler)
