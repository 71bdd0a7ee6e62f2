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
from queue import Empty, SimpleQueue
from typing import Self, TypeVar

from corpusdb.errors import CorpusError

A = TypeVar("A")
R = TypeVar("R")

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Crashed(Exception):
    """The process ended without an answer."""


class Processes:
    """There are as many as threads call at once. They end when their input does, so also with us."""

    def __init__(self) -> None:
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._started: list[subprocess.Popen[bytes]] = []
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._is_closed = True
        for process in self._started:
            _end(process)

    def call(self, work: Callable[[A], R], argument: A) -> R:
        if self._is_closed:
            raise Crashed
        try:
            process = self._idle.get_nowait()
        except Empty:
            process = self._start()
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

    def _start(self) -> subprocess.Popen[bytes]:
        try:
            process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is ours to handle, and is no crash.
            )
        except OSError as error:
            raise CorpusError(
                f"Cannot start a process: {error.strerror}. Lower --threads."
            ) from None
        self._started.append(process)
        return process


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:  # Closes its pipes and waits for it.
        pass


def serve() -> None:

    gc.set_threshold(200_000)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not end up among the answers.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The parent is gone.
        while True:
            work, argument = pickle.load(sys.stdin.buffer)
            pickle.dump(work(argument), answers)
            answers.flush()
    os._exit(0)
