"""Runs an ingest: parses in batches on an executor, and commits whole documents as they arrive."""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from corpusdb.errors import CorpusError, UsageError, listing
from corpusdb.feedback import Progress, notice
from corpusdb.ingest import archives, sources
from corpusdb.ingest.giants import ingest_giant, is_giant
from corpusdb.ingest.parse import FROM_FILE, Parsed, parse
from corpusdb.ingest.plan import Job, Plan, make_plan
from corpusdb.options import FilePath
from corpusdb.store import documents
from corpusdb.store.database import Database
from corpusdb.text.detection import language_notices
from corpusdb.text.frames import concatenate
from corpusdb.text.language import language_code
from corpusdb.workers import Workers

BATCH_BYTES = 2_000_000
# Each commit has a fixed cost, but what is not committed takes memory and is lost in a crash.
COMMIT_WORDS = 4_000_000
COMMIT_SECONDS = 10


_SUMMARY = pl.Schema(
    {
        "file": pl.String,
        "status": pl.String,
        "note": pl.String,
        "documents": pl.Int64,
        "left_out": pl.String,
        "words_left_out": pl.Int64,
    }
)


@archives.kept_open()
def ingest(
    database: Database,
    paths: list[str],
    metadata: FilePath | None,
    options: dict[str, Any],
    prune: bool,
    progress: Progress,
    workers: Workers,
) -> pl.DataFrame:
    """One row a file, with what happened to it."""
    if not paths:
        raise UsageError("Name the files or folders to ingest.")
    given = {name: value for name, value in options.items() if value is not None}
    if "language" in given:
        given["language"] = (
            None if given["language"] == "auto" else language_code(given["language"])
        )
    table = Path(metadata).expanduser().absolute() if metadata else None
    stored = documents.stored_files(database)
    tables = {Path(name) for name in {table, *(f.options.get("table") for f in stored)} if name}
    plan = make_plan(sources.find(paths, database.path, tables), stored, table, given, prune)
    if not plan.outcomes and not plan.jobs:
        raise CorpusError(
            f"There are no texts in {listing(paths)}. "
            f"Folders are searched for files that end in {', '.join(sources.SUFFIXES)}."
        )
    if plan.updates or plan.deletions:
        with documents.changing(database) as session:
            documents.delete_files(session, plan.deletions)
            documents.update_files(session, plan.updates)

    exists = bool(stored)
    waiting: list[Parsed] = []
    committed = time.monotonic()
    languages: set[str] = set()
    counts: Counter[str] = Counter()
    left_out: dict[str, Counter[str]] = {}
    for parsed in _parse_all(database, plan.jobs, progress, workers):
        if parsed.frames and not exists:  # Now, while the workers are still busy.
            database.create()
            exists = True
        languages |= {each.language for each in parsed.entries if each.lemmatizer != FROM_FILE}
        counts.update(entry.file.path for entry in parsed.entries)
        left_out |= parsed.left_out
        waiting.append(parsed)
        words = sum(each.frames.occurrences.height for each in waiting if each.frames)
        if words >= COMMIT_WORDS or time.monotonic() - committed > COMMIT_SECONDS:
            _commit(database, waiting, plan)
            waiting, committed = [], time.monotonic()
    _commit(database, waiting, plan)
    _notice_mixed_lemmatizers(stored, plan)
    language_notices(languages)
    rows = [
        (path, *outcome, counts.get(path), *_described(left_out.get(path)))
        for path, outcome in sorted(plan.outcomes.items())
    ]
    return pl.DataFrame(rows, _SUMMARY, orient="row")


def _described(left_out: Counter[str] | None) -> tuple[str | None, int | None]:
    if left_out is None:
        return None, None
    return "; ".join(f"{what} {words}" for what, words in left_out.most_common()), left_out.total()


def _batches(jobs: list[Job]) -> Iterator[list[Job]]:
    """Large files go first, so that no core is left with one at the end.

    Small ones keep their order, so that an archive is opened once.
    """
    batch: list[Job] = []
    size = 0
    for job in sorted(jobs, key=lambda job: -(job.size // 100_000)):
        batch.append(job)
        size += job.size
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _parse_all(
    database: Database, jobs: list[Job], progress: Progress, workers: Workers
) -> Iterator[Parsed]:
    sizes = {job.file.path: job.size for job in jobs}
    done, total = 0, sum(sizes.values())

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress("Reading", done, total)

    advance(0)
    giants = {job.file.path: job for job in jobs if is_giant(job)}
    batches = _batches([job for job in jobs if job.file.path not in giants])
    for job in giants.values():
        yield ingest_giant(database, job, workers, advance)
    for parsed in workers.map(parse, ([(job, _bytes(job)) for job in batch] for batch in batches)):
        for message in parsed.notices:
            notice(message)
        advance(
            sum(sizes[path] for path in [*parsed.failures, *(j.file.path for j in parsed.done)])
        )
        yield parsed


def _bytes(job: Job) -> bytes | CorpusError:
    try:
        return job.source.read()
    except CorpusError as error:
        return error


def _commit(database: Database, batches: list[Parsed], plan: Plan) -> None:
    jobs = [job for batch in batches if batch.frames for job in batch.done]
    if frames := [batch.frames for batch in batches if batch.frames]:
        merged = concatenate(frames)
        with documents.changing(database) as session:
            documents.delete_files(session, [id_ for job in jobs for id_ in job.replaces])
            documents.add(
                session,
                [entry for batch in batches if batch.frames for entry in batch.entries],
                [merged],
            )
    for batch in batches:
        for job in batch.done:
            status = "replaced" if job.replaces else "added"
            plan.outcomes[job.file.path] = (status, batch.notes.get(job.file.path, ""))
        plan.outcomes |= {path: ("failed", why) for path, why in batch.failures.items()}


def _notice_mixed_lemmatizers(stored: list[documents.File], plan: Plan) -> None:
    gone = {*plan.deletions, *(id_ for job in plan.jobs for id_ in job.replaces)}
    files = [file for file in stored if file.id not in gone] + [job.file for job in plan.jobs]
    if len(used := sorted({file.recipe["lemmatizer"] for file in files})) > 1:
        notice(
            f"The corpus mixes lemmatisers: {'; '.join(used)}. "
            "Ingest all its folders again to make the counts comparable."
        )
