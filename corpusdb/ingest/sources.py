"""Expands the paths that the user gave into the files to read."""

import glob
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import notice
from corpusdb.ingest import archives, own_output
from corpusdb.readers.formats import KINDS, kind_of
from corpusdb.readers.packages import check_size
from corpusdb.store.files import absolute

SUFFIXES = (*KINDS, ".zip")
TABLE_NAMES = ("metadata.csv", "metadata.tsv", "metadata.xlsx", "metadata.xls", "metadata.ods")
# Shorter files, such as two answers "No comment.", may be alike by chance.
DISTINCTIVE_BYTES = 200

_BESIDE_DATABASE = ("", ".wal", ".waiting", ".busy")
_SURROGATE = re.compile("[\ud800-\udfff]")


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

    def content(self) -> Content:
        """Its digest and size. A large file is not held in memory for that."""
        name, most, data = self.path.name, own_output.END_BYTES, None
        if not name.lower().endswith(".gz"):
            # An archive's member cannot be opened. For a bad file, `read` gives the cause.
            with suppress(OSError), open(self.path, "rb", buffering=0) as file:
                check_size(size := os.fstat(file.fileno()).st_size)
                if size > 10_000_000:
                    start = file.read(most)
                    file.seek(-most, os.SEEK_END)
                    is_result = own_output.is_result(name, start, file.read())
                    file.seek(0)
                    value = hashlib.file_digest(file, "sha256").hexdigest()
                    return Content(self, value, size, is_result)
                data = file.read()
        data = self.read() if data is None else data
        is_result = own_output.is_result(name, data[:most], data[-most:])
        return Content(self, digest(data), len(data), is_result)


class Content(NamedTuple):
    """What a file holds now."""

    source: Source
    digest: str
    size: int
    is_result: bool  # Whether corpusdb wrote it with --output.

    @property
    def is_distinctive(self) -> bool:
        """Whether another file with the same bytes must be a copy."""
        return self.size >= DISTINCTIVE_BYTES


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass
class FoundFiles:
    """The files that the user's paths give, and the places that they speak for."""

    uploads: Path  # The folder in which the server keeps this corpus's uploads.
    sources: dict[Path, Source] = field(default_factory=dict)
    named: set[Path] = field(default_factory=set)  # The sources that no folder gave.
    failures: dict[Path, str] = field(default_factory=dict)
    trees: set[Path] = field(default_factory=set)  # Folders that were searched to any depth.
    patterns: list[Path] = field(default_factory=list)  # Globs, made absolute.
    folders: set[Path] = field(default_factory=set)  # Folders of the files named one by one.

    def covers(self, path: str) -> bool:
        """Whether the user named a folder or a pattern that would give this file."""
        file = Path(path)
        is_named = not self.trees.isdisjoint(file.parents) or any(
            _matches(file.parts, pattern.parts) for pattern in self.patterns
        )
        # A link that leads nowhere, as to a drive that is away, says nothing of the files behind it.
        return is_named and not any(
            os.path.islink(p) and not os.path.exists(p) for p in file.parents
        )

    def is_near(self, path: str) -> bool:
        """Whether this run looked in the file's folder."""
        folders, beginnings = self._surroundings
        return os.path.dirname(path) in folders or path.startswith(beginnings)

    @cached_property
    def _surroundings(self) -> tuple[set[str], tuple[str, ...]]:
        """As text, since paths are slow to compare with every stored file."""
        roots = [*self.trees, *map(_fixed_part, self.patterns)]
        return set(map(str, self.folders)), tuple(os.path.join(root, "") for root in roots)

    def is_upload(self, path: str) -> bool:
        return path.startswith(f"{self.uploads}{os.sep}")

    def empty_trees(self) -> list[Path]:
        """The named folders that hold no text, other than those inside another."""
        folders = {os.path.dirname(path) for path in [*self.sources, *self.failures]}
        filled = {each for folder in folders for each in (Path(folder), *Path(folder).parents)}
        return sorted(tree for tree in self.trees - filled if self.trees.isdisjoint(tree.parents))


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    """Whether a path fits a glob, in which `**` is any number of folders."""
    if not pattern or not parts:
        return not pattern and not parts
    if pattern[0] == "**":
        return _matches(parts, pattern[1:]) or _matches(parts[1:], pattern)
    fits = parts[0] == pattern[0] or fnmatch(parts[0], pattern[0])
    return fits and _matches(parts[1:], pattern[1:])


def _fixed_part(pattern: Path) -> Path:
    """The folder before a glob's first wildcard."""
    return Path(*takewhile(lambda part: not glob.has_magic(part), pattern.parts))


def find(arguments: list[str], database: Path, tables: set[Path]) -> FoundFiles:
    found = FoundFiles(Path(f"{database.resolve()}.uploads"))
    # Reading the database would also drop its lock, and tables describe texts without being one.
    own = {Path(f"{database.resolve()}{suffix}") for suffix in _BESIDE_DATABASE}
    own |= set(map(absolute, tables))
    expanded = [each for argument in arguments for each in _expand(argument, found)]
    unknown = []
    for source, named in expanded:
        name = source.path.name
        if source.path in own or name.lower() in TABLE_NAMES or own_output.is_report(source.path):
            continue
        if named:
            found.named.add(source.path)
            _add(found, _below_outermost(source, found.folders))
        elif kind_of(name):
            _add(found, source)
        else:
            unknown.append(name)
    if unknown:
        notice(f"Skipped files of unknown kinds: {listing(unknown)}. Name one to read it as text.")
    return found


def _below_outermost(source: Source, folders: set[Path]) -> Source:
    """Count a file's depth from the outermost folder of the files named, as a shell's glob gives them."""
    if len(folders) < 2:
        return source
    depths = [depth for depth, folder in enumerate(source.path.parents) if folder in folders]
    return Source(source.path, max([source.depth, *depths]))


def _expand(argument: str, found: FoundFiles) -> Iterator[tuple[Source, bool]]:
    """Each file, and whether the user named it."""
    if argument.lower().startswith("gutenberg:"):
        from corpusdb.ingest.mirror import fetch

        try:
            yield Source(fetch(argument.partition(":")[2])), True
        except CorpusError as error:
            found.failures[Path(argument)] = str(error)
        return
    path = Path(argument).expanduser()
    if os.path.exists(path):
        yield from _expand_match(path, None, found)
        return
    matches = sorted(map(Path, glob.glob(str(path), recursive=True)))
    if not matches:
        cause = "no file matches it" if glob.has_magic(argument) else "there is no such file"
        found.failures[absolute(path)] = f"{cause}. Check the path"
        return
    root = _fixed_part(path)
    found.patterns.append(root.resolve() / path.relative_to(root))
    written_in = cache(lambda folder: own_output.written_in(folder, archives.names_in(folder)))
    for match in matches:
        inside = match.relative_to(root)
        steps = [root / each for each in (inside, *inside.parents[:-1])]
        if not any(step.name in written_in(step.parent) for step in steps):
            yield from _expand_match(match, len(inside.parts) - 1, found)


def _expand_match(
    path: Path, depth: int | None, found: FoundFiles
) -> Iterator[tuple[Source, bool]]:
    """The files of a file, folder or archive. A glob's match has a depth below its fixed part."""
    if is_folder := path.is_dir():
        found.trees.add(path.resolve())
        sources: Iterable[Source] = _walk(path.resolve(), 0 if depth is None else depth + 1, found)
    else:
        sources = [Source(file := absolute(path), depth or 0)]
        found.folders.add(file.parent)
    for source in sources:
        if archives.is_zip(source.path) and source.path.is_file():
            found.trees.update([] if is_folder else [source.path])
            yield from ((each, False) for each in _members(source, found))
        else:
            yield source, not is_folder


def _members(archive: Source, found: FoundFiles) -> Iterator[Source]:
    for path in archives.files_in(archive.path, found.failures):
        inside = path.parts[len(archive.path.parts) :]
        if all(map(_is_visible, inside)):
            yield Source(path, archive.depth + len(inside))


def _add(found: FoundFiles, source: Source) -> None:
    path = source.path
    if _SURROGATE.search(str(path)):
        readable = Path(os.fsencode(path).decode(errors="replace"))
        found.failures[readable] = "its path is not valid UTF-8. Rename it"
    elif not os.path.isfile(path) and os.path.lexists(path):
        found.failures[path] = "it is not an ordinary file. Save its text to one"
    elif path not in found.sources or found.sources[path].depth < source.depth:
        found.sources[path] = source


def _walk(root: Path, root_depth: int, found: FoundFiles) -> Iterator[Source]:
    def unreadable(error: OSError) -> None:
        found.failures[Path(error.filename)] = f"it cannot be read: {error.strerror}"

    seen = set()
    for folder, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:  # A link that leads back up.
            folders.clear()
            continue
        seen.add(real)
        parent = Path(folder)
        own = own_output.written_in(parent, [*folders, *files])
        folders[:] = sorted(filter(_is_visible, set(folders) - own))
        depth = root_depth + len(parent.parts) - len(root.parts)
        for name in sorted(filter(_is_visible, set(files) - own)):
            yield Source(parent / name, depth)


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX"))
