"""Sends files through the two stages of parsing, a batch at a time.

Readers are Python and native parsers, so they get processes. The second stage is mostly Polars and
NumPy, and shares its lemmas, so it gets threads. On a cluster both are one task.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from corpusdb.errors import CorpusError
from corpusdb.ingest.changes import ParseTask
from corpusdb.ingest.reading import Raw, Reading, read_files
from corpusdb.ingest.sources import digest
from corpusdb.parallel import Workers
from corpusdb.processes import Crashed, Pool
from corpusdb.readers.formats import NATIVE

if TYPE_CHECKING:
    from corpusdb.ingest.parse import Parsed

# A long job has batches of up to twice this, since each batch repeats the work on common words.
BATCH_BYTES = 2_000_000
# The bytes of plain text that make a first child process worth starting, and each further one.
_FIRST_PROCESS = 1_500_000
_NEXT_PROCESS = 30_000_000

Batch = list[tuple[ParseTask, bytes | CorpusError]]


@contextmanager
def parsing(jobs: list[ParseTask], workers: Workers) -> Iterator[Iterator[Parsed]]:
    """Give the parsed batches. Reading begins at once, while the second stage is being imported."""
    batches = ([_loaded(job) for job in batch] for batch in _batches(jobs))
    effort = sum(map(_effort, jobs))
    is_small = effort < _FIRST_PROCESS and not any(j.file.recipe["reader"] in NATIVE for j in jobs)
    with ExitStack() as stack:
        if workers.scheduler or is_small:
            yield stack.enter_context(workers.map(parse_batch, batches))
            return
        readers = Workers(min(workers.cores, 1 + effort // _NEXT_PROCESS))
        pool = stack.enter_context(closing(Pool(read_files.__module__, readers.cores)))
        readings = stack.enter_context(readers.map(partial(_read_in_child, pool), batches))
        stack.callback(pool.close)  # Before the map ends, or its threads would wait for children.
        from corpusdb.ingest.parse import parse

        yield stack.enter_context(workers.map(parse, readings))


def parse_batch(batch: Batch) -> Parsed:
    """Run both stages in this process."""
    from corpusdb.ingest.parse import parse

    return parse(_paired(batch, read_files(_raw(batch))))


def _read_in_child(pool: Pool, batch: Batch) -> list[tuple[ParseTask, Reading]]:
    """Read a batch in a child process. After a crash, try each file alone to find the cause."""

    def read(files: list[Raw]) -> list[Reading]:
        with pool.borrow() as child:
            return child.call(partial(read_files, files))

    def read_one(file: Raw) -> Reading:
        try:
            return read([file])[0]
        except Crashed:
            return Reading(failure="it crashed its reader. Save it again, or in another format")

    try:
        return _paired(batch, read(_raw(batch)))
    except Crashed:
        return _paired(batch, list(map(read_one, _raw(batch))))


def _raw(batch: Batch) -> list[Raw]:
    return [(data, job.file.recipe) for job, data in batch]


def _paired(batch: Batch, readings: list[Reading]) -> list[tuple[ParseTask, Reading]]:
    return [(job, reading) for (job, _), reading in zip(batch, readings, strict=True)]


def _loaded(job: ParseTask) -> tuple[ParseTask, bytes | CorpusError]:
    """Load a job's bytes, or the error that prevents it."""
    try:
        data = job.source.read()
    except CorpusError as error:
        return job, error
    # The file may have changed since the plan was made.
    return replace(job, file=replace(job.file, digest=digest(data))), data


def _effort(job: ParseTask) -> int:
    """Roughly how many bytes of plain text take as long to read."""
    return 10_000 + job.size * (1 if job.file.recipe["reader"] == "plain" else 10)


def _batches(jobs: list[ParseTask]) -> Iterator[list[ParseTask]]:
    """Group jobs into batches.

    Large files go first, so that no core is left with one at the end. Small ones keep their order,
    so that an archive is opened once.
    """
    batch: list[ParseTask] = []
    size, total = 0, sum(job.size for job in jobs)
    enough = min(max(BATCH_BYTES, total // 20), 2 * BATCH_BYTES)
    for job in sorted(jobs, key=lambda job: -(job.size // 100_000)):
        batch.append(job)
        size += job.size + 1000  # A short file takes far more memory than its size.
        if size >= enough:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
