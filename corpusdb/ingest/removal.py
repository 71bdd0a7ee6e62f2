"""Removes documents by name, and erases what deleted documents leave on the disk."""

from contextlib import suppress
from pathlib import Path

import polars as pl

from corpusdb.errors import CorpusError, UsageError, listing, retried
from corpusdb.feedback import notice
from corpusdb.store.compaction import compact, erasure_flag
from corpusdb.store.database import Database
from corpusdb.store.documents import changing, delete
from corpusdb.store.selection import match_names
from corpusdb.store.uploaded import delete_uploads

REWRITTEN_BYTES = 200_000_000  # A file of this size takes about five seconds to rewrite.


def remove(database: Database, patterns: list[str]) -> pl.DataFrame:
    if not patterns:
        raise UsageError("Name the documents to remove. `corpusdb documents` lists them.")
    try:
        with changing(database) as session:
            stored = session.frame("store/document_paths")
            doomed = stored.filter(pl.col("name").is_in(match_names(patterns, stored["name"])))
            delete(session, doomed["id"].to_list())
            # Both come before the commit, so that a kill leaves work that a second run finds.
            with suppress(OSError):
                erasure_flag(database).touch()
            _delete_uploads(database, doomed["path"], stored["path"])
    except CorpusError:
        finish_erasing(database)
        raise
    erase(database)
    return doomed.select(document="name", source="path").sort("document")


def _delete_uploads(database: Database, removed: pl.Series, stored: pl.Series) -> None:
    try:
        delete_uploads(database, removed.unique(), stored.unique())
    except OSError as error:
        notice(f"Removed text may remain in {error.filename}: {error.strerror}. Delete that file.")


def finish_erasing(database: Database) -> None:
    """Erase the text of a removal that was interrupted, if there was one."""
    if erasure_flag(database).exists() and database.path.exists():
        erase(database)


def erase(database: Database) -> None:
    """Rewrite the file, whose unused blocks hold deleted text, or say what is left."""
    path = database.path.resolve()
    remedy = (
        f"Removed text remains in unused parts of {path.name}. "
        "Run `corpusdb compact` on it before you hand it on."
    )
    if (status := path.stat()).st_size > REWRITTEN_BYTES:
        erasure_flag(database).unlink(missing_ok=True)
        notice(remedy)
        return
    try:
        with suppress(OSError):
            erasure_flag(database).touch()
        retried(lambda: compact(database.low_memory()))
    except CorpusError as error:
        notice(f"{error} {remedy}")
    if status.st_nlink > 1:
        notice(f"Removed text remains in the other hard links of {path.name}. Delete them.")
    if spools := sorted(path.parent.glob(".corpusdb-*")):
        notice(
            f"Removed text may remain in {listing(spools)}. Delete that if no ingest is running."
        )


def notice_returns(removed: pl.DataFrame) -> None:
    """Say which removed documents still have a source, from which an ingest would restore them."""
    from corpusdb.ingest import archives

    with archives.kept_open():
        present = [path for path in removed["source"].unique() if not archives.is_gone(Path(path))]
    returning = removed.filter(pl.col("source").is_in(present))
    if returning.height:
        sources = returning["source"].unique(maintain_order=True)
        notice(
            f"{listing(returning['document'], 3)} will return with the next ingest of "
            f"{listing(sources, 3)}. To prevent that, take the text out of what you ingest."
        )
