"""Finds where a query matches."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpusdb.arrays import Flags, Ints, changes
from corpusdb.results.scope import Scope
from corpusdb.search.blocks import UNSELECTED, Block, Blocks
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.meaning import meanings
from corpusdb.search.spelled_out import SpelledOut
from corpusdb.search.syntax import Attached

_WIDE = 2000  # Tests that match more word ids than this are not counted by document first.
_FEW = 6  # Up to this many ids, comparing is quicker than a lookup table.


class Hits(NamedTuple):
    """The hits of one block, in the text's order."""

    number: int
    block: Block
    at: Ints
    length: Ints

    @property
    def own(self) -> Hits:
        """The hits outside the block's margins, which belong to its neighbours."""
        return self.only(slice(*self.at.searchsorted(self.block.own)))

    def only(self, keep: Flags | slice) -> Hits:
        return Hits(self.number, self.block, self.at[keep], self.length[keep])


class _Test:
    """The words that pass one step of a pattern."""

    def __init__(self, ids: Ints, is_attached: bool) -> None:
        self.ids, self.is_attached = ids, is_attached
        self.counts: Ints | None = None  # By document of the scope; unknown for a wide test.

    @property
    def total(self) -> float:
        return np.inf if self.counts is None else int(self.counts.sum())

    @cached_property
    def _table(self) -> Flags:
        table = np.zeros(self.ids.max(initial=0) + 2, dtype=bool)
        table[self.ids] = True
        return table

    def passes(self, words: Ints) -> Flags:
        if not 0 < len(self.ids) <= _FEW:
            return self._table.take(words, mode="clip")
        flags: Flags = words == self.ids[0]
        for id_ in self.ids[1:]:
            flags |= words == id_
        return flags


# A pattern's length, and its steps with the rarest first.
_Steps = tuple[int, list[tuple[int, _Test]]]


class Matcher:
    """Finds a query's hits in a scope, reading only the blocks where they can be."""

    def __init__(self, scope: Scope, query: str) -> None:
        self.meanings = meanings(scope, query)
        self._lexicon = lexicon = Lexicon.of(scope)
        used = {test for each in self.meanings for p in each.patterns for test in p if test}
        tests = {test: _Test(lexicon.matching(test), isinstance(test, Attached)) for test in used}
        self._frequencies = _count(scope, [t for t in tests.values() if len(t.ids) <= _WIDE])
        self._patterns: list[list[_Steps]] = []  # Of each meaning.
        self._meaning = np.zeros(len(scope.ids), dtype=np.int32)  # Of each document.
        self._possible = np.zeros(len(scope.ids), dtype=bool)
        for number, meaning in enumerate(self.meanings):
            self._meaning[meaning.documents] = number
            self._patterns.append([])
            for pattern in sorted(meaning.patterns, key=len):
                steps = [(step, tests[test]) for step, test in enumerate(pattern) if test]
                steps.sort(key=lambda each: each[1].total)
                self._patterns[-1].append((len(pattern), steps))
                known = [test.counts for _, test in steps if test.counts is not None]
                self._possible |= meaning.documents & np.all(known, axis=0)
        self._spelled = [SpelledOut(each, lexicon) for each in self.meanings[0].spellings]
        self._possible |= bool(self._spelled)
        self.blocks = Blocks(scope)

    def word_counts(self) -> tuple[Ints, Ints, Ints] | None:
        """The hits as document ranks, word ids and frequencies; None if the text must be read."""
        if self._spelled:
            return None
        rank, word, frequency = self._frequencies
        is_hit = np.zeros(len(rank), dtype=bool)
        for number, patterns in enumerate(self._patterns):
            for length, steps in patterns:
                if length > 1 or not steps or steps[0][1].counts is None:
                    return None
                is_hit |= (self._meaning[rank] == number) & steps[0][1].passes(word)
        return rank[is_hit], word[is_hit], frequency[is_hit]

    def ranks(self, found: Hits) -> Ints:
        return self.blocks.ranks(found.number).take(found.block.document_at(found.at))

    def found(self, enough: int | None = None) -> Iterator[Hits]:
        """Yield each block's hits, stopping once the first `enough` in the scope's order are found."""
        blocks = self.blocks.containing(self._possible)
        if enough is None:
            yield from self.blocks.each(self._search, [number for _, number in blocks])
            return
        counts = np.zeros(len(self._possible), dtype=np.int64)
        previous = -1
        for lowest, number in blocks:
            # A long document's blocks come in their order, so its hits so far are its first.
            if counts[: lowest + (lowest == previous)].sum() >= enough:
                return
            previous, found = lowest, self._search(number)
            np.add.at(counts, self.ranks(found.own), 1)
            yield found

    def _search(self, number: int) -> Hits:
        block, ranks = self.blocks[number], self.blocks.ranks(number)
        meaning = np.where(ranks == UNSELECTED, -1, self._meaning.take(ranks, mode="clip"))
        pieces = []
        for each in np.unique(meaning[meaning >= 0]).tolist():
            found = Hits(number, block, *self._matches(block, self._patterns[each]))
            if (meaning == each).all():
                return found
            pieces.append(found.only(meaning.take(block.document_at(found.at)) == each))
        at = np.concatenate([piece.at for piece in pieces])
        order = np.argsort(at, kind="stable")
        length = np.concatenate([piece.length for piece in pieces])
        return Hits(number, block, at[order], length[order])

    def _matches(self, block: Block, patterns: list[_Steps]) -> tuple[Ints, Ints]:
        places = [_places(block, *pattern, self._lexicon) for pattern in patterns]
        length = np.repeat([length for length, _ in patterns], list(map(len, places)))
        for at, lengths in (each.matches(block) for each in self._spelled):
            places, length = [*places, at], np.append(length, lengths)
        if len(places) == 1:
            return places[0], length
        # As in CWB: the shortest match from each start, and of those that end alike the longest.
        at, first = np.unique(np.concatenate(places), return_index=True)
        length = length[first]
        order = np.argsort(at + length, kind="stable")
        kept = np.sort(order[changes((at + length)[order])])
        return at[kept], length[kept]


def _places(block: Block, length: int, steps: list[tuple[int, _Test]], lexicon: Lexicon) -> Ints:
    """Find where a pattern begins in a block. Only the places of its rarest word are checked."""
    room = max(len(block.word) - length + 1, 0)
    at: Ints = np.arange(0 if steps else room)
    if steps:
        step, rarest = steps[0]
        at = rarest.passes(block.word[step : step + room]).nonzero()[0]
    for step, test in steps[1:]:
        at = at.compress(test.passes(block.word[step:].take(at)))
    for step in range(1, length):
        at = at[~block.opens[step:].take(at)]
    for step in (step for step, test in steps if test.is_attached):
        end = block.start[at + step - 1] + lexicon.sizes[block.word[at + step - 1]]
        at = at[block.start[at + step] <= end]
    return at


def _count(scope: Scope, tests: list[_Test]) -> tuple[Ints, Ints, Ints]:
    """Fill in the tests' counts. Returns their words' document ranks, ids and frequencies."""
    words = list({id_ for test in tests for id_ in test.ids.tolist()})
    word, document, frequency = np.empty((3, 0), dtype=np.int64)
    if words:
        found = scope.query("search/word_counts", words=words)
        word, document, frequency = (column.to_numpy() for column in found)
    ids = scope.index["document_id"].to_numpy()
    rank_of = np.full(ids.max() + 2, -1)
    rank_of[ids] = np.arange(len(ids))
    rank = rank_of.take(document, mode="clip")
    rank, word, frequency = rank[rank >= 0], word[rank >= 0], frequency[rank >= 0]
    for test in tests:
        test.counts = np.bincount(rank, frequency * test.passes(word), len(ids)).astype(np.int64)
    return rank, word, frequency
