"""Runs visitors' SQL in processes that cannot touch files, and that are killed at their limits.

DuckDB's own limits of time and memory can be overrun, so they are enforced from outside.
"""

import io
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import duckdb
import polars as pl
import psutil

from corpusdb.errors import Busy, CorpusError, OutOfMemory
from corpusdb.processes import Child, Crashed, Pool
from corpusdb.store.database import Database
from corpusdb.store.queries import rows_of
from corpusdb.store.selection import BadCondition, satisfying

WORKERS = 4
MAX_RESULT_BYTES = 50_000_000
MAX_SQL_CHARACTERS = 20_000
_GRACE = 1.0  # Seconds for which a query may keep a writer waiting.

# Without external access DuckDB still lets a query read the database's own file.
_LOCKDOWN = """
SET temp_directory = ''; SET autoload_known_extensions = false; SET enable_external_access = false;
SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true
"""

Query = Callable[[Database, str], pl.DataFrame]


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int


class _BlocksWriter(Exception):
    """A writer is waiting for this query, and everyone else for the writer."""


class Sandbox:
    """Runs each query in a child process, and watches its time and memory."""

    def __init__(self, database: Database, limits: Limits) -> None:
        self._database, self._limits = database, limits
        self._pool = Pool(__name__, WORKERS)

    def close(self) -> None:
        self._pool.close()

    def rows(self, query: str, limit: int, offset: int) -> pl.DataFrame:
        """Return one page of the rows of a SELECT."""
        return self._run(query, partial(_select, page=(limit, offset)))

    def satisfying(self, condition: str, cases: pl.DataFrame | None) -> pl.Series:
        """Return the documents, or the cases, for which a SQL condition holds."""
        return self._run(condition, partial(_names, cases=cases)).to_series()

    def _run(self, sql: str, run: Query) -> pl.DataFrame:
        """Call `run` on `sql` in a child. If it blocks a writer, start it again afterwards."""
        if len(sql) > MAX_SQL_CHARACTERS:
            raise CorpusError(f"SQL may have {MAX_SQL_CHARACTERS:,} characters. Shorten it.")
        path, limits = self._database.path, self._limits
        seconds_left = limits.seconds
        while True:
            try:
                with self._pool.borrow(timeout=2 * limits.seconds + 10) as child:
                    child.call(partial(_wait_for_file, path, limits.megabytes))
                    deadline = time.monotonic() + seconds_left
                    work = partial(_answer, path, limits.megabytes, run, sql)
                    answer = child.call_checked(work, self._watchdog(child, deadline))
                return pl.read_ipc_stream(io.BytesIO(answer))
            except _BlocksWriter:
                seconds_left = deadline - time.monotonic()
            except OutOfMemory:
                raise CorpusError(
                    f"The query was stopped at the memory limit of {limits.megabytes:,} MB."
                ) from None
            except Crashed, psutil.NoSuchProcess:
                raise CorpusError("The query ended its process. Try a simpler one.") from None
            except Busy, BadCondition:
                raise
            except CorpusError as error:  # DuckDB may quote a huge value.
                raise CorpusError(str(error)[:5000]) from None

    def _watchdog(self, child: Child, deadline: float) -> Callable[[], None]:
        """Make a check that raises once the child's query must stop."""
        limits, last_unblocked = self._limits, time.monotonic()

        def check() -> None:
            nonlocal last_unblocked
            if (now := time.monotonic()) > deadline:
                raise CorpusError(
                    f"The query was stopped at the time limit of {limits.seconds:g} s."
                )
            if psutil.Process(child.process.pid).memory_info().rss > limits.megabytes * 1e6:
                raise OutOfMemory
            if not self._database.lock.writer_waiting.is_fresh():
                last_unblocked = now
            elif now - last_unblocked > _GRACE:
                raise _BlocksWriter

        return check


# What follows runs in the child.


@cache
def _locked_down(path: Path, megabytes: int) -> Database:
    """Set the child up, once, and return its handle on the database."""
    if hasattr(os, "nice"):
        os.nice(5)  # A runaway query should not slow the pages.
    # With more threads, the order of rows would differ from one page to the next.
    database = Database(path, threads=1, memory=f"{megabytes * 6 // 10}MB")
    database.reader_settings = _LOCKDOWN
    database.lock.keep(True)
    return database


def _wait_for_file(path: Path, megabytes: int) -> None:
    """Open the database, so that a wait for a writer does not count as the query's time."""
    with _locked_down(path, megabytes).read():
        pass


def _answer(path: Path, megabytes: int, run: Query, sql: str) -> bytes:
    """Return the query's rows in Arrow's format."""
    rows = run(_locked_down(path, megabytes), sql)
    if rows.estimated_size() > MAX_RESULT_BYTES:
        raise CorpusError(
            f"The result is over the limit of {MAX_RESULT_BYTES // 10**6} MB. Ask for fewer rows."
        )
    return rows.write_ipc_stream(None).getvalue()


def _names(database: Database, condition: str, cases: pl.DataFrame | None) -> pl.DataFrame:
    return satisfying(database, condition, cases).to_frame()


def _select(database: Database, query: str, page: tuple[int, int]) -> pl.DataFrame:
    with database.read() as session:
        with suppress(duckdb.ParserException):  # Running it gives the full message.
            kinds = [each.type.name for each in session.connection.extract_statements(query)]
            if kinds not in ([], ["SELECT"]):
                raise CorpusError("The server runs one SELECT at a time, and nothing else.")
        return rows_of(session, query, page)
