"""The stored words as arrays, in blocks that stay in memory until the corpus changes.

A word's neighbour is then the next element, where SQL would need a join.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from corpusdb.arrays import Flags, Ints, changes, starts
from corpusdb.results.scope import Scope
from corpusdb.store.session import Session

BLOCK_WORDS = 250_000
HELD_WORDS = 40_000_000  # At 7 to 12 bytes each. Further blocks are read each time.
_LONG = 4  # A document of more blocks than this is cut between sentences.
_MARGIN = 100  # Sentences on each side of such a cut, which cover the widest window.
UNSELECTED = 2**31 - 1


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
    own: tuple[int, int]  # The range of indexes without the margins that overlap other blocks.

    def document_at(self, at: Ints) -> Ints:
        return self.edges[1:].searchsorted(at, "right")

    def sentence_at(self, at: Ints) -> Ints:
        return self.sentence_edges[1:].searchsorted(at, "right")

    def word_near(self, at: Ints, distance: Ints | int) -> Ints:
        """The id of the word at this distance from each index, or 0 outside the document."""
        document, place = self.document_at(at), at + distance
        inside = (place >= self.edges.take(document)) & (place < self.edges[1:].take(document))
        return self.word.take(place, mode="clip") * inside


class _BlockCache:
    """How the corpus is cut into blocks, and those that have been read."""

    def __init__(self, session: Session) -> None:
        self.ids, self.words, sentences = session.frame("search/sizes").to_numpy().T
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
            "search/block",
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
    """The blocks of a scope. A document's rank is its index in the scope, or else UNSELECTED."""

    def __init__(self, scope: Scope) -> None:
        self._database, self._workers = scope.database, scope.workers
        self._cache = scope.database.cached("blocks", _BlockCache)
        self._rows = self._cache.ids.searchsorted(scope.index["document_id"].to_numpy())
        self._ranks = np.full(len(self._cache.ids), UNSELECTED)
        self._ranks[self._rows] = np.arange(len(self._rows))

    def __getitem__(self, number: int) -> Block:
        cache = self._cache
        if not (block := cache.held.get(number)):
            with self._database.read() as session:
                block = cache.read(session, number)
            if cache.held_words < HELD_WORDS:
                cache.held[number] = block
                cache.held_words += len(block.word)
        return block

    def ranks(self, number: int) -> Ints:
        """The ranks of a block's documents."""
        return self._ranks[self._cache.spans[number][1]]

    def containing(self, wanted: Flags | None = None) -> list[tuple[int, int]]:
        """The blocks that hold any wanted document, as sorted (lowest such rank, block number)."""
        ranks = self._ranks.copy()
        if wanted is not None:
            ranks[self._rows[~wanted]] = UNSELECTED
        lowest = np.minimum.reduceat(ranks, self._cache.groups).tolist()
        found = ((lowest[span[0]], number) for number, span in enumerate(self._cache.spans))
        return sorted(each for each in found if each[0] != UNSELECTED)

    def each[R](self, work: Callable[[int], R], numbers: list[int]) -> Iterator[R]:
        """Map `work` over these block numbers, in order; on threads if there are enough blocks."""
        return self._workers.map_locally(work, numbers) if len(numbers) > 12 else map(work, numbers)
