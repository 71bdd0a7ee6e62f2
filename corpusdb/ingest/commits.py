"""Stores parsed documents, many at a time and only whole."""

import time
from collections.abc import Iterable, Iterator

from corpusdb.ingest.parse import Parsed
from corpusdb.store import documents
from corpusdb.store.database import Database
from corpusdb.text.frames import concatenate

# Each commit has a fixed cost, but what is not committed takes memory and is lost in a crash.
COMMIT_ROWS = 4_500_000
COMMIT_SECONDS = 10


def commit_all(database: Database, batches: Iterable[Parsed], exists: bool) -> Iterator[Parsed]:
    """Gives each batch as it comes. All are stored once the last has been given."""
    waiting: list[Parsed] = []
    rows, committed = 0, time.monotonic()
    for parsed in batches:
        yield parsed
        if not parsed.frames:
            continue
        if not exists:  # Now, while the workers are still busy.
            database.create()
            exists = True
        waiting.append(parsed)
        # Short documents have nearly as many counts as words, and those are dearer to store.
        rows += parsed.frames.occurrences.height + 2 * parsed.frames.frequencies.height
        if rows >= COMMIT_ROWS or time.monotonic() - committed > COMMIT_SECONDS:
            _commit(database, waiting)
            waiting, rows, committed = [], 0, time.monotonic()
    if waiting:
        _commit(database, waiting)


def _commit(database: Database, batches: list[Parsed]) -> None:
    merged = concatenate([batch.frames for batch in batches if batch.frames])
    replaced = [id_ for batch in batches for job in batch.done for id_ in job.replaces]
    with documents.changing(database) as session:
        documents.delete_files(session, replaced)
        documents.add(session, [entry for batch in batches for entry in batch.entries], [merged])
