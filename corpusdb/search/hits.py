"""The hits of a query in one segment."""

from dataclasses import dataclass

import numpy as np

from corpusdb.arrays import Flags, Ints, changes
from corpusdb.index.segment import Segment


@dataclass(frozen=True, slots=True)
class Hits:
    """Hits in the order of the text. Each holds the words from `begin` up to `end`."""

    number: int
    segment: Segment
    begin: Ints
    end: Ints
    # For a query that names punctuation, three rows: each hit's `at`, and the range of its marks.
    marked: Ints | None = None

    def __len__(self) -> int:
        return len(self.begin)

    @property
    def at(self) -> Ints:
        """Each hit's first word or, if it begins with a mark, the word that the mark leans on."""
        return self.begin if self.marked is None else self.marked[0]

    @property
    def own(self) -> Hits:
        """The hits outside the segment's margins, which belong to its neighbours."""
        low, high = self.segment.own
        if low == 0 and high == len(self.segment.word):
            return self
        return self.only(slice(*self.at.searchsorted(self.segment.own)))

    @property
    def by_document(self) -> Ints:
        """The number of hits in each of the segment's documents."""
        return np.diff(self.at.searchsorted(self.segment.edges))

    @property
    def by_range(self) -> Ints:
        """The number of hits in each of the segment's ranges."""
        return np.diff(self.at.searchsorted(self.segment.range_edges))

    def only(self, keep: Flags | Ints | slice) -> Hits:
        marked = None if self.marked is None else self.marked[:, keep]
        return Hits(self.number, self.segment, self.begin[keep], self.end[keep], marked)


def merged(pieces: list[Hits]) -> Hits:
    """Join the hits of different documents of one segment."""
    first = pieces[0]
    if len(pieces) == 1:
        return first
    begin = np.concatenate([each.begin for each in pieces])
    end = np.concatenate([each.end for each in pieces])
    marked = [each.marked for each in pieces if each.marked is not None]
    hits = Hits(first.number, first.segment, begin, end, np.hstack(marked) if marked else None)
    return hits.only(np.argsort(hits.at, kind="stable"))


def longest_of_each_end(end: Ints) -> Ints:
    """Of matches in the order of their starts, the indexes of the first with each end."""
    order = np.argsort(end, kind="stable")
    return np.sort(order[changes(end[order])])
