"""The records of ingested files: path, digest, options and metadata."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from corpusdb.store.session import Session

if TYPE_CHECKING:
    from corpusdb.store.database import Database


class TableRow(TypedDict):
    """A file's row in a table that was given with --metadata."""

    path: str  # The table's.
    depth: int  # How many folders the file lies below the one that was named with the table.
    row: dict[str, str]


@dataclass(frozen=True)
class File:
    """An ingested file, or a copy of one."""

    path: str  # Absolute.
    digest: str
    recipe: dict[str, Any]  # The settings that decide its words, such as reader and lemmatiser.
    options: dict[str, Any]  # What the user asked for, which holds until they ask otherwise.
    metadata: dict[str, str]  # Its rows in the metadata tables, merged.
    id: int = 0  # 0 if it has no documents: it is not stored yet, or is a copy of another file.

    @property
    def tables(self) -> dict[str, TableRow]:
        """Its row in each table given with --metadata, by the table's path. The latest is last."""
        return {entry["path"]: entry for entry in self.options.get("tables", ())}


def read_files(session: Session) -> list[File]:
    """Every remembered file, copies too."""
    rows = session.rows("store/files")
    return [File(path, digest, **json.loads(text), id=id_) for path, digest, text, id_ in rows]


def remembered_files(database: Database) -> list[File]:
    """Every remembered file, or none if there is no corpus yet."""
    if not database.holds_corpus():
        return []
    with database.read() as session:
        return read_files(session)


def stored_files(database: Database) -> list[File]:
    """The files that have documents."""
    return [file for file in remembered_files(database) if file.id]


def source_paths(database: Database) -> set[Path]:
    """The absolute paths of all remembered texts, copies and metadata tables."""
    files = remembered_files(database)
    return set(map(Path, {path for file in files for path in (file.path, *file.tables)}))


def absolute(path: Path) -> Path:
    """The path in its stored form: links to folders are resolved, a link to a file is not."""
    return path.absolute().parent.resolve() / path.name
