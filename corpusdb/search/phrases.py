"""Matches patterns of a fixed number of words, starting from the positions of their rarest word."""

import numpy as np

from corpusdb.arrays import Ints, changes
from corpusdb.search.hits import longest_of_each_end
from corpusdb.search.spelled_out import SpelledOut
from corpusdb.search.steps import Places, Step, within

# A pattern's length, and each step that is not "any word" with its offset.
Phrase = tuple[int, list[tuple[int, Step]]]


def find_phrases(
    places: Places, phrases: list[Phrase], spelled: list[SpelledOut], sizes: Ints
) -> tuple[Ints, Ints]:
    """Where the matches begin and end. `sizes` has the words' lengths by id."""
    found = [(at := _starts(places, *each, sizes), at + each[0]) for each in phrases]
    if len(found) == 1 and not spelled:
        return found[0]
    found += [each.matches(places) for each in spelled]
    # As in CWB: the shortest match from each start, and of those that end alike the longest.
    spans = [begin.astype(np.int64) << 32 | end for begin, end in found]
    keys = np.sort(np.concatenate([np.empty(0, np.int64), *spans]))
    keys = keys[changes(keys >> 32)]
    keys = keys[longest_of_each_end(keys.astype(np.int32))]
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def _starts(places: Places, length: int, steps: list[tuple[int, Step]], sizes: Ints) -> Ints:
    segment = places.segment
    if not all(places.count(step) for _, step in steps):
        return np.empty(0, dtype=np.int32)
    others = sorted(steps, key=lambda each: places.count(each[1]))
    if not steps:
        at: Ints = np.arange(places.low, places.high - length + 1, dtype=np.int32)
    elif places.is_listed(others[0][1]) or places.count(others[0][1]) < len(segment.word) // 100:
        offset, rarest = others.pop(0)
        at = within(places.of(rarest) - offset, places.low, places.high - length + 1)
    else:  # Even the rarest word is common, so one pass looks for two.
        at, others = places.scan(others[:2], length), others[2:]
    if length == 1:
        return at
    for offset, step in others:
        at = at.compress(step.passes(segment.word[offset:].take(at)))
    at = at.compress(at + length <= segment.limits[1:].take(segment.limit_before(at)))
    for offset in (offset for offset, step in steps if step.is_attached):
        at = at[segment.advance[at + offset] <= sizes[segment.word[at + offset - 1]]]
    return at
