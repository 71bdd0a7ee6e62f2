"""The folder beside the database that holds uploaded files."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path, PurePath

from corpusdb.store.database import Database

_UPLOAD_NAME = re.compile(r"[0-9a-f]{16}\.[\w.]+")


def upload_folder(database: Database) -> Path:
    return Path(f"{database.path.resolve()}.uploads")


def upload_of(source: str) -> str | None:
    """The name of the upload that a source path is or lies in; None for other sources."""
    if ".uploads" not in source:
        return None
    pairs = pairwise(PurePath(source).parts)
    return next((b for a, b in pairs if a.endswith(".uploads") and _UPLOAD_NAME.fullmatch(b)), None)


def delete_uploads(database: Database, removed: Iterable[str], kept: Iterable[str]) -> None:
    """Delete the uploads that hold a removed source, and those that no kept source comes from."""
    folder = upload_folder(database)
    if not folder.is_dir():
        return
    arriving = {marker.name for marker in folder.glob(".*/*")}
    needed = (set(map(upload_of, kept)) | arriving) - set(map(upload_of, removed))
    for file in folder.iterdir():
        if _UPLOAD_NAME.fullmatch(file.name) and file.name not in needed:
            file.unlink(missing_ok=True)
