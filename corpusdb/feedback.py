"""How a job tells its caller what is going on."""

import logging
from collections.abc import Callable

# Called with what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]

log = logging.getLogger("corpusdb")


def notice(message: str) -> None:
    """Say something that the user should know, though the job goes on."""
    log.warning("%s", message)


def no_progress(task: str, done: int, total: int) -> None:
    """The progress callback of a caller that does not watch."""
