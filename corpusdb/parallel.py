"""Runs a function on many tasks at once, on this machine's threads or on a Dask cluster.

Results come in the order of the tasks. Only a few tasks are made ahead, so memory stays bounded.
Work that may crash, or that holds Python's lock, calls a child process: see `processes.py`.
"""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.version import __version__

_CLUSTER_TIMEOUT = 20  # Seconds to wait for a scheduler, and for its first worker.
_DEFAULT_THREADS = 8  # At most. More would only take memory, since Python's own share is serial.


@dataclass(frozen=True)
class Workers:
    """Where work runs: on the cluster at `scheduler` if there is one, else on local threads."""

    threads: int | None = None
    scheduler: str | None = None

    @property
    def cores(self) -> int:
        """The number of local threads."""
        return self.threads or min(os.cpu_count() or 1, _DEFAULT_THREADS)

    @contextmanager
    def map[A, R](self, work: Callable[[A], R], tasks: Iterable[A]) -> Iterator[Iterator[R]]:
        """Start `work` on the tasks, and give an iterator of the results.

        Leaving the `with` block cancels the rest. For a cluster, `work` and tasks must pickle.
        """
        tasks = iter(tasks)
        if not (first := list(islice(tasks, 1))):  # Nothing to do needs no cluster.
            yield iter(())
            return
        tasks = chain(iter([first.pop()]), tasks)  # So the first task is freed once it is done.
        with self._executor() as (executor, slots):
            futures = (executor.submit(_run, __version__, work, task) for task in tasks)
            running = deque(islice(futures, slots + max(slots, 2)))

            def results() -> Iterator[R]:
                while running:
                    running[0].exception()  # Waits, so that the next task is not made too early.
                    running.extend(islice(futures, 1))
                    yield running.popleft().result()

            try:
                yield results()
            finally:
                for future in running:
                    future.cancel()

    def map_locally[A, R](self, work: Callable[[A], R], tasks: Sequence[A]) -> Iterator[R]:
        """Yield the results from local threads, even if there is a cluster. For NumPy and SQL."""
        if min(self.cores, len(tasks)) < 2:
            yield from map(work, tasks)
        else:
            with Workers(self.cores).map(work, tasks) as results:
                yield from results

    @contextmanager
    def _executor(self) -> Iterator[tuple[Executor, int]]:
        """Open an executor, and give it with the number of tasks that it runs at once."""
        if self.scheduler:
            with _cluster(self.scheduler) as cluster:
                yield cluster
        else:
            with ThreadPoolExecutor(self.cores) as executor:
                yield executor, self.cores


def _run[A, R](version: str, work: Callable[[A], R], task: A) -> R:
    """Do one task, unless this worker has another version of corpusdb than the caller."""
    if version != __version__:
        raise CorpusError(f"A worker has corpusdb {__version__}, not {version}. Upgrade it.")
    return work(task)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Connect to a Dask scheduler, and turn its failures into errors that name the remedy."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CorpusError(
            "--scheduler needs Dask. Install corpusdb with its `dask` extra."
        ) from None
    try:
        client: Any = Client(address, timeout=_CLUSTER_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CorpusError(f"No Dask scheduler answers at {address}: {error}") from None
    with client, warnings.catch_warnings():
        # The texts are sent with the tasks on purpose, so that workers need no shared disk.
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_TIMEOUT)
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (KilledWorker, OSError, CancelledError, ImportError) as error:
            raise CorpusError(
                f"The cluster at {address} failed: {error} What was stored is kept; "
                "run the command again to go on."
            ) from None
