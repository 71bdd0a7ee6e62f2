"""Plain text too large to hold: parsed in pieces that wait on disk, then stored in one transaction."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from corpusdb.errors import CorpusError
from corpusdb.ingest.batches import parse_batch
from corpusdb.ingest.changes import ParseTask
from corpusdb.ingest.parse import NO_WORDS, Parsed
from corpusdb.ingest.pieces import stitched
from corpusdb.parallel import Workers
from corpusdb.store import documents
from corpusdb.store.database import Database
from corpusdb.text.frames import Frames
from corpusdb.text.language import language
from corpusdb.text.names import with_names_across
from corpusdb.text.quotations import with_quotations_across

PIECE_BYTES = 3_000_000
_MARGIN = 30_000  # More than the length of Project Gutenberg's licence.


def ingest_large_file(
    database: Database,
    job: ParseTask,
    workers: Workers,
    advance: Callable[[int], None],
    receipt: documents.Receipt,
) -> Parsed:
    """The result has no frames, since they are stored."""
    path, digest = job.file.path, hashlib.sha256()
    outcome = Parsed(None, [], [], left_out={path: Counter()})
    database.path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=database.path.parent, prefix=".corpusdb-") as spool:

        def keep(number: int, size: int, parsed: Parsed) -> None:
            advance(size)
            if parsed.frames:
                Path(spool, f"{number:06}").write_bytes(pickle.dumps(parsed.frames))
                outcome.entries = outcome.entries or parsed.entries
                outcome.left_out[path].update(parsed.left_out[path])
            elif path not in parsed.emptied:
                raise CorpusError(parsed.failures[path])

        def spooled() -> Iterator[Frames]:
            return (pickle.loads(file.read_bytes()) for file in sorted(Path(spool).iterdir()))

        try:
            pieces = enumerate(pieces_of(job.source.path, digest.update))
            # The first piece with words gives the title, and the language of all.
            for number, data in pieces:
                keep(*_parse((number, job, data)))
                if outcome.entries:
                    break
            else:
                raise CorpusError(NO_WORDS)
            recipe = job.file.recipe | {"language": outcome.entries[0].language}
            settled = replace(job, file=replace(job.file, recipe=recipe))
            with workers.map(_parse, ((n, settled, data) for n, data in pieces)) as results:
                for result in results:
                    keep(*result)
        except (CorpusError, OSError) as error:
            return Parsed(None, [], [], failures={path: getattr(error, "strerror", str(error))})
        outcome.entries = [
            replace(outcome.entries[0], file=replace(job.file, digest=digest.hexdigest()))
        ]
        database.create()
        rules = language(outcome.entries[0].language)
        whole = with_names_across(with_quotations_across(stitched(spooled()), rules), rules)
        with documents.changing(database.low_memory()) as session:
            documents.add(session, outcome.entries, whole, receipt)
    outcome.done = [job]
    return outcome


def _parse(task: tuple[int, ParseTask, bytes]) -> tuple[int, int, Parsed]:
    number, job, data = task
    return number, len(data), parse_batch([(replace(job, is_piece=True), data)])


def pieces_of(path: Path, seen: Callable[[bytes], object] = len) -> Iterator[bytes]:
    """A file in pieces that can be parsed alone. `seen` is called with each block of bytes."""
    held = b""
    with path.open("rb") as file:
        while more := file.read(PIECE_BYTES):
            seen(more)
            held += more
            if len(more) == PIECE_BYTES and (cut := _cut(held)):
                yield held[:cut]
                held = held[cut:]
    if held:
        yield held


def _cut(data: bytes) -> int:
    """The last good place, and not within a licence, whose two halves would both look like text."""
    end = len(data) - _MARGIN
    while end > 3 * _MARGIN and b"gutenberg" in data[end - 2 * _MARGIN : end + _MARGIN].lower():
        end -= _MARGIN
    for start in (end - _MARGIN, 0):
        for mark in (b"\n\n", b"\n\r\n", b".\n", b".\r\n", b". ", b"\n", b" "):
            if (found := data.rfind(mark, start, end)) > 0:
                return found + len(mark)
    return 0
