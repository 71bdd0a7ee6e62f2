"""Gives each named file its options, its metadata and its recipe.

A file keeps the options of earlier runs unless they are given again. Besides the user's, they are:

- `depth`: how many folders up a metadata.csv is looked for;
- `tables`: the tables given with --metadata, the latest last;
- `kept_row`: the metadata that it had in a folder from which it has moved.
"""

from collections import defaultdict
from functools import cache
from os.path import dirname
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.ingest.archives import is_gone
from corpusdb.ingest.recipe import make_recipe
from corpusdb.ingest.sources import Content, Found, Source
from corpusdb.ingest.tables import Table, folder_rows
from corpusdb.store.files import File, TableRow, absolute

Rows = dict[str, TableRow]  # A file's row in each table, by the table's path.


def describe(
    found: Found,
    contents: dict[str, Content],
    previous: dict[str, File],
    unnamed: list[File],
    table: Path | None,
    given: dict[str, Any],
) -> dict[str, File | CorpusError]:
    """Each file as it should be stored. `previous` has what is remembered of it, by its new path."""
    options = {
        path: _options(found, path, content.source, previous.get(path)) | given
        for path, content in contents.items()
    }
    failures = _read_tables(found, contents, options, unnamed, table)
    sources = [Source(contents[path].source.path, each["depth"]) for path, each in options.items()]
    files: dict[str, File | CorpusError] = {}
    for (path, each), row in zip(options.items(), folder_rows(sources).values(), strict=True):
        try:
            if isinstance(row, CorpusError):
                raise row
            if path in failures:
                raise failures[path]
            if row:
                each.pop("kept_row", None)
            merged = row or dict(each.get("kept_row", ()))
            for entry in each.get("tables", ()):
                merged |= entry["row"]
            recipe, metadata = make_recipe(contents[path].source.path, merged, each)
            files[path] = File(path, contents[path].digest, recipe, each, metadata)
        except CorpusError as error:
            files[path] = error
    return files


def _options(found: Found, path: str, source: Source, old: File | None) -> dict[str, Any]:
    """The options that a file brings from earlier runs."""
    if not old:
        return {"depth": source.depth}
    if old.path == path or dirname(old.path) == dirname(path):
        return old.options | {"depth": max(old.options.get("depth", 0), source.depth)}
    options = old.options | {"depth": source.depth}
    if old.tables:
        options["tables"] = [
            entry | {"depth": min(entry["depth"], source.depth)} for entry in old.tables.values()
        ]
    if not found.is_near(old.path) and (row := _folder_row(old)):
        options["kept_row"] = row
    return options


def _folder_row(file: File) -> dict[str, str]:
    """What a stored file has from the tables of its folders."""
    read_as = ("language", "first_line", "last_line")
    row = file.metadata | {name: str(file.recipe[name]) for name in read_as if name in file.recipe}
    elsewhere = {name for entry in file.tables.values() for name in entry["row"]}
    return {
        name: value
        for name, value in row.items()
        if name not in elsewhere and file.options.get(name) != value
    }


def _read_tables(
    found: Found,
    contents: dict[str, Content],
    options: dict[str, dict[str, Any]],
    unnamed: list[File],
    named_table: Path | None,
) -> dict[str, CorpusError]:
    """Bring the option `tables` up to date. Return the files whose table cannot be read."""
    canonical = cache(lambda name: str(absolute(Path(name))))
    every = options | {file.path: file.options for file in unnamed if file.id}
    rows: dict[str, Rows] = {
        path: {canonical(entry["path"]): entry for entry in each["tables"]}
        for path, each in every.items()
        if "tables" in each
    }
    _extend_to_neighbours(rows, [path for path in options if not found.is_upload(path)])
    if named_table:
        for path, content in contents.items():
            own = rows.setdefault(path, {})
            own.pop(name := str(named_table), None)
            own[name] = TableRow(path=name, depth=content.source.depth, row={})

    users: dict[str, list[str]] = defaultdict(list)
    for path, own in rows.items():
        for name in own:
            if path in options or name != str(named_table):
                users[name].append(path)
    failures: dict[str, CorpusError] = {}
    vanished = set()
    for name, paths in users.items():
        if options.keys().isdisjoint(paths):
            continue
        if name != str(named_table) and is_gone(Path(name)):
            vanished.add(name)
            continue
        files = {path: Path(path) for path in paths}
        roots = {file: _root(file, rows[path][name]) for path, file in files.items()}
        settled = {file for path, file in files.items() if rows[path][name]["row"]}
        try:
            matches = Table(Path(name), roots, settled).rows
        except CorpusError as error:
            if name == str(named_table):
                raise CorpusError(f"Nothing was ingested: {error}.") from None
            failures |= dict.fromkeys(paths, error)
            continue
        for path, file in files.items():
            depth = rows[path][name]["depth"]
            rows[path][name] = TableRow(path=name, depth=depth, row=matches.get(file, {}))

    for path in rows.keys() & options.keys():
        options[path].pop("tables", None)
        if entries := _without_superseded(rows[path], vanished):
            options[path]["tables"] = entries
    return failures


def _root(file: Path, entry: TableRow) -> Path:
    """The folder that was named along with the table."""
    return file.parents[min(entry["depth"], len(file.parents) - 1)]


def _extend_to_neighbours(rows: dict[str, Rows], paths: list[str]) -> None:
    """A table also covers the other files, such as new ones, of the folder that it was given for."""
    by_root: dict[Path, dict[str, None]] = defaultdict(dict)
    uses = {
        (dirname(path), name, entry["depth"]): (path, entry)
        for path, own in rows.items()
        for name, entry in own.items()
    }
    for (_, name, _), (path, entry) in uses.items():
        by_root[_root(Path(path), entry)][name] = None

    @cache
    def covering(folder: str) -> Rows:
        roots = list(enumerate([Path(folder), *Path(folder).parents]))
        return {
            name: TableRow(path=name, depth=depth, row={})
            for depth, root in reversed(roots)
            for name in by_root.get(root, ())
        }

    for path in paths if by_root else ():
        own = rows.get(path, {})
        if others := {name: e for name, e in covering(dirname(path)).items() if name not in own}:
            rows[path] = others | own


def _without_superseded(rows: Rows, vanished: set[str]) -> list[TableRow]:
    """A table that has vanished keeps its fields, and is forgotten once later ones give them all."""
    kept: list[TableRow] = []
    for name, entry in reversed(rows.items()):
        if name not in vanished or entry["row"].keys() - {f for e in kept for f in e["row"]}:
            kept.insert(0, entry)
    return kept
