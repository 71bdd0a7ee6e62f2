"""What passes each test of a query, as word ids and kinds of punctuation."""

from collections.abc import Callable
from functools import cached_property, reduce
from operator import and_

import numpy as np
import polars as pl

from corpusdb.arrays import Flags, Ints
from corpusdb.index.segment import Segment
from corpusdb.search.syntax import Join, Match, Not, Test
from corpusdb.text.spelling import plain_spelling

_FEW = 4  # Up to this many ids, comparing is quicker than a lookup table.
_SCANNED = 250_000  # Words at a time, which stay in the processor's cache.
# A mark also answers to what a keyboard has for it.
_TYPED = str.maketrans(dict.fromkeys("“”„«»", '"') | {"…": "...", "—": "--", "–": "-"})


class Step:
    """The words that pass one test. `marks` says which of the scope's distinct marks do."""

    def __init__(self, ids: Ints, marks: Flags, is_attached: bool) -> None:
        self.ids, self.marks, self.is_attached = ids, marks, is_attached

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


class Places:
    """Where steps pass in a range of one segment. Each is looked up only once."""

    def __init__(self, segment: Segment, low: int, high: int) -> None:
        self.segment, self.low, self.high = segment, low, high
        self._rows: dict[Step, Ints] = {}
        self._counts: dict[Step, int] = {}
        self._places: dict[Step, Ints] = {}

    def rows(self, step: Step) -> Ints:
        """The rows of the segment's `ids` that pass."""
        if step not in self._rows:
            ids = self.segment.ids
            if len(step.ids) > len(ids) // 16:
                self._rows[step] = np.flatnonzero(step.passes(ids))
            else:
                rows = ids.searchsorted(step.ids)
                self._rows[step] = rows[ids.take(rows, mode="clip") == step.ids]
        return self._rows[step]

    def count(self, step: Step) -> int:
        """How many words of the whole segment pass."""
        if step not in self._counts:
            self._counts[step] = int(self.segment.counts[self.rows(step)].sum())
        return self._counts[step]

    def of(self, step: Step) -> Ints:
        """The sorted indexes of the words that pass."""
        if step not in self._places:
            if self.is_listed(step):
                self._places[step] = within(
                    self.segment.listed(self.rows(step)), self.low, self.high
                )
            else:
                self._places[step] = self.scan([(0, step)], 1)
        return self._places[step]

    def is_listed(self, step: Step) -> bool:
        """Whether the lists of positions find a step's words sooner than a scan."""
        is_rare = self.count(step) <= len(self.segment.word) // 16
        return is_rare and bool(self.segment.has_list(self.rows(step)).all())

    def scan(self, steps: list[tuple[int, Step]], length: int) -> Ints:
        """Where a row of so many words begins in which each step passes at its offset."""
        tests = [(offset, self._flagger(step)) for offset, step in steps]
        end, pieces = self.high - length + 1, [np.empty(0, dtype=np.int32)]
        for low in range(self.low, end, _SCANNED):
            high = min(low + _SCANNED, end)
            flags = reduce(and_, (test(low + offset, high + offset) for offset, test in tests))
            pieces.append(np.flatnonzero(flags).astype(np.int32) + low)
        return np.concatenate(pieces)

    def _flagger(self, step: Step) -> Callable[[int, int], Flags]:
        """A function that flags the words of a range that pass."""
        segment, rows = self.segment, self.rows(step)
        has_list = segment.has_list(rows)
        if has_list.all() or segment.counts[rows[has_list]].sum() > len(segment.word) // 100:
            return lambda low, high: step.passes(segment.word[low:high])
        # Of `the`, `The` and `THE`, only the first has to be looked for.
        common = Step(segment.ids[rows[~has_list]], step.marks, False)
        others = segment.listed(rows[has_list])

        def flagged(low: int, high: int) -> Flags:
            flags = common.passes(segment.word[low:high])
            flags[within(others, low, high) - low] = True
            return flags

        return flagged


def within(at: Ints, low: int, high: int) -> Ints:
    """Those of some sorted indexes that lie in a range."""
    return at[slice(*at.searchsorted(np.array([low, high], dtype=np.int32)))]


def passing_marks(test: Test, marks: list[str]) -> Flags:
    """Which of these marks a test names, and lets pass. A negation names none."""
    typed = [plain_spelling(mark).translate(_TYPED) for mark in marks]
    spellings = pl.Series([*marks, *typed], dtype=pl.String)

    def judged(part: Test) -> tuple[Flags, Flags]:
        named = np.zeros(len(marks), dtype=bool)
        if isinstance(part, Not):
            return named, ~judged(part.test)[1]
        if isinstance(part, Join):
            names, passes = zip(*map(judged, part.tests), strict=True)
            return np.any(names, axis=0), (np.all if part.every else np.any)(passes, axis=0)
        if isinstance(part, Match) and part.marks:
            fits = spellings.str.contains(f"^(?:{part.marks})$").to_numpy()
            named = fits.reshape(2, -1).any(axis=0)
        return named, named

    named, passes = judged(test)
    return named & passes
