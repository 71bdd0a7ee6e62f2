"""Finds where a query matches."""

from collections.abc import Callable, Iterator

import numpy as np

from corpusdb.arrays import Ints
from corpusdb.index.marks import spelled
from corpusdb.results.scope import Scope
from corpusdb.search.hits import Hits, merged
from corpusdb.search.lexicon import Lexicon
from corpusdb.search.meaning import meanings
from corpusdb.search.phrases import Phrase, find_phrases
from corpusdb.search.segments import UNSELECTED, Segments
from corpusdb.search.sequences import Punctuation, find_sequences
from corpusdb.search.spelled_out import SpelledOut
from corpusdb.search.steps import Places, Step, passing_marks
from corpusdb.search.syntax import Attached, Loop, Pattern, is_open, names_marks, tests_in

_MANY = 5000  # Places to try in one segment, from which threads are worth starting.


class Matcher:
    """Finds a query's hits in a scope, one segment of the index at a time."""

    def __init__(self, scope: Scope, query: str) -> None:
        self.meanings = meanings(scope, query)
        self.lexicon, self.segments = Lexicon.of(scope), Segments(scope)
        patterns = [pattern for each in self.meanings for pattern in each.patterns]
        tests, self._is_open = tests_in(patterns), is_open(patterns)
        marks = self.segments.marks() if any(map(names_marks, tests)) else {}
        codes = sorted({code for each in marks.values() for code in each.codes.tolist()})
        self.marks = list(map(spelled, codes))  # The distinct marks, if the query names any.

        self._steps = {
            test: Step(
                self.lexicon.matching(test),
                passing_marks(test, self.marks) if marks else np.zeros(0, dtype=bool),
                isinstance(test, Attached),
            )
            for test in tests
        }
        is_named = np.any([step.marks for step in self._steps.values()], axis=0)
        self.punctuation = {
            number: Punctuation(each, kinds := np.searchsorted(codes, each.codes), is_named[kinds])
            for number, each in marks.items()
        }
        self._meaning = np.zeros(len(scope.ids), dtype=np.int32)  # Of each document.
        for number, meaning in enumerate(self.meanings):
            self._meaning[meaning.documents] = number
        self._phrases = [list(map(self._phrase, each.patterns)) for each in self.meanings]
        self._spelled = [SpelledOut(each, self.lexicon) for each in self.meanings[0].spellings]

    def _phrase(self, pattern: Pattern) -> Phrase:
        tests = ((n, test) for n, test in enumerate(pattern) if test and not isinstance(test, Loop))
        return len(pattern), [(offset, self._steps[test]) for offset, test in tests]

    def word_counts(self, hits: Hits) -> tuple[Ints, Ints] | None:
        """The hits' word ids and frequencies, if the index has them without reading the text."""
        if self._is_open or self._spelled or [len(each) for each in self._phrases] != [1]:
            return None
        (length, steps), segment = self._phrases[0][0], hits.segment
        if length > 1 or not steps:
            return None
        rows = Places(segment, 0, len(segment.word)).rows(steps[0][1])
        counts = segment.counts[rows].astype(np.int64)
        return (segment.ids[rows], counts) if counts.sum() == len(hits) else None

    def ranks(self, hits: Hits) -> Ints:
        """The index in the scope of each hit's text."""
        return self.segments.ranks(hits.number).take(hits.segment.range_at(hits.at))

    def each[R](self, work: Callable[[Hits], R]) -> Iterator[R]:
        """Search every segment, and yield what `work` makes of the hits of each that has any."""

        def task(number: int) -> list[R]:
            return [work(hits)] if len(hits := self._search(number)) else []

        numbers = self.segments.numbers
        is_heavy = len(numbers) > 1 and self._effort(numbers[0]) > _MANY
        for found in self.segments.each(task, numbers) if is_heavy else map(task, numbers):
            yield from found

    def offsets(self) -> tuple[Ints, Ints]:
        """Each hit's offset in the corpus, and its number of words."""

        def placed(found: Hits) -> Ints:
            hits, origin = found.own, self.segments.index.origins[found.number]
            return np.array([hits.at + origin, hits.end - hits.begin])

        first, sizes = np.hstack([np.empty((2, 0), dtype=np.int64), *self.each(placed)])
        return first, sizes

    def _effort(self, number: int) -> int:
        """Roughly how many places must be tried in a segment."""
        segment = self.segments[number]
        places = Places(segment, 0, size := len(segment.word))
        effort = sum(
            min((places.count(step) for _, step in steps if not step.marks.any()), default=size)
            for phrases in self._phrases
            for _, steps in phrases
        )
        return effort * (10 if self._is_open else 1)

    def first(self, enough: int) -> Iterator[Hits]:
        """Yield hits that include the first `enough` in the scope's order, and search no further."""
        counts = np.zeros(len(self._meaning) + 1, dtype=np.int64)
        previous = -1
        for lowest, number in self.segments.in_order:
            # A whole document's segments come in their order, so its hits so far are its first.
            if counts[: lowest + (lowest == previous)].sum() >= enough:
                return
            previous = lowest if self.segments[number].cuts is None else -1
            if len(hits := self._search(number).own):
                ranks = np.minimum(self.segments.ranks(number), len(self._meaning))
                np.add.at(counts, ranks, hits.by_range)
                yield hits

    def _search(self, number: int) -> Hits:
        segment, ranks = self.segments[number], self.segments.ranks(number)
        places = Places(segment, *self.segments.selected(number))
        meaning = np.where(ranks == UNSELECTED, -1, self._meaning.take(ranks, mode="clip"))
        pieces = []
        for each in range(len(self.meanings)):
            if not (holds := meaning == each).any():
                continue
            if self._is_open:
                patterns, marks = self.meanings[each].patterns, self.punctuation.get(number)
                hits = find_sequences(number, places, patterns, self._steps, marks)
            else:
                spans = find_phrases(places, self._phrases[each], self._spelled, self.lexicon.sizes)
                hits = Hits(number, segment, *spans)
            pieces.append(hits if holds.all() else hits.only(np.repeat(holds, hits.by_range)))
        return merged(pieces)
