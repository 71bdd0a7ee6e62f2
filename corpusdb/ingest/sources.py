"""Expands the paths that the user gave into the files to read."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import notice
from corpusdb.ingest import archives
from corpusdb.readers.formats import KINDS, kind_of
from corpusdb.readers.packages import check_size

SUFFIXES = (*KINDS, ".zip")
TABLE_NAMES = ("metadata.csv", "metadata.tsv", "metadata.xlsx")

_SURROGATE = re.compile("[\ud800-\udfff]")
_OWN_REPORT = b'<meta name="generator" content="corpusdb'


@dataclass(frozen=True)
class Source:
    path: Path
    depth: int = 0  # How many folders below the one that the user named.

    def read(self) -> bytes:
        return archives.read(self.path)

    @property
    def is_bare(self) -> bool:
        """Whether its bytes are those of a file, with nothing to unpack."""
        return self.path.suffix.lower() != ".gz" and os.path.isfile(self.path)

    def fingerprint(self) -> tuple[str, int]:
        """Its digest and size. A large file is not held in memory for that."""
        with suppress(OSError):  # Reading it gives the cause.
            if (size := self.path.stat().st_size) > 10_000_000 and self.is_bare:
                check_size(size)
                with self.path.open("rb") as file:
                    return hashlib.file_digest(file, "sha256").hexdigest(), size
        data = self.read()
        return digest(data), len(data)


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


def find(arguments: list[str], database: Path, tables: set[Path]) -> Found:
    found = Found()
    # Reading the database would also drop its lock, and tables describe texts without being one.
    own = {database.resolve(), Path(f"{database.resolve()}.wal"), *map(_absolute, tables)}
    unknown = []
    for argument in arguments:
        for source, named in _expand(argument, found):
            name = source.path.name
            if source.path in own or name.lower() in TABLE_NAMES or _is_own_report(source.path):
                continue
            if named or kind_of(name):
                _add(found, source)
            else:
                unknown.append(name)
    if unknown:
        notice(f"Skipped files of unknown kinds: {listing(unknown)}. Name one to read it as text.")
    return found


def _expand(argument: str, found: Found) -> Iterator[tuple[Source, bool]]:
    """Each file, and whether the user named it."""
    if argument.lower().startswith("gutenberg:"):
        from corpusdb.ingest.mirror import fetch

        try:
            yield Source(fetch(argument.partition(":")[2])), True
        except CorpusError as error:
            found.failures[Path(argument)] = str(error)
        return
    path = Path(argument).expanduser()
    names = [str(path)] if os.path.exists(path) else glob.glob(str(path), recursive=True)
    if not names:
        cause = "no file matches it" if glob.has_magic(argument) else "there is no such file"
        found.failures[_absolute(path)] = f"{cause}. Check the path"
    for match in sorted(map(Path, names)):
        if is_folder := match.is_dir():
            found.trees.append(match.resolve())
        else:
            found.folders.add(_absolute(match).parent)
        for source in _walk(match.resolve(), found) if is_folder else [Source(_absolute(match))]:
            if archives.is_zip(source.path) and source.path.is_file():
                found.trees += [] if is_folder else [source.path]
                yield from ((each, False) for each in _members(source, found))
            else:
                yield source, not is_folder


def _members(archive: Source, found: Found) -> Iterator[Source]:
    for path in archives.files_in(archive.path, found.failures):
        inside = path.parts[len(archive.path.parts) :]
        if all(map(_is_visible, inside)):
            yield Source(path, archive.depth + len(inside))


def _is_own_report(path: Path) -> bool:
    if not path.name.lower().endswith(".html") or not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            return _OWN_REPORT in file.read(2000)
    except OSError:
        return False  # Reading it as a text gives the cause.


def _absolute(path: Path) -> Path:
    """A link to a file keeps its own name."""
    return path.absolute().parent.resolve() / path.name


def _add(found: Found, source: Source) -> None:
    path = source.path
    if _SURROGATE.search(str(path)):
        readable = Path(os.fsencode(path).decode(errors="replace"))
        found.failures[readable] = "its path is not valid UTF-8. Rename it"
    elif not os.path.isfile(path) and os.path.lexists(path):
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
        depth = len((parent := Path(folder)).parts) - len(root.parts)
        for name in sorted(filter(_is_visible, files)):
            yield Source(parent / name, depth)


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX"))
