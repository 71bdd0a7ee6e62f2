"""The user's choices for the file that is being read, for any reader to ask for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

SECTION = "section"  # The value of --split that cuts at headings.


@dataclass(frozen=True)
class Settings:
    encoding: str | None = None  # Wins over what the file declares, and over detection.
    keep_all: bool = False  # Whether to keep the words that are otherwise left out.
    split: str | None = None  # A pattern for the lines that start documents.


_current: ContextVar[Settings] = ContextVar("reader settings")


def settings() -> Settings:
    return _current.get(Settings())


@contextmanager
def reading_with(chosen: Settings) -> Iterator[None]:
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)
