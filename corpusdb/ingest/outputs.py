"""Keeps a command's output from taking the place of the database, a source or an input."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.options import COMMANDS, FilePath, parameters
from corpusdb.store.database import Database
from corpusdb.store.files import source_paths

_SIDE_FILES = r"(\.(wal|waiting|busy|erasing|uploads|index|compacting|\d+\.tmp|[0-9a-f]{8}\.new))*"


def protect(database: Database, output: FilePath, options: Mapping[str, Any]) -> None:
    """Refuse an output file or folder that is, or holds, something that must not be lost.

    `options` are the command's, and name the files that it reads.
    """
    path = Path(output).expanduser()
    if problem := _problem(database, path, options):
        raise CorpusError(f"Cannot write {path}: {problem}. Name another with --output.")


def _problem(database: Database, path: Path, options: Mapping[str, Any]) -> str | None:
    real, own = Path(os.path.realpath(path)), database.path.resolve()
    for each in (real, *real.parents):
        is_named = re.fullmatch(re.escape(own.name) + _SIDE_FILES, each.name, re.IGNORECASE)
        if is_named and each.parent == own.parent:
            return "that name belongs to the database"
    # Files are compared rather than paths, which differ through links and letter case.
    if os.path.isdir(real):
        replaced = set(map(_identity, real.iterdir())) - {None}
    else:
        replaced = {_identity(real)} if os.path.isfile(real) else set()
    if not replaced:
        return None
    if _identity(own) in replaced:
        return "that would replace the database"
    for file in _inputs(options):
        if _identity(file) in replaced:
            return f"that would replace {file}, which this command reads"
    sources = source_paths(database)
    # A source's parents include its archive, and the folders whose metadata tables describe it.
    parents = {
        parent
        for folder in {each.parent for each in sources}
        for parent in (folder, *folder.parents)
    }
    tables = {parent / name for parent in parents for name in _table_names(parent)}
    for source in (*sources, *tables, *filter(os.path.isfile, parents)):
        if _identity(source) in replaced:
            return f"that would replace {source}, a source of the corpus"
    return None


def _inputs(options: Mapping[str, Any]) -> list[Path]:
    declared = (each for method in COMMANDS.values() for each in parameters(method).values())
    names = {each.name for each in declared if each.option.metavar == "FILE"} - {
        "output",
        "chart",
        "graph",
    }
    return [Path(options[name]).expanduser() for name in sorted(names) if options.get(name)]


def _identity(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None


def _table_names(folder: Path) -> list[str]:
    from corpusdb.ingest.sources import TABLE_NAMES

    with suppress(OSError):
        return [name for name in os.listdir(folder) if name.lower() in TABLE_NAMES]
    return []
