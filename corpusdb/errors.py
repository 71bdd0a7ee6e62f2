"""The errors that users see. A message names the cause and the remedy."""

from collections.abc import Callable, Iterable
from contextlib import suppress


class CorpusError(Exception):
    """The job could not be done."""


class UsageError(CorpusError, ValueError):
    """An option has a value that can never work."""


class Busy(CorpusError):
    """The database is locked, so the job may succeed later."""


class Changed(CorpusError):
    """Another program changed what a job was reading. It can be started again."""

    def __str__(self) -> str:
        return "The corpus kept changing while it was being read. Try again."


class OutOfMemory(CorpusError):
    """DuckDB needed more memory than its limit."""


class NotApplicable(CorpusError):
    """The selection is not one that this analysis can say anything about."""


def retried[T](job: Callable[[], T]) -> T:
    """Run a job, and start it again up to four times if the corpus changes meanwhile."""
    for _ in range(4):
        with suppress(Changed):
            return job()
    return job()


def listing(names: Iterable[object], most: int = 8) -> str:
    """Name a few things and count the rest."""
    names = list(names)
    shown = ", ".join(map(str, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as in "1 file" and "2,000 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers near spellings, or nothing."""
    from difflib import get_close_matches

    near = get_close_matches(wrong, list(known), n=3)
    return f" Did you mean {' or '.join(near)}?" if near else ""
