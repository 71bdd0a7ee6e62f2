"""Brings the index up to date after an ingest."""

from corpusdb.feedback import Progress
from corpusdb.index.index import Index
from corpusdb.parallel import Workers
from corpusdb.search.word_table import WordTable
from corpusdb.store.database import Database
from corpusdb.store.index_files import IndexFolder


def prepare(database: Database, progress: Progress, workers: Workers, documents_read: int) -> None:
    """Index the new words and, if most of a large corpus is new, list its distinct words too.

    That list takes time in proportion to the whole corpus, so else it waits for the first search.
    """
    index = Index.of(database, progress, workers)
    if len(index.segments) > 1 and 2 * documents_read > len(index.ids):
        with database.read() as session:
            WordTable.open(IndexFolder(database.path), session)
