"""Notices and progress: how a command tells its caller what is going on."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Called with what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]

log = logging.getLogger("corpusdb")

_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


class Message(str):
    """A notice or error in two parts: its `cause`, and `advice` on the command's options.

    Pages show only the cause, since their readers have no options to change.
    """

    cause: str
    advice: str

    def __new__(cls, cause: str, advice: str = "") -> Message:
        if isinstance(cause, Message):
            return cause
        message = super().__new__(cls, f"{cause} {advice}".rstrip())
        message.cause, message.advice = cause, advice
        return message


def notice(message: str) -> None:
    """Say something that the user should know, though the job goes on."""
    if (collected := _collected.get()) is None:
        log.warning("%s", message)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collecting() -> Iterator[list[str]]:
    """Keep the notices for a page or a response, instead of logging them."""
    notices: list[str] = []
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


def no_progress(task: str, done: int, total: int) -> None:
    """Ignore progress. This is the default callback."""
