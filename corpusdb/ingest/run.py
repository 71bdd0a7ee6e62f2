"""Runs an ingest: makes a plan, carries it out, and says what became of each file."""

from collections import Counter, defaultdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from corpusdb.errors import CorpusError, UsageError, listing
from corpusdb.feedback import Progress, notice
from corpusdb.ingest import archives, sources
from corpusdb.ingest.batches import parsing
from corpusdb.ingest.changes import ParseTask, Plan
from corpusdb.ingest.plan import make_plan
from corpusdb.ingest.recipe import checked_options
from corpusdb.options import FilePath
from corpusdb.parallel import Workers
from corpusdb.store.database import Database
from corpusdb.store.files import File, absolute, remembered_files
from corpusdb.text import unspaced

if TYPE_CHECKING:  # Imports come late, so that files are being read meanwhile.
    from polars import DataFrame

    from corpusdb.ingest.parse import Parsed


class Outcome(NamedTuple):
    """What became of a file. The last three are known only if it was read in this run."""

    status: str
    note: str
    documents: int | None = None
    left_out: str | None = None
    words_left_out: int | None = None


@archives.kept_open()
def ingest(
    database: Database,
    paths: list[str],
    metadata: FilePath | None,
    options: dict[str, Any],
    prune: bool,
    progress: Progress,
    workers: Workers,
) -> DataFrame:
    """One row a file, with what happened to it."""
    if not paths:
        raise UsageError("Name the files or folders to ingest.")
    given = checked_options(options)
    table = absolute(Path(metadata).expanduser()) if metadata else None
    _outdate_files_without_extras(database)
    stored = remembered_files(database)
    tables = {Path(name) for name in {table, *(t for file in stored for t in file.tables)} if name}
    plan = make_plan(sources.find(paths, database.path, tables), stored, table, given, prune)
    if not plan.outcomes and not plan.jobs:
        raise CorpusError(
            f"There are no texts in {listing(paths)}. "
            f"Folders are searched for files that end in {', '.join(sources.SUFFIXES)}."
        )
    _apply(database, plan)
    outcomes = {path: Outcome(*outcome) for path, outcome in plan.outcomes.items()}
    if plan.jobs:
        emptied = _store(database, plan.jobs, bool(stored), progress, workers, outcomes)
        _apply(database, _follow_up(plan, emptied, prune, outcomes))
    _notice_mixed_lemmatizers(stored, plan)
    return _summary(outcomes, plan.originals)


def _outdate_files_without_extras(database: Database) -> None:
    """Have the files read again that lacked an extra which is installed now."""
    if not database.holds_corpus():
        return
    with database.read() as session:
        lacking = session.rows("store/documents_without_extra", mark=unspaced.WITHOUT)
    if ids := [id_ for id_, code in lacking if not unspaced.lack(code)]:
        with database.write() as session:
            session.rows("store/spoil_recipes", documents=ids)


def _apply(database: Database, plan: Plan) -> None:
    """Make the changes that need no parsing, in one transaction."""
    if plan.updates or plan.deletions or plan.copies:
        from corpusdb.store import documents

        with documents.changing(database) as session:
            documents.update_files(session, plan.updates)
            documents.forget_files(session, plan.deletions)
            documents.add_copies(session, plan.copies)


def _follow_up(plan: Plan, emptied: set[str], prune: bool, outcomes: dict[str, Outcome]) -> Plan:
    """The changes that depend on how parsing went. Their outcomes are added to the others."""
    after = Plan()
    for original, copies in plan.later_copies.items():
        if (outcome := outcomes.get(original)) and outcome.status == "failed":
            outcomes |= {copy.path: outcome for copy in copies if copy.path in outcomes}
        else:
            after.copies += copies
    for path in (job.file.path for job in plan.jobs if job.replaces and job.file.path in emptied):
        cause = outcomes[path].note
        if prune:
            after.deletions.append(path)
            outcomes[path] = Outcome("removed", cause)
        else:
            outcomes[path] = Outcome("failed", f"{cause}. Its old text stays until --prune")
    return after


def _store(
    database: Database,
    jobs: list[ParseTask],
    exists: bool,
    progress: Progress,
    workers: Workers,
    outcomes: dict[str, Outcome],
) -> set[str]:
    """Parse and store files, and add their outcomes. Return the paths of those with no word."""
    large_files = {job.file.path: job for job in jobs if job.is_large}
    sizes = {job.file.path: job.size for job in jobs}
    done, total = 0, sum(sizes.values())

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress("Reading", done, total)

    advance(0)
    emptied: set[str] = set()
    languages: set[tuple[str, str]] = set()
    with parsing([job for job in jobs if job.file.path not in large_files], workers) as batches:
        from corpusdb.ingest.commits import commit_all
        from corpusdb.ingest.large_files import ingest_large_file
        from corpusdb.ingest.parse import FROM_FILE
        from corpusdb.store.documents import Receipt
        from corpusdb.text.notices import language_notices

        receipt = Receipt()
        whole = (
            ingest_large_file(database, job, workers, advance, receipt)
            for job in large_files.values()
        )
        for parsed in chain(commit_all(database, batches, exists, receipt), whole):
            for message in parsed.notices:
                notice(message)
            languages |= {
                (e.language, e.lemmatizer) for e in parsed.entries if e.lemmatizer != FROM_FILE
            }
            emptied |= parsed.emptied
            found = _outcomes(parsed)
            outcomes |= found
            advance(sum(sizes[path] for path in found if path not in large_files))
    language_notices(languages)
    outcomes |= dict.fromkeys(receipt.already_stored, Outcome("unchanged", ""))
    _note_returns(database, receipt.returned, outcomes)
    return emptied


def _note_returns(database: Database, returned: set[int], outcomes: dict[str, Outcome]) -> None:
    """Name the documents that the user had removed, and that are now back."""
    if not returned:
        return
    names = defaultdict(list)
    with database.read() as session:
        for id_, name, path, *_ in sorted(session.rows("store/document_paths")):
            if id_ in returned and path in outcomes:
                names[path].append(name)
    for path, back in names.items():
        notes = [f"brought back {listing(back)}, which you had removed", outcomes[path].note]
        outcomes[path] = outcomes[path]._replace(note="; ".join(filter(None, notes)))


def _outcomes(parsed: Parsed) -> dict[str, Outcome]:
    found = {path: Outcome("failed", why) for path, why in parsed.failures.items()}
    counts = Counter(entry.file.path for entry in parsed.entries)
    for job in parsed.done:
        path = job.file.path
        left_out = parsed.left_out[path]
        found[path] = Outcome(
            "replaced" if job.replaces else "added",
            parsed.notes.get(path, ""),
            counts[path],
            "; ".join(f"{what} {words}" for what, words in left_out.most_common()),
            left_out.total(),
        )
    return found


def _summary(outcomes: dict[str, Outcome], originals: dict[str, str]) -> DataFrame:
    import polars as pl

    schema = {"file": str, "status": str, "note": str, "documents": int}
    schema |= {"left_out": str, "words_left_out": int, "copy_of": str}
    rows = [(path, *outcome, originals.get(path)) for path, outcome in sorted(outcomes.items())]
    return pl.DataFrame(rows, schema, orient="row")


def _notice_mixed_lemmatizers(stored: list[File], plan: Plan) -> None:
    texts = {file.id: file for file in [*stored, *plan.updates] if file.id}.values()
    gone = {*plan.deletions, *(copy.path for copy in plan.copies)}
    gone |= {job.file.path for job in plan.jobs}
    files = [file for file in texts if file.path not in gone] + [job.file for job in plan.jobs]
    if len(used := sorted({file.recipe["lemmatizer"] for file in files})) > 1:
        notice(
            f"The corpus mixes lemmatisers: {'; '.join(used)}. "
            "Ingest all its folders again to make the counts comparable."
        )
