"""The user's choices for the file that is being read, for any reader to ask for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    encoding: str | None = None  # Wins over what the file declares, and over detection.
    keep_all: bool = False  # Whether to keep the words that are otherwise left out.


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
