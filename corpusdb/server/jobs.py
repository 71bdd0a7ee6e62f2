"""Builds pages in the background, so that a slow one can show its progress meanwhile."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from corpusdb.errors import Busy
from corpusdb.feedback import Progress

_MOST = 200
_KEPT = 20  # Seconds for which a finished page waits to be fetched.


@dataclass
class Job:
    future: Future[str] = field(default_factory=Future)
    task: str = "Working"
    done: int = 0
    total: int = 0
    asked: float = 0
    is_abandoned: bool = False

    def report(self, task: str, done: int, total: int) -> None:
        if self.is_abandoned:
            raise Busy("The server is stopping.")
        self.task, self.done, self.total = task, done, total


class Jobs:
    def __init__(self) -> None:
        self._pools = {slow: ThreadPoolExecutor(4) for slow in (False, True)}
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, key: str, build: Callable[[Progress], str], *, slow: bool, resume: bool) -> Job:
        """A job under way is joined. A finished one may be stale, so only its own waiter resumes it."""
        with self._lock:
            now = time.monotonic()
            for old in [k for k, job in self._jobs.items() if now - job.asked > _KEPT]:
                if self._jobs[old].future.done() or self._jobs[old].future.cancel():
                    del self._jobs[old]
            job = self._jobs.get(key)
            if not job or (job.future.done() and not resume):
                if sum(not each.future.done() for each in self._jobs.values()) >= _MOST:
                    raise Busy("The server has too much to do. Try again.")
                job = self._jobs[key] = Job()
                job.future = self._pools[slow].submit(build, job.report)
            job.asked = now
            return job

    def forget(self, key: str) -> None:
        with self._lock:
            self._jobs.pop(key, None)

    def close(self) -> None:
        """Stop the jobs at their next report of progress, and wait for that."""
        for job in list(self._jobs.values()):
            job.is_abandoned = True
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
