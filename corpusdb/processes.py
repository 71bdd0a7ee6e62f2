"""Runs functions in child processes, which have interpreters of their own and may crash alone.

`multiprocessing` would either fork, which hangs Polars, or run the user's script again.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Self, TypeVar

A = TypeVar("A")
R = TypeVar("R")

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_READY = b"corpusdb is ready\n"  # What comes before it was printed while Python started.


class Crashed(Exception):
    """The process ended without an answer."""


class Processes:
    """There are as many as threads call at once. They end when their input does, so also with us."""

    def __init__(self) -> None:
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._started: list[subprocess.Popen[bytes]] = []
        self._is_closed, self._can_start = False, True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._is_closed = True
        for process in self._started:
            _end(process)

    def call(self, work: Callable[[A], R], argument: A) -> R:
        """Where no process will start, as in an embedded Python, the work is done in this one."""
        if self._is_closed:
            raise Crashed
        try:
            process = self._idle.get_nowait()
        except Empty:
            if not (self._can_start and (started := self._start())):
                self._can_start = False
                return work(argument)
            process = started
        assert process.stdin
        assert process.stdout
        try:
            pickle.dump((work, argument), process.stdin)
            process.stdin.flush()
            result: R = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            _end(process)
            raise Crashed from None
        self._idle.put(process)
        return result

    def _start(self) -> subprocess.Popen[bytes] | None:
        # The current folder is left out: it may hold the user's own random.py.
        path = [each for each in sys.path if each and isinstance(each, str)]
        try:
            process = subprocess.Popen(
                [sys.executable or "", "-P", "-c", _PROGRAM, *path, str(Path(__file__).parents[1])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is ours to handle, and is no crash.
            )
        except OSError:
            return None
        self._started.append(process)
        is_ready = False
        with suppress(ValueError):  # Its pipe was closed meanwhile.
            is_ready = any(line.endswith(_READY) for line in process.stdout or ())
        return process if is_ready or self._is_closed else None


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:  # Closes its pipes and waits for it.
        pass


def serve() -> None:

    gc.set_threshold(200_000)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not end up among the answers.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The parent is gone.
        answers.write(_READY)
        answers.flush()
        while True:
            work, argument = pickle.load(sys.stdin.buffer)
            pickle.dump(work(argument), answers)
            answers.flush()
    os._exit(0)
