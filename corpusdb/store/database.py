"""Opens the database file for one piece of work at a time, waiting for its lock."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from corpusdb.errors import CorpusError, UsageError
from corpusdb.feedback import notice
from corpusdb.store import schema
from corpusdb.store.session import Session

DEFAULT_WAIT = 15.0

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    # The default format is refused by DuckDB 1.x clients.
    "storage_compatibility_version": "v1.0.0",
    # Otherwise a query could read any Python variable that shares a table's name.
    "python_enable_replacements": False,
}

# Threads of one process share DuckDB's file lock, so it does not keep their writes apart.
_WRITING = threading.Lock()


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path

    def holds_corpus(self) -> bool:
        """False where `write(create=True)` would start afresh; an error for a foreign file."""
        if self._is_absent():
            return False
        with self._open(read_only=True) as session:
            return schema.check(session, self.path)

    @contextmanager
    def read(self) -> Iterator[Session]:
        self._require_file()
        with self._open(read_only=True) as session:
            if not schema.check(session, self.path):
                raise self._missing()
            yield session

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Session]:
        """One transaction: all of it is stored, or none."""
        if not create:
            self._require_file()
        elif self._is_absent():
            self._make_room()
        with _WRITING, self._open(read_only=False) as session:
            session.execute("BEGIN")
            if not schema.check(session, self.path):
                if not create:
                    raise self._missing()
                schema.create(session)
            yield session
            session.execute("COMMIT")

    def _is_absent(self) -> bool:
        return not self.path.exists() or (self.path.is_file() and not self.path.stat().st_size)

    def _require_file(self) -> None:
        if self._is_absent():
            raise self._missing()

    def _missing(self) -> CorpusError:
        return CorpusError(
            f"There is no corpus at {self.path}. "
            "Make one with `corpusdb ingest PATH`, or name another with --db."
        )

    def _make_room(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self.path.exists():
                self.path.unlink()  # DuckDB refuses an empty file, as mktemp leaves one.
        except OSError as error:
            raise CorpusError(
                f"Cannot create {self.path}: {error.strerror}. Name another place with --db."
            ) from None

    @contextmanager
    def _open(self, *, read_only: bool) -> Iterator[Session]:
        connection = self._connect(read_only)
        try:
            connection.execute("SET enable_progress_bar = false").fetchall()
            yield Session(connection)
        except duckdb.Error as error:
            raise CorpusError(f"{self.path}: {error} What was stored before is kept.") from error
        finally:
            connection.close()

    def _connect(self, read_only: bool) -> duckdb.DuckDBPyConnection:
        started, told = time.monotonic(), False
        while True:
            try:
                # Without the prefix, DuckDB would also accept a CSV or SQLite file.
                return duckdb.connect(f"duckdb:{self.path}", read_only=read_only, config=_CONFIG)
            except duckdb.Error as error:
                if not _is_lock(error):
                    raise self._unopenable(error) from None
            waited = time.monotonic() - started
            if waited >= _patience():
                raise CorpusError(
                    f"{self.path} is locked by another program or connection. Close that, "
                    "or set CORPUSDB_WAIT to the number of seconds to wait for it."
                )
            if waited > 2 and not told:
                notice(f"Waiting for another program to release {self.path.name}.")
                told = True
            time.sleep(0.02)

    def _unopenable(self, error: duckdb.Error) -> CorpusError:
        if self.path.is_dir() or "not a valid DuckDB" in str(error):
            return schema.foreign(self.path)
        return CorpusError(f"Cannot open {self.path}: {error}. Check the file, or use --db.")


def _is_lock(error: duckdb.Error) -> bool:
    in_this_process = duckdb.ConnectionException | duckdb.ResourceInUseException
    phrases = ("Could not set lock", "used by another process", "already open in")
    return isinstance(error, in_this_process) or any(each in str(error) for each in phrases)


def _patience() -> float:
    value = os.environ.get("CORPUSDB_WAIT") or DEFAULT_WAIT
    try:
        return float(value)
    except ValueError:
        raise UsageError(f"CORPUSDB_WAIT must be a number of seconds, not {value!r}.") from None
