"""Finds where a query matches."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpusdb.analyses.blocks import UNWANTED, Block, Blocks
from corpusdb.analyses.lexicon import Lexicon
from corpusdb.analyses.scope import Scope
from corpusdb.arrays import Flags, Ints, changes
from corpusdb.query.parsing import parse_query

_WIDE = 2000  # A test that more words pass is not worth looking up by document.
_INDEXED = 50  # More words than this are found sooner by a scan.
_FEW = 6  # Comparing with so many ids is quicker than looking each word up.


class Found(NamedTuple):
    """The hits of one block, in the text's order."""

    number: int
    block: Block
    at: Ints
    length: Ints

    @property
    def own(self) -> "Found":
        """Without those in the margins."""
        return self.only(slice(*self.at.searchsorted(self.block.own)))

    def only(self, keep: Flags | slice) -> "Found":
        return Found(self.number, self.block, self.at[keep], self.length[keep])


class _Test:
    """The words that pass one step of a pattern."""

    def __init__(self, ids: Ints) -> None:
        self.ids = ids
        self.is_indexed = 0 < len(ids) <= _INDEXED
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


class Finder:
    def __init__(self, scope: Scope, query: str) -> None:
        patterns = parse_query(query, scope.documents["language"].unique())
        lexicon = Lexicon.of(scope)
        used = dict.fromkeys(test for pattern in patterns for test in pattern if test)
        tests = {test: _Test(lexicon.matching(test)) for test in used}
        _count(scope, [test for test in tests.values() if len(test.ids) <= _WIDE])
        # Each pattern's length, and its steps with the rarest first.
        self._patterns: list[tuple[int, list[tuple[int, _Test]]]] = []
        self._possible = np.zeros(len(scope.ids), dtype=bool)
        for pattern in sorted(patterns, key=len):
            steps = [(step, tests[test]) for step, test in enumerate(pattern) if test]
            self._patterns.append((len(pattern), sorted(steps, key=lambda each: each[1].total)))
            self._possible |= np.all([t.counts for _, t in steps if t.counts is not None], axis=0)
        self.blocks = Blocks(scope)

    def counts(self) -> Ints:
        """The hits in each document of the scope."""
        (length, steps), *others = self._patterns
        if length == 1 and steps and not others and (known := steps[0][1].counts) is not None:
            return known
        counts = np.zeros(len(self._possible), dtype=np.int64)
        for found in self.found():
            np.add.at(counts, self.ranks(found.own), 1)
        return counts

    def ranks(self, found: Found) -> Ints:
        return self.blocks.ranks(found.number).take(found.block.document_at(found.at))

    def found(self, enough: int | None = None) -> Iterator[Found]:
        """Block by block, until the first `enough` hits in the scope's order are among them."""
        blocks = self.blocks.holding(self._possible)
        if enough is None:
            is_light = all(steps and steps[0][1].is_indexed for _, steps in self._patterns)
            yield from self.blocks.each(self._search, [n for _, n in blocks], is_light=is_light)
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

    def _search(self, number: int) -> Found:
        block = self.blocks[number]
        found = Found(number, block, *self._matches(block))
        if self.blocks.ranks(number).max() == UNWANTED:
            return found.only(self.ranks(found) != UNWANTED)
        return found

    def _matches(self, block: Block) -> tuple[Ints, Ints]:
        places = [_places(block, *pattern) for pattern in self._patterns]
        length = np.repeat([length for length, _ in self._patterns], list(map(len, places)))
        if len(places) == 1:
            return places[0], length
        # As in CWB: the shortest match from each start, and of those that end alike the longest.
        at, first = np.unique(np.concatenate(places), return_index=True)
        length = length[first]
        order = np.argsort(at + length, kind="stable")
        kept = np.sort(order[changes((at + length)[order])])
        return at[kept], length[kept]


def _places(block: Block, length: int, steps: list[tuple[int, _Test]]) -> Ints:
    """Where a pattern begins. Only the places of its rarest word are checked in full."""
    room = max(len(block.word) - length + 1, 0)
    at: Ints = np.arange(0 if steps else room)
    unchecked = steps
    if steps:
        step, rarest = steps[0]
        if rarest.is_indexed and (places := block.places_of(rarest.ids)) is not None:
            at = places[(places >= step) & (places < step + room)] - step
        else:
            at, unchecked = rarest.passes(block.word[step : step + room]).nonzero()[0], steps[1:]
    for step, test in reversed(unchecked):
        at = at.compress(test.passes(block.word[step:].take(at)))
    for step in range(1, length):
        at = at[~block.opens[step:].take(at)]
    return np.sort(at, kind="stable")


def _count(scope: Scope, tests: list[_Test]) -> None:
    if not tests:
        return
    with scope.database.read() as session:
        words = [id_ for test in tests for id_ in test.ids.tolist()]
        found = session.frame("analyses/word_counts", words=words or [0])
    word, document, frequency = (column.to_numpy() for column in found)
    ids = scope.index["document_id"].to_numpy()
    for test in tests:
        counts = np.bincount(document, frequency * test.passes(word), ids.max() + 1)
        test.counts = counts[ids].astype(np.int64)
