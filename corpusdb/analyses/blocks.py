"""The stored words as arrays, in blocks that stay in memory while the corpus stands.

A word's neighbour is then the next element, where SQL would need a join.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import TypeVar

import numpy as np

from corpusdb.analyses.scope import Scope
from corpusdb.arrays import Flags, Ints, changes, starts
from corpusdb.store.session import Session
from corpusdb.workers import in_threads

R = TypeVar("R")

BLOCK_WORDS = 250_000
_SEARCHES_WITHOUT_INDEX = 2  # A single command seldom makes more.
HELD_WORDS = 40_000_000  # At 7 to 12 bytes each. Further blocks are read each time.
_LONG = 4  # A document of more blocks than this is cut between sentences.
_MARGIN = 100  # Sentences on each side of such a cut, which cover the widest window.
UNWANTED = 2**31 - 1


@dataclass(frozen=True)
class Block:
    """Whole documents end to end, or a stretch of a long one. Indexes count its words."""

    word: Ints
    start: Ints  # Characters before each word in its sentence.
    opens: Flags  # The first word of each sentence, and one more flag for the end.
    sentence_edges: Ints  # The indexes of those flags.
    sentences: Ints  # Each sentence's number in its document.
    documents: Ints  # Their ids.
    edges: Ints  # Where each document begins, and the last ends.
    first_position: int
    own: tuple[int, int]  # The indexes that are no margin.
    searches: Iterator[int] = field(default_factory=count)

    def places_of(self, ids: Ints) -> Ints | None:
        """Unordered, and with those of some other words. None until an index is worth making."""
        if next(self.searches) < _SEARCHES_WITHOUT_INDEX:
            return None
        places, bounds = self._index
        buckets = {id_ & 0xFFFF for id_ in ids.tolist()}
        return np.concatenate([places[bounds[b] : bounds[b + 1]] for b in buckets], dtype=np.intp)

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        """By the low half of each id, since NumPy sorts 16 bits five times as fast as 32."""
        bucket = self.word.astype(np.uint16)
        bounds = np.append(0, np.cumsum(np.bincount(bucket, minlength=1 << 16)))
        return np.argsort(bucket, kind="stable").astype(np.int32), bounds.astype(np.int32)

    def document_at(self, at: Ints) -> Ints:
        return self.edges[1:].searchsorted(at, "right")

    def sentence_at(self, at: Ints) -> Ints:
        return self.sentence_edges[1:].searchsorted(at, "right")

    def word_near(self, at: Ints, distance: Ints | int) -> Ints:
        """The word so far on in the same document, or 0."""
        document, place = self.document_at(at), at + distance
        inside = (place >= self.edges.take(document)) & (place < self.edges[1:].take(document))
        return self.word.take(place, mode="clip") * inside


class _Shelf:
    """How the corpus is cut into blocks, and those that have been read."""

    def __init__(self, session: Session) -> None:
        self.ids, self.words, sentences = session.frame("analyses/sizes").to_numpy().T
        is_long = self.words > _LONG * BLOCK_WORDS
        begins = changes(starts(self.words) // BLOCK_WORDS) | is_long
        self.groups = np.flatnonzero(begins)
        # Each block's group, its rows of `ids`, and its first and last own sentence.
        self.spans: list[tuple[int, slice, int, int]] = []
        bounds = [*self.groups.tolist(), len(self.ids)]
        for group, row in enumerate(bounds[:-1]):
            rows = slice(row, bounds[group + 1])
            most = int(sentences[rows].max())
            step = -(-most // int(self.words[row] // BLOCK_WORDS)) if is_long[row] else most
            self.spans += [(group, rows, s, s + step - 1) for s in range(1, most + 1, step)]
        self.held: dict[int, Block] = {}
        self.held_words = 0

    def read(self, session: Session, number: int) -> Block:
        _, rows, first, last = self.spans[number]
        ids = self.ids[rows]
        found = session.frame(
            "analyses/block",
            first_document=int(ids[0]),
            last_document=int(ids[-1]),
            first_sentence=first - _MARGIN,
            last_sentence=last + _MARGIN,
        )
        breaks = np.count_nonzero(np.diff(found["position"].to_numpy()) != 1)
        if breaks >= len(ids) or not found["document_id"].is_sorted():
            found = found.sort("document_id", "position")
        word, sentence, start = (found[n].to_numpy() for n in ("word_id", "sentence", "start"))
        edges = np.append(starts(self.words[rows]), len(word))
        opens = np.append(changes(sentence), True)
        opens[edges] = True
        sentence_edges = np.flatnonzero(opens)
        numbers = sentence[sentence_edges[:-1]]
        own = sentence_edges[[np.count_nonzero(numbers < first), np.count_nonzero(numbers <= last)]]
        return Block(
            word,
            start.astype(np.min_scalar_type(start.max())),
            opens,
            sentence_edges,
            numbers,
            ids,
            edges,
            found["position"][0],
            (int(own[0]), int(own[1])),
        )


class Blocks:
    """The blocks of a scope. A document's rank is its place in the scope, or else UNWANTED."""

    def __init__(self, scope: Scope) -> None:
        self._database = scope.database
        self._shelf = scope.database.remembered("blocks", _Shelf)
        self._rows = self._shelf.ids.searchsorted(scope.index["document_id"].to_numpy())
        self._ranks = np.full(len(self._shelf.ids), UNWANTED)
        self._ranks[self._rows] = np.arange(len(self._rows))

    def __getitem__(self, number: int) -> Block:
        shelf = self._shelf
        if not (block := shelf.held.get(number)):
            with self._database.read() as session:
                block = shelf.read(session, number)
            if shelf.held_words < HELD_WORDS:
                shelf.held[number] = block
                shelf.held_words += len(block.word)
        return block

    def ranks(self, number: int) -> Ints:
        """Of a block's documents."""
        return self._ranks[self._shelf.spans[number][1]]

    def holding(self, wanted: Flags | None = None) -> list[tuple[int, int]]:
        """The blocks with any of the scope's wanted documents, each led by the lowest such rank."""
        ranks = self._ranks.copy()
        if wanted is not None:
            ranks[self._rows[~wanted]] = UNWANTED
        lowest = np.minimum.reduceat(ranks, self._shelf.groups).tolist()
        found = ((lowest[span[0]], number) for number, span in enumerate(self._shelf.spans))
        return sorted(each for each in found if each[0] != UNWANTED)

    def each(
        self, work: Callable[[int], R], numbers: list[int], *, is_light: bool = False
    ) -> Iterator[R]:
        """Work on many blocks is shared among threads, unless they would only queue for Python."""
        alone = len(numbers) <= 12 or (is_light and self._shelf.held.keys() >= set(numbers))
        return in_threads(work, numbers, 1 if alone else self._database.threads)
