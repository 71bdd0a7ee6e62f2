"""A segment of the index: some documents' words as an array, and each word's positions in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from corpusdb.arrays import Flags, Ints, changes, indexes, narrowed, ranges, running_totals, starts
from corpusdb.store.index_files import Arrays
from corpusdb.store.session import Session

MARGIN = 200  # Sentences beyond each cut in a long document, which cover the widest context.
# A word with a greater share of the text has no list of positions: a scan finds it as quickly.
_COMMON = 1 / 128


@dataclass(frozen=True)
class Extent:
    """What a segment holds: whole documents, or a range of sentences of a long one."""

    name: str  # Of its file, without the suffix.
    documents: Ints  # Their ids.
    words: Ints  # Of each document.
    first_sentence: int
    last_sentence: int

    @property
    def bounds(self) -> dict[str, Any]:
        """The parameters that select its rows in SQL, margins included."""
        first, last = self.documents[[0, -1]].tolist()
        low, high = self.first_sentence - MARGIN, self.last_sentence + MARGIN
        return {"first": first, "last": last, "first_sentence": low, "last_sentence": high}


@dataclass(frozen=True)
class Segment:
    """Documents end to end. An index such as `at` counts the words from 0, and is an int32."""

    extent: Extent
    word: Ints  # Ids, in the order of the text.
    advance: Ints  # Characters from the start of the word before, or of the sentence.
    joined: Ints  # A bit for each word: whether only a space parts it from the word before.
    sentence_edges: Ints  # Where each sentence begins, and the last ends.
    sentences: Ints  # Each sentence's number in its document.
    edges: Ints  # Where each document begins, and the last ends.
    own: Ints  # The range of indexes without the margins, which other segments own.
    first_position: Ints  # One number: that of the first word in its document.
    ids: Ints  # The distinct words, sorted.
    counts: Ints  # Of each.
    offsets: Ints  # Where the list of each begins in `positions`, and the last ends.
    positions: Ints
    # Under a selection of spans: where the ranges begin that it cuts the text into, and the last ends.
    cuts: Ints | None = None

    @property
    def range_edges(self) -> Ints:
        """The edges of the ranges, each of which is selected as a whole or not at all."""
        return self.edges if self.cuts is None else self.cuts

    @cached_property
    def limits(self) -> Ints:
        """The edges that no match crosses: those of the sentences and of the ranges."""
        if self.cuts is None:
            return self.sentence_edges
        both = np.sort(np.concatenate([self.sentence_edges, self.cuts]))
        return both[changes(both)]

    def range_at(self, at: Ints) -> Ints:
        return self.range_edges[1:].searchsorted(at, "right")

    def limit_before(self, at: Ints) -> Ints:
        """The index in `limits` of the last one at or before each word."""
        return self.limits[1:].searchsorted(at.astype(np.int32, copy=False), "right")

    def column(self, name: str, first: Ints, sizes: Ints) -> Ints:
        """The `word_id`, `sentence` or `joined` of each word in these ranges."""
        if name == "word_id":
            return self.word[indexes(first, sizes)]
        if name == "joined":
            low = int(first.min())
            flags = self.is_joined(low, int((first + sizes).max()))
            return flags[indexes(first - low, sizes)].view(np.uint8)
        opening = self.sentence_at(first)
        counts = self.sentence_at(first + sizes - 1) - opening + 1
        rows, edges = ranges(opening, counts), self.sentence_edges
        ends = np.minimum(edges[rows + 1], np.repeat(first + sizes, counts))
        lengths = ends - np.maximum(edges[rows], np.repeat(first, counts))
        return np.repeat(self.sentences[rows], lengths)

    def document_at(self, at: Ints) -> Ints:
        return self.edges[1:].searchsorted(at, "right")

    def position(self, at: Ints) -> Ints:
        """Each word's position in its document."""
        return at - self.edges[self.document_at(at)] + self.first_position

    def sentence_at(self, at: Ints) -> Ints:
        # With any other type, NumPy would convert all the edges.
        return self.sentence_edges[1:].searchsorted(at.astype(np.int32, copy=False), "right")

    def start(self, at: Ints) -> Ints:
        """The number of characters before each word in its sentence."""
        order = np.argsort(at, kind="stable")
        last = at[order]
        opening = self.sentence_edges[self.sentence_at(last)]
        # Each stretch of a sentence is added up once, however many of its words are wanted.
        first = np.maximum(opening, np.concatenate([[0], last[:-1] + 1]))
        sizes = last + 1 - first
        sums = running_totals(self.advance[ranges(first, sizes)])
        before = np.maximum.accumulate(starts(sizes) * changes(opening))
        found = np.empty(len(at), dtype=np.int64)
        found[order] = sums[np.cumsum(sizes)] - sums[before]
        return found

    def is_joined(self, low: int, high: int) -> Flags:
        bits = np.unpackbits(self.joined[low // 8 : high // 8 + 1].astype(np.uint8, copy=False))
        return bits[low % 8 : low % 8 + high - low].view(bool)

    def has_list(self, rows: Ints) -> Flags:
        """Which of these rows of `ids` have their positions listed."""
        flags: Flags = self.offsets[rows + 1] > self.offsets[rows]
        return flags

    def listed(self, rows: Ints) -> Ints:
        """The sorted positions of these rows of `ids`, which must have lists."""
        first, sizes = self.offsets[rows], self.counts[rows]
        if len(rows) == 1:
            return self.positions[first[0] : first[0] + sizes[0]]
        return np.sort(self.positions[ranges(first, sizes)])


def build(session: Session, extent: Extent) -> Arrays:
    """Read an extent's words from the database, and return the arrays of its `Segment`."""
    found = session.frame("index/segment", **extent.bounds)
    breaks = np.count_nonzero(np.diff(found["position"].to_numpy()) != 1)
    if breaks >= len(extent.documents) or not found["document_id"].is_sorted():
        found = found.sort("document_id", "position")
    first_position = found["position"][:1].to_numpy().copy()
    word, sentence, start, joined = (
        found.drop_in_place(name).to_numpy() for name in ("word_id", "sentence", "start", "joined")
    )
    del found
    edges = np.concatenate([starts(extent.words), [len(word)]]).astype(np.int32)
    opens = np.append(changes(sentence), True)
    opens[edges] = True
    sentence_edges = np.flatnonzero(opens).astype(np.int32)
    openings = sentence_edges[:-1]
    numbers = sentence[openings]
    advance = np.diff(start, prepend=np.int32(0))
    advance[openings] = start[openings]
    own = [np.sum(numbers < extent.first_sentence), np.sum(numbers <= extent.last_sentence)]
    text = {
        "word": word,
        "advance": narrowed(advance),
        "joined": np.packbits(joined),
        "sentence_edges": sentence_edges,
        "sentences": narrowed(numbers),
        "edges": edges,
        "own": sentence_edges[own],
        "first_position": first_position,
    }
    del sentence, start, advance, opens
    return text | _postings(word)


def _postings(word: Ints) -> Arrays:
    """List the positions of each word that is not common."""
    counts = np.bincount(word)
    is_listed = counts <= max(_COMMON * len(word), 10)
    at = np.flatnonzero(is_listed[word])
    keys = word[at].astype(np.int64)
    keys <<= 32
    keys |= at
    keys.sort()
    ids = np.flatnonzero(counts)
    arrays = {"ids": ids, "counts": counts[ids], "positions": keys}
    arrays["offsets"] = running_totals((counts * is_listed)[ids])
    return {name: array.astype(np.int32) for name, array in arrays.items()}
