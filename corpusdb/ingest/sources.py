"""Expands the paths that the user gave into the files to read."""

import glob
import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import notice

SUFFIXES = (".txt", ".text", ".utf8", ".utf-8", ".xml", ".tei")
TABLE_NAMES = ("metadata.csv", "metadata.tsv")
MAX_FILE_BYTES = 1 << 30


@dataclass(frozen=True)
class Source:
    path: Path
    depth: int = 0  # How many folders below the one that the user named.

    def read(self) -> bytes:
        try:
            if self.path.stat().st_size > MAX_FILE_BYTES:
                raise CorpusError(f"it is larger than {MAX_FILE_BYTES >> 30} GB. Split it")
            return self.path.read_bytes()
        except OSError as error:
            raise CorpusError(f"it cannot be read: {error.strerror}") from None


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass
class Found:
    sources: dict[Path, Source] = field(default_factory=dict)
    failures: dict[Path, str] = field(default_factory=dict)
    trees: list[Path] = field(default_factory=list)  # Folders that were searched to any depth.
    folders: set[Path] = field(default_factory=set)  # Folders of the files named one by one.

    def covers(self, path: Path) -> bool:
        """Whether the user's paths speak for the place where this file was."""
        return path.parent in self.folders or any(map(path.is_relative_to, self.trees))


def find(arguments: list[str], database: Path, table: Path | None) -> Found:
    found = Found()
    skipped: list[Path] = []
    for argument in arguments:
        path = Path(argument).expanduser()
        names = [str(path)] if os.path.exists(path) else glob.glob(str(path), recursive=True)
        matches = sorted(map(Path, names))
        if not matches:
            cause = "no file matches it" if glob.has_magic(argument) else "there is no such file"
            found.failures[_absolute(path)] = f"{cause}. Check the path"
        for match in matches:
            if match.is_dir():
                found.trees.append(match.resolve())
                for source in _walk(match.resolve(), found):
                    if source.path.name.lower().endswith(SUFFIXES):
                        _add(found, source)
                    else:
                        skipped.append(source.path)
            else:
                found.folders.add(_absolute(match).parent)
                _add(found, Source(_absolute(match)))

    # Reading the database would also drop its lock, and tables describe texts without being one.
    own = {database.resolve(), Path(f"{database.resolve()}.wal"), table and _absolute(table)}
    for path in [*found.sources]:
        if path in own or path.name.lower() in TABLE_NAMES:
            del found.sources[path]
    if unknown := [p.name for p in skipped if p not in own and p.name.lower() not in TABLE_NAMES]:
        notice(f"Skipped files of unknown kinds: {listing(unknown)}. Name one to read it as text.")
    return found


def _absolute(path: Path) -> Path:
    """A link to a file keeps its own name."""
    return path.absolute().parent.resolve() / path.name


def _add(found: Found, source: Source) -> None:
    path = source.path
    if any("\ud800" <= char <= "\udfff" for char in str(path)):
        readable = Path(os.fsencode(path).decode(errors="replace"))
        found.failures[readable] = "its path is not valid UTF-8. Rename it"
    elif not path.is_file():
        found.failures[path] = "it is not an ordinary file. Save its text to one"
    elif path not in found.sources or found.sources[path].depth < source.depth:
        found.sources[path] = source


def _walk(root: Path, found: Found) -> Iterator[Source]:
    def unreadable(error: OSError) -> None:
        found.failures[Path(error.filename)] = f"it cannot be read: {error.strerror}"

    seen = set()
    for folder, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:  # A link that leads back up.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filter(_is_visible, folders))
        depth = len(Path(folder).parts) - len(root.parts)
        for name in sorted(filter(_is_visible, files)):
            yield Source(Path(folder, name), depth)


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX"))
