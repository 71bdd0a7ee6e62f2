"""Matches patterns with `*`, `+` or punctuation, in time proportional to the sentences tried.

The stretches of sentences around a pattern's rarest word are laid end to end as tokens: words, the
marks that the query names, and a separator. The pattern is then applied backwards. After each step, an array
says for each token where the shortest match of the rest of the pattern ends, if it begins there.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corpusdb.arrays import Flags, Ints, changes, ranges, starts
from corpusdb.errors import UsageError
from corpusdb.index.marks import Marks
from corpusdb.search.hits import Hits, longest_of_each_end, merged
from corpusdb.search.steps import Places, Step
from corpusdb.search.syntax import Loop, Pattern, Test

TOKENS = 200_000  # At a time, which stay in the processor's cache.
MOST_TURNS = 1000  # Of a repeated group of several tokens.
_NEVER = np.int32(2**31 - 1)


@dataclass(frozen=True)
class Punctuation:
    """A segment's marks, and for each of their kinds its index among the scope's distinct marks."""

    marks: Marks
    kinds: Ints
    is_named: Flags  # By the segment's own kinds.

    def named_in(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """The named marks in these ranges of marks, and the index of each one's range."""
        rows = ranges(first, last - first)
        kept = self.is_named[self.marks.kind[rows]]
        return rows[kept], np.repeat(np.arange(len(first)), last - first)[kept]


class _Tokens:
    """Sentences end to end. A word has its id, and a mark its kind; all else is 0 and −1."""

    def __init__(self, steps: Mapping[Test, Step], word: Ints, kind: Ints | None) -> None:
        self._steps, self._word, self._kind = steps, word, kind
        self._is_mark = None if kind is None else kind >= 0

    def ends(self, patterns: Sequence[Pattern], after: Ints) -> Ints:
        """Where the shortest match from each token ends, if `after` says so for what follows."""
        by_last = defaultdict(list)
        for pattern in filter(None, patterns):
            by_last[pattern[-1]].append(pattern[:-1])
        best = after if () in patterns else None
        for last, rest in by_last.items():
            before = self._loop(last, after) if isinstance(last, Loop) else self._one(last, after)
            found = self.ends(rest, before)
            best = found if best is None else np.minimum(best, found)
        assert best is not None
        return best

    def _passes(self, test: Test | None) -> Flags:
        if test is None:
            return self._word > 0
        step = self._steps[test]
        flags = step.passes(self._word)
        if self._kind is not None and step.marks.any():
            flags |= np.append(step.marks, False)[self._kind]
        return flags

    def _one(self, test: Test | None, after: Ints) -> Ints:
        """Match one token. Marks may stand between it and the next."""
        following = after if self._is_mark is None else _skipping(self._is_mark, after)
        return _shifted(self._passes(test), following)

    def _loop(self, loop: Loop, after: Ints) -> Ints:
        if tests := loop.single_tests():
            passes = np.logical_or.reduce([self._passes(test) for test in tests])
            if self._is_mark is None:
                return _skipping(passes, after)
            return np.minimum(after, _shifted(passes, _skipping(passes | self._is_mark, after)))
        # Each turn of a group is tried only in the sentences where the last one found something.
        best, active, tokens = after.copy(), np.arange(len(after)), self
        for _ in range(MOST_TURNS):
            found = tokens.ends(loop.patterns, best[active])
            if not (is_better := found < best[active]).any():
                return best
            best[active[is_better]] = found[is_better]
            kept = tokens._in_sentences_with(is_better)
            kind = None if tokens._kind is None else tokens._kind[kept]
            active, tokens = active[kept], _Tokens(self._steps, tokens._word[kept], kind)
        raise UsageError(f"A group repeats over {MOST_TURNS:,} times in one sentence. Narrow it.")

    def _in_sentences_with(self, flags: Flags) -> Flags:
        is_end = self._word == 0 if self._is_mark is None else (self._word == 0) & ~self._is_mark
        sentence = np.cumsum(is_end) - is_end
        return np.isin(sentence, sentence[flags], kind="table")


def _shifted(passes: Flags, after: Ints) -> Ints:
    """For each token that passes, the value of the next token."""
    found = np.full(len(after), _NEVER)
    np.copyto(found[:-1], after[1:], where=passes[:-1])
    return found


def _skipping(passes: Flags, after: Ints) -> Ints:
    """For each token, the least value that can be reached over a run of tokens that pass."""
    keys = np.zeros(len(after), dtype=np.int64)
    np.cumsum(~passes[:-1], out=keys[1:])
    keys <<= 32
    keys |= after
    np.minimum.accumulate(keys[::-1], out=keys[::-1])
    return keys.astype(np.int32)


def find_sequences(
    number: int,
    places: Places,
    patterns: list[Pattern],
    steps: Mapping[Test, Step],
    punctuation: Punctuation | None,
) -> Hits:
    """Find the hits in a segment. `punctuation` is given if the query names any."""
    segment = places.segment
    pieces = []
    for first, sizes in _batches(*_stretches(places, patterns, steps, punctuation)):
        # The index of the word at each token or, for a mark or a separator, of the next word.
        index = ranges(first, sizes + 1).astype(np.int32)
        word = segment.word.take(index, mode="clip")
        word[np.cumsum(sizes + 1) - 1] = 0
        kind = None
        if punctuation:
            marks = punctuation.marks
            is_inside = first != segment.limits[segment.limit_before(first)]
            bounds = map(marks.gap.searchsorted, (2 * first - is_inside, 2 * (first + sizes)))
            rows, owner = punctuation.named_in(*bounds)
            following = (marks.gap[rows] + 1) >> 1
            slots = following + (starts(sizes + 1) - first)[owner]
            index, word = np.insert(index, slots, following), np.insert(word, slots, 0)
            slots += np.arange(len(slots))
            kind = np.full(len(word), -1)
            kind[slots] = punctuation.kinds[marks.kind[rows]]
        ends = _Tokens(steps, word, kind).ends(patterns, np.arange(len(word), dtype=np.int32))
        begin = np.flatnonzero(ends != _NEVER)
        begin = begin[longest_of_each_end(ends[begin])]
        end, marked = ends[begin], None
        if punctuation:
            low, high = slots.searchsorted(begin), slots.searchsorted(end)
            padded, gaps = np.concatenate([rows, [0]]), np.concatenate([marks.gap[rows], [0]])
            at = np.where(word[begin] > 0, index[begin], gaps[low] >> 1)
            last = np.where(high > low, padded[high - 1] + 1, padded[low])
            marked = np.array([at, padded[low], last], dtype=np.int32)
        pieces.append(Hits(number, segment, index[begin], index[end], marked))
    return merged(pieces)


def _stretches(
    places: Places,
    patterns: list[Pattern],
    steps: Mapping[Test, Step],
    punctuation: Punctuation | None,
) -> tuple[Ints, Ints]:
    """Where the ranges of words begin and end that may hold a match. Each is within a sentence."""
    segment, edges = places.segment, places.segment.limits
    anchors: set[Step | None] = set()  # The rarest word of each pattern; None for a named mark.
    left = right = 0
    for pattern in patterns:
        needed = {n: steps[e] for n, e in enumerate(pattern) if e and not isinstance(e, Loop)}
        if words := [n for n, step in needed.items() if not step.marks.any()]:
            anchors.add(needed[at := min(words, key=lambda n: places.count(needed[n]))])
        elif (at := next((n for n, step in needed.items() if not len(step.ids)), -1)) >= 0:
            anchors.add(None)
        else:
            low, high = segment.limit_before(np.array([places.low, places.high]))
            return edges[low:high], edges[low + 1 : high + 1]
        left, right = max(left, _reach(pattern[:at])), max(right, _reach(pattern[at + 1 :]))
    found = [places.of(step) for step in anchors if step and places.count(step)]
    if punctuation and None in anchors:
        homes = punctuation.marks.gap[punctuation.is_named[punctuation.marks.kind]] >> 1
        found.append(homes[(homes >= places.low) & (homes < places.high)])
    near = found[0] if len(found) == 1 else np.sort(np.concatenate([edges[:0], *found]))
    sentence = segment.limit_before(near)
    first, end = (
        np.maximum(near - left, edges[sentence]),
        np.minimum(near + right + 1, edges[1:][sentence]),
    )
    is_new = changes(sentence)
    is_new[1:] |= first[1:] > end[:-1]
    return first[is_new], end[np.roll(is_new, -1)]


def _reach(steps: Pattern) -> int:
    """The most words that these steps can match."""
    return 2**30 if any(isinstance(step, Loop) for step in steps) else len(steps)


def _batches(first: Ints, end: Ints) -> Iterator[tuple[Ints, Ints]]:
    cuts = np.flatnonzero(changes(np.cumsum(end - first + 1) // TOKENS))[1:]
    return zip(np.split(first, cuts), np.split(end - first, cuts), strict=True)
