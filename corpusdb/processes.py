"""Runs functions in child processes, which may crash or be killed without harm to the parent.

Calls and answers are pickled through the child's standard input and output. A child exits as soon
as its input closes, so it never outlives its parent. `multiprocessing` is not used, since it would
either fork, which hangs Polars, or run the user's script again.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, LifoQueue, SimpleQueue
from typing import IO, Any, cast

from corpusdb.errors import Busy, CorpusError

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; import {0}, {1}; {0}._answer_calls()"
_READY = b"corpusdb is ready\n"  # Ends whatever was printed while Python started.
_CHECK_INTERVAL = 0.02


class Crashed(Exception):
    """The child process ended without an answer."""


class Child:
    """One child process. It imports `module` while the parent goes on."""

    def __init__(self, module: str) -> None:
        # The current folder is left out: it may hold the user's own random.py.
        path = [each for each in sys.path if each and isinstance(each, str)]
        path.append(str(Path(__file__).parents[1]))
        try:
            self.process = subprocess.Popen(
                [sys.executable or "", "-P", "-c", _PROGRAM.format(__name__, module), *path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the parent to handle.
            )
        except OSError as error:
            raise _cannot_start(error.strerror) from None
        self._calls = cast(IO[bytes], self.process.stdin)
        self._answers = cast(IO[bytes], self.process.stdout)
        self._is_ready = False

    def call[R](self, work: Callable[[], R]) -> R:
        """Return what `work` returns in the child, or raise the CorpusError that it raises there."""
        try:
            if not (self._is_ready or any(line.endswith(_READY) for line in self._answers)):
                raise _cannot_start(f"it ended with status {self.process.wait()}")
            self._is_ready = True
            pickle.dump(work, self._calls)
            self._calls.flush()
            answer: R | CorpusError = pickle.load(self._answers)
        except OSError, EOFError, ValueError, pickle.UnpicklingError:
            self.close()
            raise Crashed from None
        if isinstance(answer, CorpusError):
            raise answer
        return answer

    def call_checked[R](self, work: Callable[[], R], check: Callable[[], None]) -> R:
        """Like `call`, but run `check` often meanwhile, and kill the child if that raises."""
        with ThreadPoolExecutor(1) as thread:
            answer = thread.submit(self.call, work)
            try:
                while wait([answer], _CHECK_INTERVAL).not_done:
                    check()
            except BaseException:
                self.close()
                raise
        return answer.result()

    def close(self) -> None:
        """Kill the child, close its pipes and wait for it."""
        self.process.kill()
        with suppress(OSError), self.process:
            pass


class Pool:
    """Up to `size` children for threads to borrow. One starts at once, the others when needed."""

    def __init__(self, module: str, size: int) -> None:
        self._module, self._is_closed = module, False
        self._starting = threading.Lock()
        self._children = {0: Child(module)}
        # Last in, first out, so that a warm child is reused and the others may never start.
        self._free: LifoQueue[int] = LifoQueue()
        for slot in reversed(range(size)):
            self._free.put(slot)

    @contextmanager
    def borrow(self, timeout: float | None = None) -> Iterator[Child]:
        """Give a free child, or a new one in place of one that has died."""
        try:
            slot = self._free.get(timeout=timeout)
        except Empty:
            raise Busy("Too many queries are running. Try again.") from None
        try:
            with self._starting:
                if self._is_closed:
                    raise Crashed
                if slot not in self._children or self._children[slot].process.poll() is not None:
                    self._children[slot] = Child(self._module)
            yield self._children[slot]
        finally:
            self._free.put(slot)

    def close(self) -> None:
        """Kill all children, also those at work."""
        with self._starting:
            self._is_closed = True
        for child in self._children.values():
            child.close()


def _cannot_start(cause: str | None) -> CorpusError:
    return CorpusError(
        f"Cannot start a child process with {sys.executable!r}: {cause}. "
        "Check that sys.executable is a Python that can import corpusdb."
    )


def _answer_calls() -> None:
    """The main loop of a child."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions to keep Ctrl-C away.
    gc.set_threshold(200_000)  # Readers make many objects and few cycles.
    source, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Libraries must not read the calls, nor print among the answers.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: SimpleQueue[Callable[[], Any]] = SimpleQueue()
    threading.Thread(target=_receive, args=[source, calls], daemon=True).start()
    with suppress(BrokenPipeError):
        answers.write(_READY)
        while True:
            answers.flush()
            try:
                pickle.dump(calls.get()(), answers)
            except CorpusError as error:
                pickle.dump(error, answers)
    os._exit(1)


def _receive(source: IO[bytes], calls: SimpleQueue[Callable[[], Any]]) -> None:
    """Queue the parent's calls. Exit when the parent is gone, even in the middle of a call."""
    try:
        while True:
            calls.put(pickle.load(source))
    finally:
        os._exit(1)
