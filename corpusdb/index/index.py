"""The positional index: which segments cover the corpus, and building those that are missing.

A segment's name holds a hash of its documents' random stamps. So a file that was made from other
texts, or by another copy of the database, is never taken for it.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from threading import Lock

import numpy as np
import polars as pl

from corpusdb.arrays import Ints, running_totals
from corpusdb.feedback import Progress, notice
from corpusdb.index import marks, segment
from corpusdb.index.marks import Marks
from corpusdb.index.segment import Extent, Segment
from corpusdb.parallel import Workers
from corpusdb.store.database import Database
from corpusdb.store.index_files import Arrays, IndexFolder
from corpusdb.store.session import Session

FORMAT = 1  # Raise it when the arrays of a file change their meaning.
SEGMENT_WORDS = 8_000_000
_BUILDERS = 2  # At a time, since each takes about 400 MB.


class Index:
    """The segments of a whole corpus, mapped from their files. Get it from `Index.of`."""

    def __init__(
        self, database: Database, progress: Progress, workers: Workers, session: Session
    ) -> None:
        self._folder, self._lock = IndexFolder(database.path), Lock()
        self._workers = Workers(min(workers.cores, _BUILDERS))
        sizes = session.frame("index/sizes")
        self.ids, self._words, self._sentences, self._stamps = (c.to_numpy() for c in sizes)
        self.offsets: Ints = running_totals(self._words)  # The words before each document.
        stored = self._folder.ranges()
        # For each segment, its documents' rows in `ids`.
        self.rows, extents = [], []
        for rows in self._groups(stored):
            extents += (found := self._extents(rows))
            self.rows += [rows] * len(found)
        arrays = self._files(session, progress, "words", extents, segment.build, extents)
        self.segments = [
            Segment(extent, **each) for extent, each in zip(extents, arrays, strict=True)
        ]
        owned = np.array([each.own for each in self.segments], dtype=np.int64).reshape(-1, 2)
        # The offsets where each segment's own words begin, and those of its first words.
        self.segment_edges: Ints = running_totals(owned[:, 1] - owned[:, 0])
        self.origins: Ints = self.segment_edges[:-1] - owned[:, 0]
        self._marks: dict[int, Marks] = {}
        names = {extent.name for extent in extents}
        self._folder.delete(
            [n for n in stored if n.partition(".")[0] not in names and ".lexicon" not in n]
        )

    @staticmethod
    def of(database: Database, progress: Progress, workers: Workers) -> Index:
        """The corpus's index, brought up to date."""
        compute = partial(Index, database, progress, workers)
        return database.cached("index", compute, lambda index: index._folder.is_unchanged())

    def segment_at(self, offsets: Ints) -> Ints:
        """The number of the segment that owns the word at each offset."""
        return self.segment_edges[1:].searchsorted(offsets, "right")

    def offset_of(self, documents: pl.Series, positions: pl.Series) -> Ints:
        """How many words of the corpus stand before these positions of these documents."""
        found: Ints = self.offsets[self.ids.searchsorted(documents.to_numpy())] - 1
        found += positions.to_numpy()
        return found

    def places(self, offsets: Ints, sizes: Ints) -> pl.DataFrame:
        """The `document_id`, `first_position` and `last_position` of ranges of words."""
        rows = self.offsets[1:].searchsorted(offsets, "right")
        before = offsets - self.offsets[rows]
        columns = {"first_position": before + 1, "last_position": before + sizes}
        return pl.DataFrame({"document_id": self.ids[rows], **columns}).cast(pl.Int32)

    def marks(self, database: Database, progress: Progress, numbers: list[int]) -> dict[int, Marks]:
        """The punctuation of these segments. Few queries need it, so the first that does builds it."""
        with self._lock:
            if lacking := [number for number in numbers if number not in self._marks]:
                segments = [self.segments[number] for number in lacking]
                extents = [each.extent for each in segments]
                with database.read() as session:
                    sizes = marks.word_sizes(session)
                    build = partial(marks.build, sizes)
                    arrays = self._files(session, progress, "marks", extents, build, segments)
                self._marks |= {n: Marks(**each) for n, each in zip(lacking, arrays, strict=True)}
        return {number: self._marks[number] for number in numbers}

    def _files[T](
        self,
        session: Session,
        progress: Progress,
        kind: str,
        extents: list[Extent],
        build: Callable[[Session, T], Arrays],
        sources: Sequence[T],
    ) -> list[Arrays]:
        """Map a file of this kind for each extent. One that is missing is built from its source."""
        names = [f"{extent.name}.{kind}" for extent in extents]
        found = {n: arrays for n, name in enumerate(names) if (arrays := self._folder.load(name))}

        def make(number: int) -> Arrays:
            with session.connection.cursor() as cursor:
                return self._folder.save(names[number], build(Session(cursor), sources[number]))

        if lacking := [number for number in range(len(extents)) if number not in found]:
            progress(f"Indexing {kind}", 0, len(lacking))
            for done, arrays in enumerate(self._workers.map_locally(make, lacking)):
                found[lacking[done]] = arrays
                progress(f"Indexing {kind}", done + 1, len(lacking))
            session.rows_read += len(lacking) * SEGMENT_WORDS
            if self._folder.is_unwritable and self.offsets[-1] > SEGMENT_WORDS:
                notice(f"Cannot write {self._folder.path}, so each process builds its own index.")
        return [found[number] for number in range(len(extents))]

    def _size(self, rows: slice) -> int:
        return int(self.offsets[rows.stop] - self.offsets[rows.start])

    def _groups(self, stored: dict[str, tuple[int, int]]) -> list[slice]:
        """Divide the documents into runs, keeping the runs that have a file."""
        kept: dict[int, int] = {}
        for first, last in sorted(set(stored.values())):
            rows = slice(*self.ids.searchsorted([first, last + 1]).tolist())
            if rows.start < rows.stop and any(
                f"{extent.name}.words" in stored for extent in self._extents(rows)
            ):
                kept[rows.start] = rows.stop
        groups: list[slice] = []
        while (row := groups[-1].stop if groups else 0) < len(self.ids):
            if row in kept:
                groups.append(slice(row, kept[row]))
                continue
            full = int(self.offsets.searchsorted(self.offsets[row] + SEGMENT_WORDS, "right")) - 1
            new = slice(row, min([max(full, row + 1), *(each for each in kept if each > row)]))
            # Taking in smaller neighbours keeps the segments few, and rewrites a word only seldom.
            while groups and self._size(groups[-1]) <= min(
                2 * self._size(new), SEGMENT_WORDS - self._size(new)
            ):
                new = slice(groups.pop().start, new.stop)
            groups.append(new)
        return groups

    def _extents(self, rows: slice) -> list[Extent]:
        """The extents of a run of documents: one, unless the run is a single long document."""
        ids, most = self.ids[rows], int(self._sentences[rows].max())
        pieces = -(-self._size(rows) // SEGMENT_WORDS) if len(ids) == 1 else 1
        step, extents = -(-most // pieces), []
        for first in range(1, most + 1, step):
            key = (
                f"{FORMAT} {first} {step} {segment.MARGIN}".encode() + self._stamps[rows].tobytes()
            )
            name = f"{ids[0]}-{ids[-1]}-{hashlib.sha256(key).hexdigest()[:24]}"
            extents.append(Extent(name, ids, self._words[rows], first, first + step - 1))
        return extents
