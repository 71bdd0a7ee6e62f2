"""Decides, without parsing anything, what must happen to each file.

1. Each named file is hashed, and recognised if it has moved (moves.py).
2. It gets its options and metadata (describe.py).
3. Remembered files that are gone from the named folders are pruned, if the user asked for that.
4. Identical files are grouped into originals and copies (copies.py).
5. Each original takes a stored text with its bytes and recipe, or else is parsed (matching.py).
"""

from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusError, counted, listing
from corpusdb.feedback import notice
from corpusdb.ingest import archives
from corpusdb.ingest.changes import Plan
from corpusdb.ingest.describe import describe
from corpusdb.ingest.matching import Matcher
from corpusdb.ingest.moves import find_origins
from corpusdb.ingest.sources import Content, FoundFiles
from corpusdb.store.files import File


def make_plan(
    found: FoundFiles,
    remembered: list[File],
    table: Path | None,
    given: dict[str, Any],
    prune: bool,
) -> Plan:
    """`given` has the options of this run, which the named files keep from now on."""
    plan = Plan(outcomes={str(path): ("failed", why) for path, why in found.failures.items()})
    stored = {file.path: file for file in remembered}
    contents = _contents(found, stored, plan)
    origins = find_origins(contents, stored, found)
    previous = {path: stored[path] for path in contents if path in stored} | origins
    unnamed = [file for file in remembered if file.path not in contents]
    named = {}
    for path, file in describe(found, contents, previous, unnamed, table, given).items():
        if isinstance(file, CorpusError):
            plan.outcomes[path] = ("failed", str(file))
        else:
            named[path] = file

    left = {old.path: path for path, old in origins.items() if old.path not in contents}
    plan.deletions += [old for old, new in left.items() if new in named]
    absent = [file for file in unnamed if file.path not in left and found.is_near(file.path)]
    # An upload is deleted when one of its documents is removed, and the others must stay.
    gone = [f for f in absent if not found.is_upload(f.path) and archives.is_gone(Path(f.path))]
    missing = _missing(found, gone, prune)
    # A missing copy is forgotten even without --prune, since its text is not lost.
    plan.deletions += [path for path in missing if prune or not stored[path].id]
    if prune:
        plan.outcomes |= dict.fromkeys(missing, ("removed", "the file is gone"))

    Matcher(plan, stored, previous, contents, named, missing).match()
    # The server deletes an upload that gives no document, so it could never take over.
    plan.copies = [copy for copy in plan.copies if not found.is_upload(copy.path)]
    return plan


def _contents(found: FoundFiles, stored: dict[str, File], plan: Plan) -> dict[str, Content]:
    """Hash the sources, leaving out those that cannot be read and corpusdb's own results."""
    contents, results = {}, []
    for source in found.sources.values():
        path = str(source.path)
        try:
            content = source.content()
        except CorpusError as error:
            plan.outcomes[path] = ("failed", str(error))
            continue
        is_named_alone = len(found.sources) == 1 and source.path in found.named
        if content.is_result and not is_named_alone and path not in stored:
            results.append(source.path.name)
        else:
            contents[path] = content
    if results:
        notice(f"Skipped results of corpusdb: {listing(results)}. Name one alone to read it.")
    return contents


def _missing(found: FoundFiles, gone: list[File], prune: bool) -> set[str]:
    """The paths of the files that are gone from a folder or pattern that the user named."""
    missing = {file.path for file in gone if found.covers(file.path)}
    if not prune:
        return missing
    for folder in found.empty_trees():
        if doomed := sum(Path(path).is_relative_to(folder) for path in missing):
            raise CorpusError(
                f"Nothing was changed: {folder} holds no texts, so --prune would remove all "
                f"{counted(doomed, 'file')} that came from it. If it is a drive, mount it. "
                "If they are gone for good, use `corpusdb remove`."
            )
    if others := [file.path for file in gone if file.path not in missing]:
        notice(f"Not pruned, as their folder was not named or is absent: {listing(others, 3)}.")
    return missing
