"""Where the work on single documents runs: on this machine's cores, or on a Dask cluster."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

from corpusdb.errors import CorpusError
from corpusdb.version import __version__

A = TypeVar("A")
R = TypeVar("R")

_PATIENCE = 20  # Seconds to wait for a scheduler, and for its first worker.
_MOST_THREADS = 8  # By default. More would only take memory, since Python's own share is serial.


@dataclass(frozen=True)
class Workers:
    threads: int | None = None
    scheduler: str | None = None

    @property
    def cores(self) -> int:
        return self.threads or min(os.cpu_count() or 1, _MOST_THREADS)

    @contextmanager
    def map(self, work: Callable[[A], R], tasks: Iterable[A]) -> Iterator[Iterator[R]]:
        """Starts at once, and gives results as they come. Only a few tasks are made ahead."""
        tasks = iter(tasks)
        if not (first := list(islice(tasks, 1))):
            yield iter(())
            return
        tasks = chain([first.pop()], tasks)
        running: set[Future[R]] = set()

        def submit() -> None:
            for task in islice(tasks, slots + max(slots, 2) - len(running)):
                running.add(executor.submit(_checked, work, task, __version__))

        def results() -> Iterator[R]:
            while running:
                done = wait(running, return_when=FIRST_COMPLETED).done.pop()
                running.remove(done)
                submit()
                yield done.result()

        with self._executor() as (executor, slots):
            try:
                submit()
                yield results()
            finally:
                for future in running:
                    future.cancel()

    @contextmanager
    def _executor(self) -> Iterator[tuple[Executor, int]]:
        if self.scheduler:
            with _cluster(self.scheduler) as found:
                yield found
        else:
            with ThreadPoolExecutor(self.cores) as executor:
                yield executor, self.cores


def in_threads(work: Callable[[A], R], tasks: Sequence[A], threads: int) -> Iterator[R]:
    """For work that is mostly NumPy or SQL. Results come in order, and only a few are made ahead."""
    if min(threads, len(tasks)) < 2:
        yield from map(work, tasks)
        return
    threads = min(threads, _MOST_THREADS)
    with ThreadPoolExecutor(threads) as executor:
        running: deque[Future[R]] = deque()
        for task in tasks:
            running.append(executor.submit(work, task))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _checked(work: Callable[[A], R], task: A, version: str) -> R:
    if version != __version__:
        raise CorpusError(f"A worker has corpusdb {__version__}, not {version}. Upgrade it.")
    return work(task)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CorpusError(
            "--scheduler needs Dask. Install corpusdb with its `dask` extra."
        ) from None
    try:
        client: Any = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CorpusError(f"No Dask scheduler answers at {address}: {error}") from None
    with client, warnings.catch_warnings():
        # Sending the texts along is the point: workers need no shared disk.
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (KilledWorker, OSError, CancelledError, ImportError) as error:
            raise CorpusError(
                f"The cluster at {address} failed: {error} What was stored is kept; "
                "run the command again to go on."
            ) from None
