"""Runs visitors' SQL in processes that cannot touch files, and that are killed at their limits.

DuckDB's own limits of time and memory can be overrun, so they are enforced from outside.
"""

import io
import multiprocessing
import os
import queue
import signal
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import psutil

from corpusdb.errors import Busy, CorpusError
from corpusdb.store.database import Database
from corpusdb.store.queries import rows_of
from corpusdb.store.selection import satisfying

WORKERS = 4
MAX_RESULT_BYTES = 50_000_000
MAX_SQL_CHARACTERS = 20_000
_GRACE = 1.0  # Seconds for which a query may keep a writer waiting.
_TICK = 0.02

# Without external access DuckDB still lets a query read the database's own file.
_LOCKDOWN = """
SET temp_directory = ''; SET autoload_known_extensions = false; SET enable_external_access = false;
SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true
"""


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int


class _InTheWay(Exception):
    """A writer is waiting for this query, and everyone else for the writer."""


class _Worker:
    def __init__(self, path: Path, limits: Limits) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_work, args=(theirs, path, limits.megabytes), daemon=True
        )
        self._process.start()
        theirs.close()

    @property
    def megabytes(self) -> float:
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).memory_info().rss / 1e6
        return 0

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class Sandbox:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database, self._limits = database, limits
        # Last in, first out, so that a warm worker is reused and the others may never start.
        self._idle: queue.LifoQueue[_Worker | None] = queue.LifoQueue()
        for _ in range(WORKERS - 1):
            self._idle.put(None)
        self._idle.put(_Worker(database.path, limits))

    def close(self) -> None:
        while not self._idle.empty():
            if worker := self._idle.get():
                worker.kill()

    def rows(self, query: str, limit: int, offset: int) -> pl.DataFrame:
        return self._ask("rows", query, (limit, offset))

    def satisfying(self, condition: str, flag: str) -> pl.Series:
        return self._ask("satisfying", condition, flag).to_series()

    def _ask(self, kind: str, text: str, detail: Any) -> pl.DataFrame:
        if len(text) > MAX_SQL_CHARACTERS:
            raise CorpusError(f"SQL may have {MAX_SQL_CHARACTERS:,} characters. Shorten it.")
        try:
            worker = self._idle.get(timeout=2 * self._limits.seconds + 10)
        except queue.Empty:
            raise Busy("Too many queries are running. Try again.") from None
        spent = [0.0]
        try:
            while True:
                worker = worker or _Worker(self._database.path, self._limits)
                try:
                    answer = self._await(worker, (kind, text, detail), spent)
                    break
                except BaseException as error:
                    worker.kill()
                    worker = None
                    if not isinstance(error, _InTheWay):
                        raise
        finally:
            self._idle.put(worker)
        if isinstance(answer, CorpusError):
            raise answer
        return pl.read_ipc_stream(io.BytesIO(answer))

    def _await(self, worker: _Worker, request: tuple[Any, ...], spent: list[float]) -> Any:
        """`spent` holds the seconds used so far, also by attempts that had to make way."""
        limits = self._limits
        try:
            worker.pipe.send(request)
            # The clock starts once the worker has the file: waiting for a writer is not its fault.
            if (answer := worker.pipe.recv()) is not None:
                return answer
            started, before, blocking = time.monotonic(), spent[0], 0.0
            while not worker.pipe.poll(_TICK):
                spent[0] = before + time.monotonic() - started
                if spent[0] > limits.seconds:
                    raise CorpusError(
                        f"The query was stopped at the time limit of {limits.seconds:g} s."
                    )
                if worker.megabytes > limits.megabytes:
                    raise CorpusError(_out_of_memory(limits.megabytes))
                blocking = blocking + _TICK if self._database.lock.is_flagged() else 0
                if blocking > _GRACE:
                    raise _InTheWay
            return worker.pipe.recv()
        except (EOFError, OSError):
            raise CorpusError("The query ended its process. Try a simpler one.") from None


def _out_of_memory(megabytes: int) -> str:
    return f"The query was stopped at the memory limit of {megabytes:,} MB."


def _work(pipe: Connection, path: Path, megabytes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server decides when we end.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # A runaway query should not slow the pages.
    # With more threads, the order of rows would differ from one page to the next.
    database = Database(path, threads=1, memory=f"{megabytes * 6 // 10}MB")
    database.last_settings = _LOCKDOWN
    database.lock.keep(True)
    with suppress(EOFError):
        while request := pipe.recv():
            try:
                with database.read():
                    pipe.send(None)
                pipe.send(_answer(database, *request))
            except CorpusError as error:
                message = _out_of_memory(megabytes) if "--memory" in str(error) else str(error)
                pipe.send((Busy if isinstance(error, Busy) else CorpusError)(message[:5000]))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(database: Database, kind: str, text: str, detail: Any) -> bytes:
    if kind == "satisfying":
        rows = satisfying(database, text, detail).to_frame()
    else:
        with database.read() as session:
            with suppress(duckdb.ParserException):  # Running it gives the full message.
                kinds = [
                    statement.type.name for statement in session.connection.extract_statements(text)
                ]
                if kinds not in ([], ["SELECT"]):
                    raise CorpusError("The server runs one SELECT at a time, and nothing else.")
            rows = rows_of(session, text, detail)
    if rows.estimated_size() > MAX_RESULT_BYTES:
        raise CorpusError(
            f"The result is over the limit of {MAX_RESULT_BYTES // 10**6} MB. Ask for fewer rows."
        )
    return rows.write_ipc_stream(None).getvalue()
