"""A corpus's file: sessions for reading and writing it, and the one cache."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Protocol, cast

import duckdb

from corpusdb.errors import Changed, CorpusError, OutOfMemory, UsageError
from corpusdb.feedback import notice
from corpusdb.store import migrations, schema
from corpusdb.store.locking import Connection, FileLock, file_lock
from corpusdb.store.session import Session

if TYPE_CHECKING:
    from polars import DataFrame, Series

DEFAULT_MEMORY = "1GB"  # For DuckDB, which moves to disk what does not fit.

# DuckDB buffers all that it reads or writes, up to that limit. A long scan gains nothing by it, so
# the file is reopened after this many rows; a long write gets a lower limit.
_ROWS_BEFORE_REOPENING = 25_000_000
_LOW_MEMORY = "500MB"
# The filter threshold lets a scan skip ahead to the few hundred sentences of a page of hits.
# The checkpoint threshold sends a large commit straight into the file, not through the log first.
_SETTINGS = """
SET enable_progress_bar = false;
SET GLOBAL dynamic_or_filter_threshold = 600;
SET GLOBAL checkpoint_threshold = '1MB'
"""


@dataclass
class _State:
    """What this process knows of a file since it last opened it, and the cached values."""

    revision: str = ""
    epoch: str = ""
    rows_read: int = 0
    is_move_unrecorded: bool = False  # The file was moved, and could not be written.
    values: dict[str, Any] = field(default_factory=dict)
    locks: dict[str, Lock] = field(default_factory=dict)  # One for each key of `values`.


@cache
def _state(lock: FileLock) -> _State:
    return _State()


class Guard(Protocol):
    """Runs the SQL conditions of untrusted callers, such as the server's visitors."""

    def satisfying(self, condition: str, cases: DataFrame | None) -> Series: ...


class _NoCorpus(CorpusError):
    """The file is missing or empty, or is a DuckDB file with nothing in it."""


class _Outdated(Exception):
    """The file must be migrated, or has moved, and must be updated before it is read."""

    def __init__(self, *, is_old: bool) -> None:
        self.is_old = is_old


class Database:
    """One corpus file. It is opened for each session, so that other programs can get in."""

    def __init__(self, path: Path, threads: int | None = None, memory: str | None = None) -> None:
        self.path = path
        self.threads = threads or os.cpu_count() or 1
        self._memory = memory or DEFAULT_MEMORY
        self.lock = file_lock(path.resolve())
        self.guard: Guard | None = None
        self.reader_settings = ""  # SQL to run on each newly opened reader.
        self._state: _State = _state(self.lock)
        self._is_snapshot, self._epoch = False, ""
        self._seen: dict[str, Any] = {}  # The cached values that a snapshot has been given.

    def snapshot(self) -> Database:
        """A copy that raises Changed if documents are removed, renamed or get other metadata.

        It keeps the cached values that it first gets, so they agree though documents are added.
        """
        handle = copy(self)
        handle._is_snapshot, handle._seen = True, self._seen if self._is_snapshot else {}
        return handle

    def low_memory(self) -> Database:
        """A copy with a lower memory limit, for a long write. A limit that the user set is kept."""
        handle = copy(self)
        handle._memory = _LOW_MEMORY if self._memory == DEFAULT_MEMORY else self._memory
        return handle

    def _check_snapshot(self, epoch: str) -> None:
        """Raise Changed if this is a snapshot, and the epoch differs from the first that it saw."""
        if self._is_snapshot:
            self._epoch = self._epoch or epoch
            if epoch != self._epoch:
                raise Changed

    @property
    def is_writable(self) -> bool:
        """Whether the file, and its folder for the log, may be written."""
        return all(os.access(path, os.W_OK) for path in (self.path, self._location.parent))

    def holds_corpus(self) -> bool:
        """Whether the file is a corpus: False if it is missing or blank, an error if foreign."""
        with suppress(_NoCorpus), self.read():
            return True
        return False

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Open a read-only session. An old or moved file is updated first."""
        if self._is_absent():
            raise self._missing()
        with self._translating_errors(), ExitStack() as stack:
            connection = None
            while connection is None:
                try:
                    connection = stack.enter_context(self.lock.reading(self._prepare_reader))
                except _Outdated as outdated:
                    self._update_for_reading(outdated.is_old)
            self._check_snapshot(self._state.epoch)
            yield (session := Session(connection))
        self._state.rows_read += session.rows_read
        if self._state.rows_read > _ROWS_BEFORE_REOPENING:
            self.lock.release()

    def _update_for_reading(self, is_old: bool) -> None:
        """Migrate an old file, or record a move. If a move cannot be recorded, old paths stay."""
        if is_old and not self.is_writable:
            raise CorpusError(
                f"{self.path} was written by an earlier corpusdb and must be upgraded once, but it "
                "or its folder is read-only. Make them writable, or copy the file to a folder of "
                "your own, and run any command on it, such as `corpusdb documents`."
            )
        try:
            with Database(self.path, self.threads, self._memory).exclusive():
                pass  # Taking the write lock updates the file.
        except CorpusError as error:
            if is_old:
                raise
            if self.is_writable:
                notice(f"The sources are shown where they were before the corpus moved. {error}")
            self._state.is_move_unrecorded = True

    @property
    def _location(self) -> Path:
        return self.path.resolve()

    def _has_moved(self, about: schema.About) -> bool:
        return about.location is None or about.location.parent != self._location.parent

    def _update(self, session: Session, about: schema.About) -> None:
        """Migrate an old file and follow a move, in one transaction."""
        from corpusdb.store import location

        session.execute("BEGIN")
        if about.is_old:
            migrations.migrate(session, about.schema_version)
        location.follow(session, about.location, self._location)
        schema.revise(session)
        session.execute("COMMIT")
        if about.schema_version < schema.VERSION:
            notice(
                f"Upgraded {self.path}, which earlier releases can no longer open. Stored results "
                "that were wrong are dropped: CHANGELOG.md says which to compute again."
            )

    def cached[T](
        self, key: str, compute: Callable[[Session], T], is_valid: Callable[[T], bool] | None = None
    ) -> T:
        """Compute a value from the documents, and keep it while they stand and it `is_valid`."""
        if key in self._seen:
            return cast(T, self._seen[key])
        # One thread computes, and others that want the same value wait for it.
        with self._state.locks.setdefault(key, Lock()), self.read() as session:
            values = self._state.values
            if key not in values or (is_valid and not is_valid(values[key])):
                values[key] = compute(session)
            value: T = values[key]
        return cast(T, self._seen.setdefault(key, value)) if self._is_snapshot else value

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Open a session in one transaction, so that all its changes are stored, or none."""
        with self.exclusive() as session:
            session.execute("BEGIN")
            yield session
            session.execute("COMMIT")

    @contextmanager
    def exclusive(self) -> Iterator[Session]:
        """Open a session that holds the write lock, without starting a transaction."""
        if self._is_absent():
            raise self._missing()
        with self._translating_errors(), self.lock.writing() as connection:
            session = self._configured_session(connection)
            if not (about := schema.check(session, self.path)):
                raise self._missing()
            self._check_snapshot(about.epoch)
            if about.is_old or self._has_moved(about):
                self._update(session, about)
            yield session

    def create(self) -> None:
        """Make an empty corpus, unless there is one. It gets its name only when complete."""
        if not self._is_absent():
            with self._translating_errors(), self.lock.writing() as connection:
                if not schema.check(session := Session(connection), self.path):
                    schema.create(session, self._location)
            return
        path = self._location
        draft = Path(f"{path}.{os.urandom(4).hex()}.new")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with self._translating_errors(), FileLock(draft).writing() as connection:
                schema.create(Session(connection), path)
            if path.exists() and self._is_absent():
                path.unlink()  # An empty file, as mktemp leaves one.
            _name_draft(draft, path)
        except OSError as error:
            raise CorpusError(
                f"Cannot create {path}: {error.strerror}. Name another place with --db."
            ) from None
        finally:
            for leftover in (draft, Path(f"{draft}.wal")):
                with suppress(OSError):
                    leftover.unlink()

    def _prepare_reader(self, connection: Connection) -> None:
        """Check a newly opened file, and empty the cache if its documents have changed."""
        session = self._configured_session(connection)
        if not (about := schema.check(session, self.path)):
            raise self._missing()
        if about.is_old or (self._has_moved(about) and not self._state.is_move_unrecorded):
            raise _Outdated(is_old=about.is_old)
        if about.revision != self._state.revision:
            self._state.values = {}
        self._state.revision, self._state.epoch = about.revision, about.epoch
        self._state.rows_read = 0
        if self.reader_settings:
            session.execute(self.reader_settings)

    def _configured_session(self, connection: Connection) -> Session:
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
        return _NoCorpus(
            f"There is no corpus at {self.path}. "
            "Make one with `corpusdb ingest PATH`, or name another with --db."
        )

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        """Turn DuckDB's errors into ours, and its interruptions into KeyboardInterrupt."""
        try:
            yield
        except RuntimeError as error:
            if "Query interrupted" in str(error):
                raise KeyboardInterrupt from None
            raise
        except duckdb.OutOfMemoryException:
            raise OutOfMemory(f"This needs more than {self._memory}. Raise --memory.") from None
        except duckdb.Error as error:
            raise CorpusError(f"{self.path}: {error} What was stored before is kept.") from error


def _name_draft(draft: Path, path: Path) -> None:
    """Give the draft its final name. A link, unlike a rename, keeps a file made meanwhile."""
    try:
        os.link(draft, path)
    except OSError:
        if not path.exists():  # A file system without links.
            draft.rename(path)
