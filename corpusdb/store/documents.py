"""Adds, moves and removes stored files and their documents."""

import json
import secrets
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import polars as pl

from corpusdb.store import fields, index_files, removed, results, schema
from corpusdb.store.edits import corrections, field_edits, inheritance
from corpusdb.store.files import File
from corpusdb.store.names import unique_names
from corpusdb.store.session import Session
from corpusdb.store.words import word_ids

if TYPE_CHECKING:
    from corpusdb.store.database import Database
    from corpusdb.text.frames import Frames

_DOCUMENT_TABLES = ("sections", "spans", "sentences", "occurrences", "dependencies", "frequencies")


@dataclass(frozen=True)
class Entry:
    """A parsed document's file, language and metadata: all but its text and words."""

    file: File
    part: str
    language: str
    lemmatizer: str
    metadata: dict[str, str]


@dataclass
class Receipt:
    """What `add` found while storing, for the summary of the ingest."""

    already_stored: set[str] = field(default_factory=set)  # Paths that another ingest got to first.
    returned: set[int] = field(default_factory=set)  # Documents that the user had removed.


@contextmanager
def changing(database: Database) -> Iterator[Session]:
    """Open a transaction that changes documents. At its end, `refresh` runs."""
    with database.write() as session:
        yield session
        refresh(session)


def refresh(session: Session) -> None:
    """Bring the documents' names and the typed fields up to date."""
    rows = session.rows("store/document_paths")
    names = unique_names([(label, part) for *_, label, part in rows])
    renamed = [(row, new) for row, new in zip(rows, names, strict=True) if row[1] != new]
    if renamed:
        results.forget_cross_document_results(
            session, [row[0] for row, _ in renamed if row[1] is not None]
        )
        pairs = [(row[0], new) for row, new in renamed]
        session.rows("store/rename", renamed=pl.DataFrame(pairs, ["id", "name"], orient="row"))
    fields.define_documents_view(session)
    schema.revise(session)


def add(session: Session, entries: list[Entry], pieces: Iterable[Frames], receipt: Receipt) -> None:
    """Store parsed documents, in place of any from the same path, whose edits they take over.

    In every piece, document i is entry i. Their `documents` frames together have a row an entry.
    """
    files = list({entry.file.path: entry.file for entry in entries}.values())
    file_ids = dict(zip([f.path for f in files], session.new_ids(len(files)), strict=True))
    staged = _file_frame(files, list(file_ids.values()))
    receipt.already_stored |= {path for (path,) in session.rows("store/same_files", staged=staged)}
    session.append("files", staged)

    ids = session.new_ids(len(entries))
    returned = removed.unmark(session, [(entry.file.path, entry.part) for entry in entries])
    receipt.returned |= {ids[index] for index in returned}
    session.append(
        "documents",
        _store_contents(session, pieces, ids.start)
        .hstack(field_edits.as_columns([entry.metadata | entry.file.metadata for entry in entries]))
        .with_columns(
            id=pl.Series(ids),
            file_id=pl.Series([file_ids[entry.file.path] for entry in entries]),
            part=pl.Series([entry.part for entry in entries]),
            language=pl.Series([entry.language for entry in entries]),
            lemmatizer=pl.Series([entry.lemmatizer for entry in entries]),
            own_metadata=pl.Series([json.dumps(entry.metadata) for entry in entries]),
            stamp=pl.Series([secrets.randbits(64) for _ in entries], dtype=pl.UInt64),
        ),
    )
    inheritance.pass_on(session, staged["id", "path"])
    corrections.apply(session, list(ids))
    forget_files(session, list(file_ids), spared=set(file_ids.values()))


def _store_contents(session: Session, pieces: Iterable[Frames], first_id: int) -> pl.DataFrame:
    """Store the documents' contents, and return their sizes."""
    sizes, frequencies = [], []
    for frames in pieces:
        ids = word_ids(session, frames.words)
        sizes.append(frames.documents)
        for table in _DOCUMENT_TABLES:
            frame: pl.DataFrame = getattr(frames, table)
            frame = frame.with_columns(document_id=pl.col("document") + first_id).drop("document")
            if "word" in frame.columns:
                frame = frame.with_columns(word_id=ids.gather(frame["word"])).drop("word")
            if table == "frequencies":
                frequencies.append(frame)
            else:
                session.append(table, frame)
    # A long document counts a word once in each of its pieces.
    by_word = pl.concat(frequencies).group_by("document_id", "word_id")
    merged = by_word.agg(pl.col("frequency").sum(), pl.col("first_position").min())
    # This order packs tightest: most counts are 1 or 2, and a word's rows stand together.
    order = [pl.col("frequency").clip(0, 3), pl.col("word_id"), pl.col("document_id")]
    session.append("frequencies", merged.sort(order))
    return pl.concat(sizes)


def update_files(session: Session, files: list[File]) -> None:
    """Store new paths, options and metadata for these files. Other files at their paths go."""
    if not files:
        return
    by_id = {file.id: file for file in files}
    forget_files(session, [file.path for file in files], spared=by_id)
    session.rows("store/update_files", staged=_file_frame(files, list(by_id)))
    rows = session.rows("store/file_documents", files=list(by_id))
    field_edits.apply(session, [id_ for (id_,) in rows])


def add_copies(session: Session, copies: list[File]) -> None:
    """Record duplicate files, which get no documents. Earlier files at their paths go."""
    if copies:
        forget_files(session, [copy.path for copy in copies])
        session.append("copies", _file_frame(copies, [0] * len(copies)).drop("id", "label"))


def move_files(session: Session, files: list[File], old_paths: list[str]) -> None:
    """Record new paths of stored files and copies."""
    session.rows("store/delete_copies", paths=_path_frame(old_paths))
    update_files(session, [file for file in files if file.id])
    add_copies(session, [file for file in files if not file.id])


def forget_files(session: Session, paths: list[str], spared: Container[int] = ()) -> None:
    """Delete the files and copies at these paths with their documents, but for `spared` ids."""
    if not paths:
        return
    session.rows("store/delete_copies", paths=_path_frame(paths))
    rows = session.rows("store/documents_at", paths=_path_frame(paths))
    if ids := [id_ for id_, file_id in rows if file_id not in spared]:
        _delete(session, ids)


def delete(session: Session, ids: list[int]) -> None:
    """Delete documents for `remove`. No copy takes their place, and ingest says if they return."""
    removed.mark(session, session.rows("store/document_sources", documents=ids))
    session.rows("store/spoil_recipes", documents=ids)
    session.rows("edits/disown_absent", documents=ids)
    _delete(session, ids)
    session.rows("store/delete_lone_copies")


def _delete(session: Session, ids: list[int]) -> None:
    """Delete documents with their contents, results and edits, and unused files and words."""
    names = inheritance.edited(session)
    results.forget_documents(session, ids)
    index_files.forget(session, ids)  # Before the commit, so that no kill can leave their words.
    chosen = "IN (SELECT unnest($ids))"
    for table in _DOCUMENT_TABLES:
        session.execute(f"DELETE FROM _store.{table} WHERE document_id {chosen}", ids=ids)
    session.execute(f"DELETE FROM _store.documents WHERE id {chosen}", ids=ids)
    session.rows("store/delete_empty_files")
    session.rows("store/delete_unused_words")
    inheritance.erase_orphans(session, names)


def _path_frame(paths: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"path": paths}, schema={"path": pl.String})


def _file_frame(files: list[File], ids: list[int]) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "id": ids,
            "path": [file.path for file in files],
            "label": ["/".join(filter(None, [f.path, f.options.get("name")])) for f in files],
            "digest": [file.digest for file in files],
            "settings": [
                json.dumps({"recipe": f.recipe, "options": f.options, "metadata": f.metadata})
                for f in files
            ],
        }
    )
