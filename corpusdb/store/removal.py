"""Removes documents by name."""

import polars as pl

from corpusdb.errors import UsageError
from corpusdb.store.database import Database
from corpusdb.store.documents import changing, delete
from corpusdb.store.selection import match_names


def remove(database: Database, patterns: list[str]) -> pl.DataFrame:
    if not patterns:
        raise UsageError("Name the documents to remove. `corpusdb documents` lists them.")
    with changing(database) as session:
        stored = session.frame("store/document_paths")
        doomed = stored.filter(pl.col("name").is_in(match_names(patterns, stored["name"])))
        delete(session, doomed["id"].to_list())
    return doomed.select(document="name", source="path").sort("document")
