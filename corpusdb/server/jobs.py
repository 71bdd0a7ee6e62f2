"""Builds pages in the background, so that a slow one can show its progress meanwhile."""

import asyncio
import time
from collections.abc import Callable
from threading import Event

from anyio import CapacityLimiter, to_thread

from corpusdb.errors import Busy
from corpusdb.feedback import Progress

_MAX_UNFINISHED = 200
_EXPIRY = 20  # Seconds after which a job that nobody asks about is dropped.

Build = Callable[[Progress], tuple[str, int]]  # Gives a page's HTML and its status.


class Job:
    """One page being built, with its progress."""

    def __init__(self, build: Build, limiter: CapacityLimiter, stop: Event) -> None:
        self.task, self.done, self.total = "Working", 0, 0
        self.last_asked = time.monotonic()
        self.is_started, self.waiters, self._stop = False, 0, stop
        self.future = asyncio.create_task(to_thread.run_sync(self._run, build, limiter=limiter))
        # Otherwise asyncio logs the error of a job whose visitor has left.
        self.future.add_done_callback(lambda done: done.cancelled() or done.exception())

    async def wait(self, seconds: float | None) -> None:
        """Wait until the page is built or the time is up. The job cannot expire meanwhile."""
        self.waiters += 1
        try:
            await asyncio.wait([self.future], timeout=seconds)
        finally:
            self.waiters -= 1

    def _run(self, build: Build) -> tuple[str, int]:
        self.is_started = True
        return build(self._report)

    def _report(self, task: str, done: int, total: int) -> None:
        if self._stop.is_set():
            raise Busy("The server is stopping.")
        self.task, self.done, self.total = task, done, total


class Jobs:
    """The jobs by address. Only the event loop starts and forgets them, so they need no lock."""

    def __init__(self) -> None:
        # Slow pages queue apart, so that they cannot hold up the quick ones.
        self._limiters = {slow: CapacityLimiter(4) for slow in (False, True)}
        self._jobs: dict[str, Job] = {}
        self._stop = Event()

    def start(self, key: str, build: Build, *, slow: bool, resume: bool) -> Job:
        """Start a job, or join the one under way. A finished one is given only with `resume`."""
        now = time.monotonic()
        for old_key, old in list(self._jobs.items()):
            is_abandoned = now - old.last_asked > _EXPIRY and not old.waiters
            if is_abandoned and (old.future.done() or not old.is_started):
                self._jobs.pop(old_key).future.cancel()
        job = self._jobs.get(key)
        if not job or (job.future.done() and not resume):
            if sum(not each.future.done() for each in self._jobs.values()) >= _MAX_UNFINISHED:
                raise Busy("The server has too much to do. Try again.")
            job = self._jobs[key] = Job(build, self._limiters[slow], self._stop)
        job.last_asked = now
        return job

    def forget(self, key: str) -> None:
        self._jobs.pop(key, None)

    def stop(self) -> None:
        """Make every job fail at its next report of progress."""
        self._stop.set()
