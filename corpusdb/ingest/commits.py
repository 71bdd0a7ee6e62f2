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


def commit_all(
    database: Database, batches: Iterable[Parsed], exists: bool, receipt: documents.Receipt
) -> Iterator[Parsed]:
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
            _commit(database, waiting, receipt)
            waiting, rows, committed = [], 0, time.monotonic()
    if waiting:
        _commit(database, waiting, receipt)


def _commit(database: Database, batches: list[Parsed], receipt: documents.Receipt) -> None:
    merged = concatenate([batch.frames for batch in batches if batch.frames])
    entries = [entry for batch in batches for entry in batch.entries]
    with documents.changing(database) as session:
        documents.add(session, entries, [merged], receipt)
