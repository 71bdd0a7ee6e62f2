"""Decides, without parsing anything, what must happen to each file."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusError
from corpusdb.ingest import archives, tables
from corpusdb.ingest.recipe import make_recipe
from corpusdb.ingest.sources import Found, Source
from corpusdb.store.files import File

GIANT_BYTES = 24_000_000


@dataclass(frozen=True)
class Job:
    """A file to parse, and the stored files that it takes the place of."""

    source: Source
    file: File
    size: int
    replaces: tuple[int, ...] = ()

    @property
    def is_giant(self) -> bool:
        """Whether it is plain text that must be, and can be, parsed in pieces."""
        recipe = self.file.recipe
        is_whole = not recipe.keys() & {"first_line", "last_line"}
        if self.size < GIANT_BYTES or recipe["reader"] != "plain" or not is_whole:
            return False
        if not self.source.is_bare:
            return False
        with self.source.path.open("rb") as file:
            return b"\0" not in file.read(1000)  # UTF-16 cannot be cut at a byte.


@dataclass
class Plan:
    jobs: list[Job] = field(default_factory=list)
    updates: list[File] = field(default_factory=list)
    deletions: list[int] = field(default_factory=list)
    outcomes: dict[str, tuple[str, str]] = field(default_factory=dict)  # Status and note, by path.


def make_plan(
    found: Found, stored: list[File], table: Path | None, given: dict[str, Any], prune: bool
) -> Plan:
    plan = Plan(outcomes={str(path): ("failed", why) for path, why in found.failures.items()})
    at_path = {file.path: file for file in stored}
    with_digest = {file.digest: file for file in stored}

    digests, sizes = {}, {}
    for path, source in found.sources.items():
        try:
            digests[path], sizes[path] = source.fingerprint()
        except CorpusError as error:
            plan.outcomes[str(path)] = ("failed", str(error))

    paths = {str(path): path for path in digests}

    def still_holds(file: File) -> bool:
        path = paths.get(file.path)
        return (digests[path] if path else _digest_of(Path(file.path))) == file.digest

    # Where each stored file is now, if it has moved. Its old neighbours probably moved with it.
    origins = {
        path: old
        for path, value in digests.items()
        if (old := with_digest.get(value)) and not still_holds(old)
    }
    old_folders = {path.parent: Path(old.path).parent for path, old in origins.items()}
    wanted = set(digests.values())
    previous = {}
    for path in digests:
        old = origins.get(path) or at_path.get(str(path))
        if not old and old_folders and path.parent in old_folders:
            old = at_path.get(str(old_folders[path.parent] / path.name))
            old = (
                old
                if old and old.digest not in wanted and archives.is_gone(Path(old.path))
                else None
            )
        if old:
            previous[path] = old

    candidates = defaultdict(list)
    for path, file in _describe(found, digests, previous, table, given).items():
        if isinstance(file, CorpusError):
            plan.outcomes[str(path)] = ("failed", str(file))
        else:
            candidates[file.digest].append(file)

    for value, files in candidates.items():
        same = with_digest.get(value)
        if same and same.path not in paths and still_holds(same):
            files.append(same)
        original = min(files, key=_originality) if len(files) > 1 else files[0]
        for file in files:
            if file is same:
                continue
            path = paths[file.path]
            old = previous.get(path)
            outdated = [old.id] if old and old.digest not in wanted else []
            if file is not original:
                plan.deletions += outdated
                plan.outcomes[file.path] = ("unchanged", f"a copy of {original.path}")
            elif same and same.recipe == file.recipe:
                overwritten = at_path.get(file.path)
                if overwritten and overwritten.digest not in wanted:
                    plan.deletions.append(overwritten.id)
                _keep(plan, same, replace(file, id=same.id))
            else:
                replaces = (*outdated, *([same.id] if same else []))
                plan.jobs.append(Job(found.sources[path], file, sizes[path], replaces))

    if prune:
        spoken_for = {old.id for old in previous.values()}
        left_behind = set(old_folders.values())
        for file in stored:
            path = Path(file.path)
            in_scope = found.covers(path) or path.parent in left_behind
            if in_scope and file.id not in spoken_for and archives.is_gone(path):
                plan.deletions.append(file.id)
                plan.outcomes[file.path] = ("removed", "the file is gone")
    return plan


def _keep(plan: Plan, old: File, new: File) -> None:
    if new != old:
        plan.updates.append(new)
    status = "unchanged" if new.metadata == old.metadata else "updated"
    plan.outcomes[new.path] = (status, "" if new.path == old.path else f"was {old.path}")


def _describe(
    found: Found,
    digests: dict[Path, str],
    previous: dict[Path, File],
    table: Path | None,
    given: dict[str, Any],
) -> dict[Path, File | CorpusError]:
    """Each file as it should be stored. Options of earlier runs hold unless given again."""
    options = {path: dict(previous[path].options) if path in previous else {} for path in digests}
    try:
        named_rows = tables.Table(table, digests).rows if table else {}
    except CorpusError as error:
        raise CorpusError(f"Nothing was ingested: {error}.") from None
    for path, each in options.items():
        each |= given
        each["depth"] = max(each.get("depth", 0), found.sources[path].depth)
        if table and (path in named_rows or each.get("table") == str(table)):
            each |= {"table": str(table), "row": named_rows.get(path, {})}
    sources = [Source(path, each["depth"]) for path, each in options.items()]
    files: dict[Path, File | CorpusError] = {}
    for path, row in tables.folder_rows(sources).items():
        try:
            if isinstance(row, CorpusError):
                raise row
            recipe, metadata = make_recipe(path, row | options[path].get("row", {}), options[path])
            files[path] = File(str(path), digests[path], recipe, options[path], metadata)
        except CorpusError as error:
            files[path] = error
    return files


def _originality(file: File) -> tuple[int, int, int, str]:
    """Of identical files, the best described stands for all; then the oldest."""
    modified = archives.modified(Path(file.path))
    return -len(file.metadata) - len(file.recipe), modified, len(file.path), file.path


def _digest_of(path: Path) -> str | None:
    try:
        return Source(path).fingerprint()[0]
    except CorpusError:
        return None
