"""Keeps remembered paths true when the database's folder is moved or copied.

Paths are stored absolute, along with where the database was. Found elsewhere, it looks whether the
files under its old folder came along, and if so rewrites their paths.
"""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from corpusdb.store import documents
from corpusdb.store.files import File, absolute, read_files
from corpusdb.store.session import Session

_SAMPLE = 200  # Files that are looked up to find the old folder of a schema 1 database.


def follow(session: Session, was: Path | None, now: Path) -> None:
    """Record the database's new place. `was` is None if it never recorded one."""
    files = read_files(session)
    digests = {Path(file.path): file.digest for file in files}
    tables = {name: absolute(Path(name)) for name in {t for file in files for t in file.tables}}
    was = was or _former_place(digests, now)
    if was and was.parent != now.parent:
        moves = _moves(dict.fromkeys(tables.values(), "") | digests, was, now)
        new = {str(old): str(path) for old, path in moves.items()}
        new |= {name: str(moves[table]) for name, table in tables.items() if table in moves}
        moved = [_moved(file, new) for file in files if new.keys() & {file.path, *file.tables}]
        if moved:
            documents.move_files(session, moved, [f.path for f in files if f.path in new])
            documents.refresh(session)
    session.execute("UPDATE _store.about SET location = $path", path=str(now))


def _moved(file: File, new: dict[str, str]) -> File:
    tables = [entry | {"path": new.get(table, table)} for table, entry in file.tables.items()]
    options = file.options | ({"tables": tables} if tables else {})
    return replace(file, path=new.get(file.path, file.path), options=options)


def _moves(digests: dict[Path, str], was: Path, now: Path) -> dict[Path, Path]:
    """The new path of each file that came along with the database."""
    moves: dict[Path, Path] = {}
    seen: set[Path] = set()
    is_copy = os.path.exists(was)
    # From `old/data/x.duckdb` to `new/data/x.duckdb`, all of `old` may have become `new`.
    for level, (before, after) in enumerate(zip(was.parents, now.parents, strict=False)):
        found = _rebased(digests.keys() - seen, before, after)
        seen |= found.keys()
        arrived = {old for old, new in found.items() if _exists(new)}
        by_name = not level and is_copy and arrived and 2 * len(arrived) >= len(found)
        if by_name or any(not _exists(old) or _holds(found[old], digests[old]) for old in arrived):
            # What a copied folder lacks was deleted. What a moved one lacks may have stayed behind.
            came = (old for old in found if is_copy or old in arrived or not _exists(old))
            moves |= {old: found[old] for old in came}
        if before.name != after.name:
            break
    # Two files never get one path.
    staying = digests.keys() - moves.keys()
    while clashes := [old for old, new in moves.items() if new in staying]:
        staying |= set(clashes)
        moves = {old: new for old, new in moves.items() if old not in staying}
    return moves


def _former_place(digests: dict[Path, str], now: Path) -> Path | None:
    """Where a database was before it recorded its place, judging by the texts now beside it."""
    paths = sorted(digests)
    sample = paths[:: len(paths) // _SAMPLE + 1]
    if any(path.is_relative_to(now.parent) and _exists(path) for path in sample):
        return None
    found = Counter(
        folder
        for path in sample
        for folder in path.parents
        if _exists(now.parent / path.relative_to(folder))
    )
    for folder, count in found.most_common():
        moves = _rebased(sample, folder, now.parent)
        was_copied = os.path.exists(folder / now.name)
        if 2 * count >= len(moves) and (
            was_copied
            or any(not _exists(old) and _holds(new, digests[old]) for old, new in moves.items())
        ):
            return folder / now.name
    return None


def _rebased(paths: Iterable[Path], old: Path, new: Path) -> dict[Path, Path]:
    """The paths under the old folder, each with its counterpart under the new one."""
    return {path: new / path.relative_to(old) for path in paths if path.is_relative_to(old)}


def _exists(path: Path) -> bool:
    """Whether there is such a file, or the archive that it lies in."""
    archives = (parent for parent in path.parents if parent.suffix.lower() == ".zip")
    return os.path.isfile(path) or any(map(os.path.isfile, archives))


def _holds(path: Path, digest: str) -> bool:
    """Whether a file has these bytes. A packed one is judged by its name alone."""
    if path.suffix.lower() == ".gz" or not os.path.isfile(path):
        return _exists(path)
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == digest
    return False
