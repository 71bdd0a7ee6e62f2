"""Gives each named file its options, its metadata and its recipe.

A file keeps the options of earlier runs unless they are given again. Besides the user's, they are:

- `depth`: how many folders up a metadata.csv is looked for;
- `tables`: the tables given with --metadata, the latest last;
- `kept_row`: the metadata that it had in a folder from which it has moved.
"""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from os.path import dirname
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusError, listing
from corpusdb.feedback import notice
from corpusdb.ingest.archives import is_gone
from corpusdb.ingest.recipe import COLUMNS, PARTS, make_recipe, parts_key, split_fields
from corpusdb.ingest.sources import Content, FoundFiles, Source
from corpusdb.ingest.tables import MetadataTable, folder_rows
from corpusdb.store.files import File, TableRow, absolute

Rows = dict[str, TableRow]  # A file's row in each table, by the table's path.


def describe(
    found: FoundFiles,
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
    if pattern := given.get("name_pattern"):
        _spare_misfits(pattern, options, previous)
    failures = _read_tables(found, contents, options, unnamed, table)
    sources = [Source(contents[path].source.path, each["depth"]) for path, each in options.items()]
    files: dict[str, File | CorpusError] = {}
    keys = {
        Path(path): split_fields(each["split"])
        for path, each in options.items()
        if each.get("split")
    }
    rows = folder_rows(sources, keys).values()
    for (path, each), row in zip(options.items(), rows, strict=True):
        try:
            if isinstance(row, CorpusError):
                raise row
            if path in failures:
                raise failures[path]
            if row:
                each.pop("kept_row", None)
            merged = (_name_fields(path, each) or {}) | (row or dict(each.get("kept_row", ())))
            for entry in each.get("tables", ()):
                merged |= entry["row"]
            recipe, metadata = make_recipe(contents[path].source.path, merged, each)
            files[path] = File(path, contents[path].digest, recipe, each, metadata)
        except CorpusError as error:
            files[path] = CorpusError(str(error).rstrip("."))
    return files


def _name_fields(path: str, options: dict[str, Any]) -> dict[str, str] | None:
    """The fields that a file's name pattern gives, or None if it has none that fits."""
    if not options.get("name_pattern"):
        return None
    from corpusdb.ingest.name_patterns import fields_of

    return fields_of(path, options["name_pattern"])


def _spare_misfits(
    pattern: str, options: dict[str, dict[str, Any]], previous: dict[str, File]
) -> None:
    """A file that a new name pattern does not fit keeps the pattern that it had."""
    misfits = []
    for path, each in options.items():
        with suppress(CorpusError):  # A bad value fails its file later.
            if _name_fields(path, each) is None:
                misfits.append(Path(path).name)
                each["name_pattern"] = path in previous and previous[path].options.get(
                    "name_pattern"
                )
    if misfits and len(misfits) == len(options):
        raise CorpusError(
            f"Nothing was ingested: --name-pattern {pattern} fits none of {listing(misfits, 3)}. "
            "It must match the end of a path, without the suffix."
        )
    if misfits:
        notice(f"--name-pattern does not fit {listing(misfits)}.")


def _options(found: FoundFiles, path: str, source: Source, old: File | None) -> dict[str, Any]:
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
    read_as = {column: name for name, column in COLUMNS.items() if name in file.recipe}
    row = file.metadata | {column: str(file.recipe[name]) for column, name in read_as.items()}
    elsewhere = {name for entry in file.tables.values() for name in entry["row"]}
    elsewhere |= dict(row.items() & (_name_fields(file.path, file.options) or {}).items()).keys()
    return {
        name: value
        for name, value in row.items()
        if name not in elsewhere and str(file.options.get(read_as.get(name, name))) != value
    }


def _read_tables(
    found: FoundFiles,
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
        # A table of parts is still known as one after --split is undone.
        keys = {
            file: split_fields(every[path].get("split"))
            | {parts_key(field) for field in rows[path][name]["row"] if field.startswith(PARTS)}
            for path, file in files.items()
        }
        try:
            matches = MetadataTable(Path(name), roots, settled, keys).rows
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
