"""Metadata tables: finds them, and matches their rows to files."""

import json
import os
import unicodedata
from collections import defaultdict
from collections.abc import Container
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby
from pathlib import Path

from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import notice
from corpusdb.ingest.archives import is_gone, names_in
from corpusdb.ingest.recipe import COLUMNS, PARTS
from corpusdb.ingest.sources import TABLE_NAMES, Source
from corpusdb.metadata import stored_name
from corpusdb.readers.formats import kind_of
from corpusdb.readers.grid import Grid
from corpusdb.readers.tables import read_grid
from corpusdb.store.names import stem

FILE_KEYS = ("file", "filename", "file_name", "path", "fileid", "file_id")
_LIKELY_KEYS = (*FILE_KEYS, "document", "doc_id", "name", "id")


def _key(text: str) -> str:
    text = unicodedata.normalize("NFC", text.strip()).casefold().replace("\\", "/")
    return text.removeprefix("./")


@lru_cache(maxsize=256)
def _folder_spellings(folder: str) -> list[str]:
    """Each ending of a folder's path, the longest first and the empty one last."""
    parts = [_key(part) for part in folder.split(os.sep)]
    return ["/".join([*parts[start:], ""]) for start in range(len(parts) + 1)]


def _spellings(path: str) -> list[str]:
    """The keys that could mean this file, most exact first."""
    parent, _, file_name = path.rpartition(os.sep)
    names = [key := _key(file_name), stem(key)]
    found = [folder + name for folder in _folder_spellings(parent) for name in names]
    # A spreadsheet saves 007 as 7.
    return [*found, names[1].lstrip("0")] if names[1].isdigit() else found


class MetadataTable:
    """One row a file.

    `files` are those that the table may describe, each with the folder that the user named for it.
    Those in `settled` got a row in earlier runs, and may go on sharing it. `part_keys` has the fields
    that --split gives the parts of a file. A table without file names may have one as its key.
    """

    def __init__(
        self,
        path: Path,
        files: dict[Path, Path],
        settled: Container[Path],
        part_keys: dict[Path, set[str]],
    ) -> None:
        self.path = path
        self._roots, self._settled = files, settled
        self._spellings = {file: _spellings(str(file)) for file in files}
        self._names_in = cache(partial(_text_names, path.parent))
        try:
            fields = set().union(*part_keys.values())
            is_key = {*_LIKELY_KEYS, *fields}.__contains__
            grid = read_grid(Source(path).read(), kind_of(path.name), is_key)
            key = next((name for name in grid.columns if stored_name(name) in fields), None)
            if key and grid.columns.keys().isdisjoint(FILE_KEYS):
                row = self._of_parts(grid, key)
                self.rows = {f: row for f in files if stored_name(key) in part_keys.get(f, ())}
            else:
                self.rows = self._match(grid, self._key_column(grid))
        except CorpusError as error:
            raise CorpusError(f"in {path}, {error}") from None

    def _of_parts(self, grid: Grid, key: str) -> dict[str, str]:
        """A file's row that holds the rows of all its parts."""
        columns = {stored_name(name): grid.cleaned(name) for name in grid.columns}
        rows: dict[str, dict[str, str]] = {}
        for index, value in enumerate(columns[stored_name(key)]):
            row = {name: cells[index] for name, cells in columns.items()}
            if value and rows.setdefault(value, row) != row:
                raise CorpusError(
                    f"row {grid.row_numbers[index]} repeats the {key} {value}. Keep one"
                )
        return {f"{PARTS}{stored_name(key)} in {self.path.name}": json.dumps([*rows.values()])}

    @cached_property
    def _known(self) -> set[str]:
        """Keys of the files being ingested, and of their neighbours, which may be ingested later."""
        files = set(map(str, self._spellings))
        folders = set(map(os.path.dirname, files))
        others = {os.path.join(each, name) for each in folders for name in names_in(Path(each))}
        return set().union(*self._spellings.values(), *map(_spellings, others - files))

    def _key_column(self, grid: Grid) -> str:
        for name in FILE_KEYS:
            if name in grid.columns and any(_key(c) in self._known for c in grid.columns[name]):
                return name
        scores = {
            name: (len({_key(cell) for cell in cells} & self._known), name in _LIKELY_KEYS)
            for name, cells in grid.columns.items()
        }
        best = max(scores, key=scores.__getitem__)
        if scores[best] == (0, False):
            raise CorpusError(
                f"no column holds file names (the columns are {listing(grid.columns)}). "
                "Add a column named file"
            )
        return best

    def _match(self, grid: Grid, key: str) -> dict[Path, dict[str, str]]:
        # A column of titles can double as the key, and is still worth keeping.
        names = [name for name in grid.columns if name != key or key not in _LIKELY_KEYS]
        columns = {stored_name(name): grid.cleaned(name) for name in names}
        if (pattern := COLUMNS["split"]) in columns:  # Its spaces matter.
            columns[pattern] = list(grid.columns[pattern])
        by_key: dict[str, list[tuple[int, dict[str, str]]]] = defaultdict(list)
        as_typed, strays = {}, []
        for index, (number, cell) in enumerate(
            zip(grid.row_numbers, grid.columns[key], strict=True)
        ):
            row = {name: cells[index] for name, cells in columns.items() if cells[index]}
            by_key[spelling := _key(cell)].append((number, row))
            as_typed[spelling] = cell.strip().replace("\\", "/")
            if spelling not in self._known and not os.path.exists(self.path.parent / cell):
                strays.append(f"{cell.strip() or 'no name'} (row {number})")
        if strays:
            notice(f"{self.path.name}: no file matches {listing(strays)}.")
        claims = defaultdict(list)
        for file, spellings in self._spellings.items():
            if spelling := next(filter(by_key.__contains__, spellings), ""):
                claims[spelling].append(file)
        rows: dict[Path, dict[str, str]] = {}
        for spelling, files in claims.items():
            (first, row), *others = by_key[spelling]
            for number, other in others:
                if other != row:
                    raise CorpusError(
                        f"rows {first} and {number} both describe {files[0].name}. Keep one"
                    )
            meant = self._meant(as_typed[spelling], files)
            if len(meant) > 1 and not all(file in self._settled for file in meant):
                raise CorpusError(
                    f"row {first} ({as_typed[spelling]}) fits {listing(meant, 3)}. "
                    "Give the file's folder and extension in it"
                )
            rows |= dict.fromkeys(meant, row)
        return rows

    def _meant(self, cell: str, files: list[Path]) -> list[Path]:
        """Of the files that a row fits, those that it names most exactly."""
        folder, _, name = cell.rpartition("/")
        # A folder's table may mean a file beside it that is not being ingested now.
        if self.path.name.lower() in TABLE_NAMES:
            exact, names = self._names_in(folder)
            if (
                _key(name) in names
                and all(_key(os.path.dirname(file)) != exact for file in files)
                and self._roots[files[0]] == self.path.parent
            ):
                return []
        if len(files) == 1:
            return files

        def inexactness(file: Path) -> tuple[bool, ...]:
            return (
                is_gone(file),
                file.parent != self.path.parent / folder,
                file.parent != self._roots[file] / folder,
                name not in (file.name, stem(file.name)),
            )

        ranks = {file: inexactness(file) for file in files}
        best = min(ranks.values())
        return [file for file in files if ranks[file] == best]


def _text_names(base: Path, relative: str) -> tuple[str, set[str]]:
    """The key of a folder, and those of the texts in it."""
    names = [_key(name) for name in names_in(base / relative) if kind_of(name)]
    return _key(str(base / relative)), {*names, *map(stem, names)}


def folder_rows(
    sources: list[Source], part_keys: dict[Path, set[str]]
) -> dict[Path, dict[str, str] | CorpusError]:
    """Each file's row in the tables of its folder and those above it; the nearest wins."""
    below: dict[Path, list[Path]] = defaultdict(list)
    neighbours = groupby(sources, key=lambda each: (each.path.parts[:-1], each.depth))
    for (_, depth), group in neighbours:
        paths = [source.path for source in group]
        for folder in paths[0].parents[: depth + 1]:
            below[folder] += paths
    rows: dict[Path, dict[str, str] | CorpusError] = {source.path: {} for source in sources}
    for folder in sorted(below, key=lambda each: len(each.parts)):
        for name in sorted(name for name in names_in(folder) if name.lower() in TABLE_NAMES):
            try:
                for file, row in MetadataTable(
                    folder / name, dict.fromkeys(below[folder], folder), (), part_keys
                ).rows.items():
                    if isinstance(known := rows[file], dict):
                        known.update(row)
            except CorpusError as error:
                rows |= dict.fromkeys(below[folder], error)
    return rows
