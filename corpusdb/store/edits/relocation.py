"""Finds a passage again after its document has changed, by its words and those around it."""

from collections import defaultdict
from functools import cached_property
from itertools import islice
from operator import eq
from typing import NamedTuple

CONTEXT = 8  # Words on each side.
_FEWEST_WITNESSES = 4  # Words that one side needs to vouch for a move, at a document's edge.
_WIDE = 100  # Words on one side that tell the repetitions of a passage apart.
_MOST_PLACES = 50  # A passage that is repeated so often is not told apart.
_EDGE = ("",) * CONTEXT  # What stands beyond a document.

type Words = tuple[str, ...]


class Passage(NamedTuple):
    """Some words, with CONTEXT words on each side."""

    before: Words
    words: Words
    after: Words

    @staticmethod
    def parse(before: str, text: str, after: str) -> Passage:
        """Read a passage as it is stored."""
        left, right = (*_EDGE, *before.split(" ")), (*after.split(" "), *_EDGE)
        return Passage(left[-CONTEXT:], tuple(text.split(" ")), right[:CONTEXT])

    def joined(self) -> list[str]:
        return [" ".join(filter(None, each)) for each in self]


class Text:
    """A document's words, in which the `sought` passages can be looked up."""

    def __init__(self, forms: list[str], sought: list[Passage]) -> None:
        self._forms, self._sought = (*_EDGE, *forms, *_EDGE), sought
        self._found: dict[tuple[Words, int], list[int]] = {}

    def at(self, position: int, length: int) -> Passage:
        first = position - 1 + CONTEXT
        end, forms = first + length, self._forms
        return Passage(forms[first - CONTEXT : first], forms[first:end], forms[end : end + CONTEXT])

    def sides(self, position: int, length: int) -> tuple[Words, Words]:
        """The _WIDE words before a passage and those after it, or fewer at the text's edges."""
        first = position - 1 + CONTEXT
        end = first + length
        return self._forms[max(first - _WIDE, 0) : first], self._forms[end : end + _WIDE]

    def places(self, passage: Passage, *, before: bool, after: bool) -> list[int]:
        """The first positions where the passage's words stand with these sides of its context."""
        run = passage.before * before + passage.words + passage.after * after
        key = run, 1 if before else 1 - CONTEXT
        if key not in self._found:
            starts = self._starts.get(run[: CONTEXT + 1], ())
            whole = (at for at in starts if self._forms[at : at + len(run)] == run)
            self._found[key] = [at + key[1] for at in islice(whole, _MOST_PLACES)]
        return self._found[key]

    @cached_property
    def _starts(self) -> dict[Words, list[int]]:
        """The indexes of each run of words with which a sought passage or its context begins."""
        size = CONTEXT + 1
        wanted = {
            run[:size] for p in self._sought for run in (p.before + p.words, p.words + p.after)
        }
        runs = zip(*(islice(self._forms, skip, None) for skip in range(size)), strict=False)
        found = defaultdict(list)
        for index, run in enumerate(runs):
            if run in wanted:
                found[run].append(index)
        return found


def relocate(passage: Passage, position: int, old: Text, new: Text) -> int | str:
    """The passage's position in the new text, or else why it has none: changed or ambiguous.

    It moves only with a context that stands once in the old text and once in the new.
    """
    here = new.at(position, len(passage.words))
    if here == passage:
        return position
    if whole := new.places(passage, before=True, after=True):
        rivals = old.places(passage, before=True, after=True)
        if len(whole) == len(rivals) == 1:
            return whole[0]
        return _repetition(len(passage.words), position, (old, rivals), (new, whole))
    has_same_words = here.words == passage.words
    if has_same_words and (here.before == passage.before or here.after == passage.after):
        return position
    found: set[int] = set()
    for side, before in ((passage.before, True), (passage.after, False)):
        is_witness = sum(map(bool, side)) >= _FEWEST_WITNESSES
        if is_witness and len(old.places(passage, before=before, after=not before)) == 1:
            found.update(new.places(passage, before=before, after=not before))
    if found:
        return found.pop() if len(found) == 1 else "ambiguous"
    # A common word may stand at the old position by chance, so most of its context must too.
    alike = map(eq, here.before + here.after, passage.before + passage.after, strict=False)
    return position if has_same_words and sum(alike) >= 1.5 * CONTEXT else "changed"


def _repetition(
    length: int, position: int, old: tuple[Text, list[int]], new: tuple[Text, list[int]]
) -> int | str:
    """Tell by a wider context which of a repeated passage's new positions was at `position`."""
    if max(len(old[1]), len(new[1])) >= _MOST_PLACES:
        return "ambiguous"
    found: set[int] = set()
    for side, own in enumerate(old[0].sides(position, length)):
        was, now = (
            [at for at in places if text.sides(at, length)[side] == own]
            for text, places in (old, new)
        )
        if len(own) == _WIDE and len(was) == 1:
            found.update(now)
    return found.pop() if len(found) == 1 else "ambiguous"
