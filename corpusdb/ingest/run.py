"""Runs an ingest: makes a plan, carries it out, and says what became of each file."""

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpusdb.errors import CorpusError, UsageError, listing
from corpusdb.feedback import Progress, notice
from corpusdb.ingest import archives, sources
from corpusdb.ingest.batches import parsing
from corpusdb.ingest.plan import Job, Plan, make_plan
from corpusdb.options import FilePath
from corpusdb.store.database import Database
from corpusdb.store.files import File, stored_files
from corpusdb.text.language import language_code
from corpusdb.workers import Workers

if TYPE_CHECKING:  # Imports come late, so that files are being read meanwhile.
    from polars import DataFrame

    from corpusdb.ingest.parse import Parsed

# A file's status, note, documents, what was left out of it, and how many words that was.
Outcome = tuple[str, str, int | None, str | None, int | None]


@archives.kept_open()
def ingest(
    database: Database,
    paths: list[str],
    metadata: FilePath | None,
    options: dict[str, Any],
    prune: bool,
    progress: Progress,
    workers: Workers,
) -> "DataFrame":
    """One row a file, with what happened to it."""
    if not paths:
        raise UsageError("Name the files or folders to ingest.")
    given = {name: value for name, value in options.items() if value is not None}
    if "language" in given:
        given["language"] = (
            None if given["language"] == "auto" else language_code(given["language"])
        )
    table = Path(metadata).expanduser().absolute() if metadata else None
    stored = stored_files(database)
    tables = {Path(name) for name in {table, *(f.options.get("table") for f in stored)} if name}
    plan = make_plan(sources.find(paths, database.path, tables), stored, table, given, prune)
    if not plan.outcomes and not plan.jobs:
        raise CorpusError(
            f"There are no texts in {listing(paths)}. "
            f"Folders are searched for files that end in {', '.join(sources.SUFFIXES)}."
        )
    if plan.updates or plan.deletions:
        from corpusdb.store import documents

        with documents.changing(database) as session:
            documents.delete_files(session, plan.deletions)
            documents.update_files(session, plan.updates)

    outcomes: dict[str, Outcome] = {
        path: (*outcome, None, None, None) for path, outcome in plan.outcomes.items()
    }
    if plan.jobs:
        outcomes |= _store(database, plan.jobs, bool(stored), progress, workers)
    _notice_mixed_lemmatizers(stored, plan)
    return _summary(outcomes)


def _store(
    database: Database, jobs: list[Job], exists: bool, progress: Progress, workers: Workers
) -> dict[str, Outcome]:
    giants = {job.file.path: job for job in jobs if job.is_giant}
    sizes = {job.file.path: job.size for job in jobs}
    done, total = 0, sum(sizes.values())

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress("Reading", done, total)

    advance(0)
    outcomes: dict[str, Outcome] = {}
    languages: set[str] = set()
    with parsing([job for job in jobs if job.file.path not in giants], workers) as batches:
        from corpusdb.ingest.commits import commit_all
        from corpusdb.ingest.giants import ingest_giant
        from corpusdb.ingest.parse import FROM_FILE
        from corpusdb.text.detection import language_notices

        whole = (ingest_giant(database, job, workers, advance) for job in giants.values())
        for parsed in chain(commit_all(database, batches, exists), whole):
            for message in parsed.notices:
                notice(message)
            languages |= {each.language for each in parsed.entries if each.lemmatizer != FROM_FILE}
            found = _outcomes(parsed)
            outcomes |= found
            advance(sum(sizes[path] for path in found if path not in giants))
    language_notices(languages)
    return outcomes


def _outcomes(parsed: "Parsed") -> dict[str, Outcome]:
    found: dict[str, Outcome] = {
        path: ("failed", why, None, None, None) for path, why in parsed.failures.items()
    }
    counts = Counter(entry.file.path for entry in parsed.entries)
    for job in parsed.done:
        path = job.file.path
        left_out = parsed.left_out[path]
        found[path] = (
            "replaced" if job.replaces else "added",
            parsed.notes.get(path, ""),
            counts[path],
            "; ".join(f"{what} {words}" for what, words in left_out.most_common()),
            left_out.total(),
        )
    return found


def _summary(outcomes: dict[str, Outcome]) -> "DataFrame":
    import polars as pl

    schema = {"file": str, "status": str, "note": str, "documents": int}
    schema |= {"left_out": str, "words_left_out": int}
    rows = [(path, *outcome) for path, outcome in sorted(outcomes.items())]
    return pl.DataFrame(rows, schema, orient="row")


def _notice_mixed_lemmatizers(stored: list[File], plan: Plan) -> None:
    gone = {*plan.deletions, *(id_ for job in plan.jobs for id_ in job.replaces)}
    files = [file for file in stored if file.id not in gone] + [job.file for job in plan.jobs]
    if len(used := sorted({file.recipe["lemmatizer"] for file in files})) > 1:
        notice(
            f"The corpus mixes lemmatisers: {'; '.join(used)}. "
            "Ingest all its folders again to make the counts comparable."
        )
