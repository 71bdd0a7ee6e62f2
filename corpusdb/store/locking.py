"""Opens the database file, and shares its one lock fairly between readers and writers.

DuckDB lets one process write or several read. A writer that has to wait keeps a flag file fresh
beside the database. Readers that see it finish what they are doing, close the file and wait.
Whoever is long at work keeps another flag fresh, so that those who wait do not give up.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import duckdb

from corpusdb.errors import Busy, CorpusError, UsageError
from corpusdb.feedback import notice
from corpusdb.store import schema

DEFAULT_WAIT = 15.0
_IDLE = 0.25  # Seconds for which an unused reader stays open.
_STALE = 1.0  # A flag this old was left by a writer that died.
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
    """The one way to a database file in this process. Get it from `file_lock`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._flag = Path(f"{path}.waiting")
        self._busy = Path(f"{path}.busy")
        self._state = threading.Condition()
        self._reader: Connection | None = None
        self._users = self._keepers = self._writers = 0
        self._writing = threading.Lock()
        self._last_used = 0.0
        self._was_in_the_way = False
        self._watcher: threading.Thread | None = None
        self._watchers: list[threading.Thread] = []  # Also earlier ones, which may be ending.

    def keep(self, wanted: bool) -> None:
        """While anyone wants it, the reader stays open unless it is idle or in a writer's way."""
        with self._state:
            self._keepers += 1 if wanted else -1
            self._release_if(not self._keepers)
            ending = [each for each in self._watchers if each is not self._watcher]
        for thread in ending:
            thread.join()

    def release(self) -> None:
        """Close the reader, unless it is in use."""
        with self._state:
            self._release_if(True)

    @contextmanager
    def reading(self, prepare: Callable[[Connection], None]) -> Iterator[Connection]:
        """`prepare` runs on a newly opened file. Reads must not be nested."""
        with self._state:
            waiting = _Waiting(self._path, self._busy)
            while True:
                wanted = self._writers or self.is_flagged()
                self._release_if(bool(wanted))
                if not wanted and (self._reader or self._open_reader(prepare)):
                    break
                waiting.check()
                self._state.wait(_POLL)
            assert self._reader
            cursor = self._reader.cursor()
            self._users += 1
        try:
            yield cursor
        finally:
            cursor.close()
            with self._state:
                self._users -= 1
                self._last_used = time.monotonic()
                self._release_if(not (self._keepers and self._watcher) or self._writers > 0)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._state:
            self._writers += 1
        try:
            with (
                self._writing,
                ExitStack() as heartbeat,
                closing(self._open_writer()) as connection,
            ):
                done = threading.Event()
                beating = threading.Thread(target=self._beat, args=[done], daemon=True)
                heartbeat.callback(lambda: beating.join() if beating.is_alive() else None)
                heartbeat.callback(done.set)
                beating.start()
                yield connection
        finally:
            with self._state:
                self._writers -= 1
                self._state.notify_all()

    def _beat(self, done: threading.Event) -> None:
        while not done.wait(_STALE / 2):
            _raise(self._busy)
        _lower(self._busy)

    def _open_writer(self) -> Connection:
        waiting = _Waiting(self._path, self._busy)
        try:
            while True:
                with self._state:
                    self._release_if(True)
                    if not self._reader and (connection := self._connect(read_only=False)):
                        return connection
                waiting.check()
                _raise(self._flag)
                time.sleep(_POLL)
        finally:
            _lower(self._flag)

    def _open_reader(self, prepare: Callable[[Connection], None]) -> bool:
        if not (connection := self._connect(read_only=True)):
            return False
        try:
            prepare(connection)
        except BaseException:
            connection.close()
            raise
        self._reader = connection
        if self._keepers and threading.main_thread().is_alive():
            # Not a daemon: Python would kill that inside DuckDB as it exits, and abort.
            self._watcher = threading.Thread(target=self._watch)
            self._watcher.start()
            self._watchers = [*filter(threading.Thread.is_alive, self._watchers), self._watcher]
        return True

    def _watch(self) -> None:
        """Close the reader when it is idle or in a writer's way, or when the program ends."""
        this = threading.current_thread()
        with self._state:
            while not self._state.wait_for(lambda: self._watcher is not this, 2 * _POLL):
                if (is_wanted := self.is_flagged()) and self._users:
                    _raise(self._busy)
                    self._was_in_the_way = True
                if is_ending := not threading.main_thread().is_alive():
                    self._watcher = None
                is_idle = time.monotonic() - self._last_used > _IDLE
                self._release_if(is_wanted or is_idle or is_ending)

    def _release_if(self, condition: bool) -> None:
        if condition and self._reader and not self._users:
            self._reader.close()
            self._reader = self._watcher = None
            if self._was_in_the_way:
                _lower(self._busy)
                self._was_in_the_way = False
            self._state.notify_all()

    def ask_readers_to_leave(self, wanted: bool) -> None:
        """Make other processes close the file. The request lapses after a second."""
        (_raise if wanted else _lower)(self._flag)

    def is_flagged(self) -> bool:
        """Whether a writer is waiting."""
        return _is_raised(self._flag)

    def _connect(self, *, read_only: bool) -> Connection | None:
        """None while the file is locked."""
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
        if before not in (
            None,
            _inode(self._path),
        ):  # Compacted meanwhile: we may hold the old file.
            connection.close()
            return None
        return connection


file_lock = cache(FileLock)


def _inode(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None


def _raise(flag: Path) -> None:
    with suppress(OSError):
        flag.touch()


def _lower(flag: Path) -> None:
    with suppress(OSError):
        flag.unlink()


def _is_raised(flag: Path) -> bool:
    try:
        return abs(time.time() - flag.stat().st_mtime) < _STALE
    except OSError:
        return False


class _Waiting:
    def __init__(self, path: Path, busy: Path) -> None:
        self._path, self._busy, self._told = path, busy, False
        self._started = self._last_sign = time.monotonic()

    def check(self) -> None:
        """A limit that the user set holds even while another corpusdb is at work."""
        now, value = time.monotonic(), os.environ.get("CORPUSDB_WAIT")
        if not value and _is_raised(self._busy):
            self._last_sign = now
        try:
            patience = float(value or DEFAULT_WAIT)
        except ValueError:
            raise UsageError(f"CORPUSDB_WAIT must be a number of seconds, not {value!r}.") from None
        if now - self._last_sign >= patience:
            raise Busy(
                f"{self._path} is locked by another program or connection. Close that, "
                "or set CORPUSDB_WAIT to the number of seconds to wait for it."
            )
        if now - self._started > 2 and not self._told:
            notice(f"Waiting for another program to release {self._path.name}.")
            self._told = True
