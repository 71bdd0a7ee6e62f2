"""Opens the database file, and shares its one lock fairly between readers and writers.

DuckDB lets one process write or several read. Processes cooperate through two empty files beside
the database, which count only for a second after they were last touched:

- NAME.waiting: a writer is waiting. Readers finish what they are doing and close the database.
- NAME.busy: the heartbeat of a process that is long at work, so that others keep waiting for it.
"""

import atexit
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import duckdb

from corpusdb.errors import Busy, CorpusError, UsageError
from corpusdb.feedback import log
from corpusdb.store import schema

DEFAULT_WAIT = 15.0
_IDLE = 0.25  # Seconds for which an unused reader stays open.
_STALE = 1.0  # Seconds after which a marker file counts as left by a dead process.
_POLL = 0.01

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    # The default format is refused by DuckDB 1.x clients.
    "storage_compatibility_version": "v1.0.0",
    # Otherwise a query could read any Python variable that shares a table's name.
    "python_enable_replacements": False,
}

Connection = duckdb.DuckDBPyConnection


class FileLock:
    """This process's access to one database file. Get it from `file_lock`.

    Threads share one read-only connection. While the lock is in use, a monitor thread closes that
    connection when it is idle or a writer waits, and keeps up the heartbeat.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self.writer_waiting = _Marker(f"{path}.waiting")
        self._heartbeat = _Marker(f"{path}.busy")
        self._keeping = threading.RLock()  # Held while the monitor starts or stops.
        self._keepers = 0
        self._monitor: threading.Thread | None = None
        self._write_turn = threading.Lock()  # Held by the thread that writes, or waits to.
        self._state = threading.Condition()  # Guards the fields below.
        self._reader: Connection | None = None
        self._reads = 0  # Under way.
        self._is_writing = False
        self._last_read = 0.0
        atexit.register(self._stop)  # Python aborts if it exits while a thread is in DuckDB.

    def keep(self, wanted: bool) -> None:
        """Begin or end a period in which the reader stays open between reads. Periods may nest."""
        with self._keeping:
            self._keepers += 1 if wanted else -1
            if not self._keepers:
                self._stop()
            elif wanted and not self._monitor:
                self._monitor = threading.Thread(target=self._watch, daemon=True)
                self._monitor.start()

    def release(self) -> None:
        """Close the reader, unless it is in use."""
        with self._state:
            if self._reader and not self._reads:
                self._reader.close()
                self._reader = None
                self._state.notify_all()

    @contextmanager
    def reading(self, prepare: Callable[[Connection], None]) -> Iterator[Connection]:
        """Give a read-only cursor. `prepare` runs on a newly opened file. Do not nest reads."""
        with self._kept():
            with self._state:
                cursor = self._open_reader(prepare).cursor()
                self._reads += 1
            try:
                yield cursor
            finally:
                cursor.close()
                with self._state:
                    self._reads -= 1
                    self._last_read = time.monotonic()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Give the only connection to the file, once all readers and writers have left."""
        with self._kept(), self._write_turn:
            try:
                with closing(self._open_writer()) as connection:
                    yield connection
            finally:
                self._is_writing = False

    @contextmanager
    def _kept(self) -> Iterator[None]:
        self.keep(True)
        try:
            yield
        finally:
            self.keep(False)

    def _open_reader(self, prepare: Callable[[Connection], None]) -> Connection:
        """Return the shared reader, opened if need be. Writers that wait go first."""
        timeout = _Timeout(self._path, self._heartbeat)
        while True:
            if self._write_turn.locked() or self.writer_waiting.is_fresh():
                self.release()
            elif self._reader:
                return self._reader
            elif connection := self._connect(read_only=True):
                try:
                    prepare(connection)
                except BaseException:
                    connection.close()
                    raise
                self._reader = connection
                self._state.notify_all()
                return connection
            timeout.check()
            self._state.wait(_POLL)

    def _open_writer(self) -> Connection:
        """Open the file for writing, and ask readers to leave until that succeeds."""
        timeout = _Timeout(self._path, self._heartbeat)
        try:
            with self._state:
                while True:
                    self.release()
                    if not self._reader and (connection := self._connect(read_only=False)):
                        self._is_writing = True
                        return connection
                    timeout.check()
                    self.writer_waiting.touch()
                    self._state.wait(_POLL)
        finally:
            self.writer_waiting.remove()

    def _watch(self) -> None:
        """The monitor's loop. Work that is over within half a second gets no heartbeat."""
        last_beat, is_beating = time.monotonic(), False
        with self._state:
            while self._monitor:
                self._state.wait(2 * _POLL if self._reader else _STALE / 4)
                now = time.monotonic()
                is_wanted = self._reader and self.writer_waiting.is_fresh()
                if is_wanted or now - self._last_read > _IDLE:
                    self.release()
                if not (self._is_writing or (is_wanted and self._reads)):
                    if is_beating:
                        self._heartbeat.remove()
                    last_beat, is_beating = now, False
                elif now - last_beat > _STALE / 2:
                    self._heartbeat.touch()
                    last_beat, is_beating = now, True

    def _stop(self) -> None:
        """Close the reader, and wait for the monitor to end."""
        with self._state:
            monitor, self._monitor = self._monitor, None
            self.release()
            self._state.notify_all()
        if monitor and monitor.is_alive():
            monitor.join()

    def _connect(self, *, read_only: bool) -> Connection | None:
        """Open the file, or return None while it is locked."""
        # Readers in several processes must not spill into one folder.
        config = _CONFIG | {"temp_directory": f"{self._path}.{os.getpid()}.tmp"}
        try:
            before = _inode(self._path)
            # Without the prefix, DuckDB would also accept a CSV or SQLite file.
            connection = duckdb.connect(f"duckdb:{self._path}", read_only=read_only, config=config)
        except duckdb.Error as error:
            in_this_process = duckdb.ConnectionException | duckdb.ResourceInUseException
            phrases = ("Could not set lock", "used by another process", "already open in")
            if isinstance(error, in_this_process) or any(each in str(error) for each in phrases):
                return None
            if self._path.is_dir() or "not a valid DuckDB" in str(error):
                raise schema.foreign(self._path) from None
            raise CorpusError(
                f"Cannot open {self._path}: {error}. Check it, or use --db."
            ) from None
        if before not in (None, _inode(self._path)):  # Compacted meanwhile, so ours may be stale.
            connection.close()
            return None
        return connection


file_lock = cache(FileLock)


def _inode(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None


class _Marker:
    """An empty file whose age is a signal. It is only a courtesy, so a read-only folder is fine."""

    def __init__(self, path: str) -> None:
        self._path = Path(path)

    def touch(self) -> None:
        with suppress(OSError):
            self._path.touch()

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def is_fresh(self) -> bool:
        with suppress(OSError):
            return abs(time.time() - self._path.stat().st_mtime) < _STALE
        return False


class _Timeout:
    """Limits a wait for the lock. A heartbeat restarts the default limit, but not CORPUSDB_WAIT."""

    def __init__(self, path: Path, heartbeat: _Marker) -> None:
        self._path, self._heartbeat, self._has_warned = path, heartbeat, False
        self._started = self._last_beat = time.monotonic()

    def check(self) -> None:
        """Raise Busy if the time is up, and tell the user of a long wait."""
        now, value = time.monotonic(), os.environ.get("CORPUSDB_WAIT")
        if not value and self._heartbeat.is_fresh():
            self._last_beat = now
        try:
            limit = float(value or DEFAULT_WAIT)
        except ValueError:
            raise UsageError(f"CORPUSDB_WAIT must be a number of seconds, not {value!r}.") from None
        if now - self._last_beat >= limit:
            raise Busy(
                f"{self._path} is locked by another program or connection. Close that, "
                "or set CORPUSDB_WAIT to the number of seconds to wait for it."
            )
        if now - self._started > 2 and not self._has_warned:
            log.warning("Waiting for another program to release %s.", self._path.name)
            self._has_warned = True
