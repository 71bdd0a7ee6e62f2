"""What is remembered of ingested files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpusdb.store.database import Database


@dataclass(frozen=True)
class File:
    path: str
    digest: str
    recipe: dict[str, Any]  # All that decides its words besides its bytes.
    options: dict[str, Any]  # What the user asked for, which holds until they ask otherwise.
    metadata: dict[str, str]  # Its row in the metadata tables.
    id: int = 0


def stored_files(database: Database) -> list[File]:
    if not database.holds_corpus():
        return []
    with database.read() as session:
        rows = session.execute("SELECT path, digest, settings, id FROM _store.files")
    return [File(path, digest, **json.loads(text), id=id_) for path, digest, text, id_ in rows]


def source_paths(database: Database) -> set[Path]:
    """The absolute paths of all remembered texts, copies and metadata tables."""
    files = stored_files(database)
    tables = {file.options["table"] for file in files if "table" in file.options}
    return set(map(Path, tables | {file.path for file in files}))
