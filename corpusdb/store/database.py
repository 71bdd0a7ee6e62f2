"""A corpus's file: sessions for reading and writing it, and what may be remembered of it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import duckdb

from corpusdb.errors import Changed, CorpusError, UsageError
from corpusdb.store import schema
from corpusdb.store.locking import Connection, FileLock, file_lock
from corpusdb.store.session import Session

if TYPE_CHECKING:
    from polars import Series

DEFAULT_MEMORY = "1GB"  # For DuckDB, which moves to disk what does not fit.

# The second lets a scan skip ahead to the few hundred sentences of a page of hits.
_SETTINGS = "SET enable_progress_bar = false; SET GLOBAL dynamic_or_filter_threshold = 600"

T = TypeVar("T")


@dataclass
class _State:
    """What a file held when it was last opened, and values that stand as long as it does."""

    revision: str = ""
    epoch: str = ""
    values: dict[str, Any] = field(default_factory=dict)


@cache
def _state(lock: FileLock) -> _State:
    return _State()


class Guard(Protocol):
    """Runs SQL that cannot be trusted."""

    def satisfying(self, condition: str, flag: str) -> "Series": ...


class _Blank(Exception):
    """A DuckDB file with nothing in it."""


class Database:
    def __init__(self, path: Path, threads: int | None = None, memory: str | None = None) -> None:
        self.path = path
        self.threads = threads or os.cpu_count() or 1
        self._memory = memory or DEFAULT_MEMORY
        self.lock = file_lock(path.resolve())
        self.guard: Guard | None = None
        self.last_settings = ""  # SQL to run on each newly opened reader.
        self._state: _State = _state(self.lock)
        self._is_pinned, self._epoch = False, ""

    def pinned(self) -> "Database":
        """A handle that raises Changed once documents are removed, renamed or described anew."""
        pinned = copy(self)
        pinned._is_pinned = True
        return pinned

    def _require(self, epoch: str) -> None:
        if self._is_pinned:
            self._epoch = self._epoch or epoch
            if epoch != self._epoch:
                raise Changed

    def holds_corpus(self) -> bool:
        """False where `write(create=True)` would start afresh; an error for a foreign file."""
        if self._is_absent():
            return False
        try:
            with self._explained(), self.lock.reading(self._prepare):
                return True
        except _Blank:
            return False

    @contextmanager
    def read(self) -> Iterator[Session]:
        if self._is_absent():
            raise self._missing()
        try:
            with self._explained(), self.lock.reading(self._prepare) as connection:
                self._require(self._state.epoch)
                yield Session(connection)
        except _Blank:
            raise self._missing() from None

    def remembered(self, key: str, compute: Callable[[Session], T]) -> T:
        """A value that depends on the documents alone, computed once while they stand."""
        with self.read() as session:
            values = self._state.values
            if key not in values:
                values[key] = compute(session)
            value: T = values[key]
        return value

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Session]:
        """One transaction: all of it is stored, or none."""
        if self._is_absent():
            if not create:
                raise self._missing()
            self._make_room()
        with self._explained(), self.lock.writing() as connection:
            session = self._configured(connection)
            session.execute("BEGIN")
            if found := schema.check(session, self.path):
                self._require(found[1])
            elif create:
                schema.create(session)
            else:
                raise self._missing()
            yield session
            session.execute("COMMIT")

    def _prepare(self, connection: Connection) -> None:
        session = self._configured(connection)
        if not (found := schema.check(session, self.path)):
            raise _Blank
        if found[0] != self._state.revision:
            self._state.values = {}
        self._state.revision, self._state.epoch = found
        if self.last_settings:
            session.execute(self.last_settings)

    def _configured(self, connection: Connection) -> Session:
        session = Session(connection)
        session.execute(f"SET threads = {int(self.threads)}; {_SETTINGS}")
        try:
            session.execute("SET memory_limit = $memory", memory=self._memory)
        except duckdb.Error:
            raise UsageError(
                f"--memory must be a size such as 2GB, not {self._memory!r}."
            ) from None
        return session

    def _is_absent(self) -> bool:
        return not self.path.exists() or (self.path.is_file() and not self.path.stat().st_size)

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
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.OutOfMemoryException:
            raise CorpusError(f"This needs more than {self._memory}. Raise --memory.") from None
        except duckdb.Error as error:
            raise CorpusError(f"{self.path}: {error} What was stored before is kept.") from error
