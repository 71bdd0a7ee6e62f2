"""Gives the passages that were left out. They are not stored, so the files are read again."""

from pathlib import Path

import polars as pl

from corpusdb.errors import CorpusError
from corpusdb.feedback import notice
from corpusdb.ingest.changes import ParseTask
from corpusdb.ingest.large_files import pieces_of
from corpusdb.ingest.reading import read_files
from corpusdb.ingest.sources import Source
from corpusdb.store.files import File

_PASSAGES = pl.List(pl.Struct({"reason": pl.String, "text": pl.String}))


def with_passages(summary: pl.DataFrame, files: list[File]) -> pl.DataFrame:
    """An ingest's summary with the column `passages`, which is null for a file that is not stored."""
    by_path = {file.path: file for file in files}
    passages = [
        _passages(by_path[path]) if path in by_path and status != "failed" else None
        for path, status in summary["file", "status"].iter_rows()
    ]
    return summary.with_columns(passages=pl.Series(passages, dtype=_PASSAGES))


def _passages(file: File) -> list[dict[str, str]] | None:
    source = Source(Path(file.path))
    try:
        is_large = ParseTask(source, file, source.content().size).is_large
        return [
            {"reason": reason, "text": text}
            for data in (pieces_of(source.path) if is_large else [source.read()])
            for document in read_files([(data, file.recipe)])[0].documents
            for reason, text in document.passages
        ]
    except CorpusError as error:
        notice(f"Cannot show what was left out of {file.path}: {error}.")
        return None
