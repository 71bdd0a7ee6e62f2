"""Rewrites the database file, which gives back space and leaves nothing of what was deleted."""

import os
import shutil
import time
from contextlib import suppress
from glob import escape
from pathlib import Path

import polars as pl

from corpusdb.errors import Changed, CorpusError
from corpusdb.store.database import Database
from corpusdb.store.session import Session, literal, quoted

_REPLACE_TIMEOUT = 5.0  # Seconds to wait for other programs to close the file, on Windows.


def compact(database: Database) -> pl.DataFrame:
    """Copy everything into a new file, which replaces the old one once it is complete."""
    path = database.path.resolve()
    draft = Path(f"{path}.compacting")
    with database.exclusive() as session:
        try:
            _discard(draft)  # A killed run may have left one.
            _discard_spills(path)
            session.execute("CHECKPOINT")
            before = path.stat()
            [(name,)] = session.execute("SELECT current_database()")
            session.execute(f"ATTACH {literal(str(draft))} AS _compacted (TYPE duckdb)")
            _copy_permissions(path, draft)
            session.execute(
                f"COPY FROM DATABASE {quoted(name)} TO _compacted; CHECKPOINT _compacted"
            )
            try:
                _replace_open(session, name, draft, path)
            except PermissionError:  # Windows refuses to replace an open file, so close first.
                session.connection.close()
                try:
                    _replace_closed(database, before, draft, path)
                finally:
                    database.lock.writer_waiting.remove()
            erasure_flag(database).unlink(missing_ok=True)
        except OSError as error:
            raise CorpusError(
                f"Cannot compact {path}: {error.strerror}. It is unchanged."
            ) from None
        finally:
            _discard(draft)
    sizes = {"before": [before.st_size], "after": [path.stat().st_size]}
    return pl.DataFrame({"file": [str(path)], **sizes})


def erasure_flag(database: Database) -> Path:
    """Return the path of an empty file that exists from a removal until the rewrite that follows it."""
    return Path(f"{database.path.resolve()}.erasing")


def _replace_open(session: Session, name: str, draft: Path, path: Path) -> None:
    """Swap the files while both are locked, so that nobody can write to the old one."""
    draft.replace(path)
    time.sleep(0.05)  # A process that has just opened the old file must still find it locked.
    # The old file closes first: later, the name of its .wal file may belong to another writer.
    session.execute(f"USE _compacted; DETACH {quoted(name)}")


def _replace_closed(database: Database, before: os.stat_result, draft: Path, path: Path) -> None:
    """Swap the files once nobody has the old one open, unless it has been written since."""
    deadline = time.monotonic() + _REPLACE_TIMEOUT
    while True:
        database.lock.writer_waiting.touch()
        if path.stat().st_mtime_ns != before.st_mtime_ns or Path(f"{path}.wal").exists():
            raise Changed
        try:
            draft.replace(path)
            return
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _copy_permissions(path: Path, draft: Path) -> None:
    """Give the draft the file's group, owner, mode and access list, as far as we may."""
    if hasattr(os, "chown"):
        old = path.stat()
        with suppress(PermissionError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    shutil.copystat(path, draft)


def _discard(draft: Path) -> None:
    """Delete a draft and its .wal file."""
    for file in (draft, Path(f"{draft}.wal")):
        file.unlink(missing_ok=True)


def _discard_spills(path: Path) -> None:
    """Delete the temporary folders of killed processes. Under the write lock no other is in use."""
    for folder in path.parent.glob(f"{escape(path.name)}.*.tmp"):
        process = folder.name.removeprefix(f"{path.name}.").removesuffix(".tmp")
        if process.isdecimal() and int(process) != os.getpid():
            shutil.rmtree(folder, ignore_errors=True)
