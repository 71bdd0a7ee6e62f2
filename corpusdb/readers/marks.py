"""Marks say where in a paragraph a section, speech or verse begins, or a stage direction stood."""

from collections.abc import Iterator
from typing import NamedTuple

# The kinds of marks. A section lasts until the next mark of a section whose rank is not deeper.
DIVISION = "division"  # Opens a section whose depth the markup gives.
HEADING = "heading"  # Opens a section. Its rank is a heading's level, which its words may refine.
DIVISION_END = "division end"
SPEECH = "speech"  # Lasts until the next speech, or SPEECH_END.
SPEECH_END = "speech end"
VERSE = "verse"  # Each line is a verse, until PROSE or the end of the paragraph.
PROSE = "prose"
DIRECTION = "direction"
QUOTATION = "quotation"  # Direct speech that only the markup shows. Lasts until QUOTATION_END.
QUOTATION_END = "quotation end"


class Mark(NamedTuple):
    kind: str
    offset: int = 0  # In characters. Sections and speeches begin only where a paragraph does.
    label: str | None = None
    attributes: str | None = None  # A JSON object.
    rank: int = 0  # Larger for a section that lies deeper.

    def at(self, offset: int) -> Mark:
        return Mark(self.kind, offset, self.label, self.attributes, self.rank)


Marks = dict[int, list[Mark]]  # By paragraph, in the text's order. One past the last is the end.


def direction(text: str, offset: int = 0) -> Mark:
    return Mark(DIRECTION, offset, " ".join(text.split()).lstrip(",;: "))


def between(marks: Marks, first: int, last: int) -> Marks:
    """The marks of the paragraphs from `first` up to `last`, numbered from 0."""
    return {at - first: marks[at] for at in range(first, last) if at in marks}


def realigned(marks: list[Mark], old: str, new: str) -> Iterator[Mark]:
    """Move marks to their places in `new`, which is `old` with some characters taken out."""
    letters = [at for at, char in enumerate(new) if char.isalnum()]
    read = matched = 0
    for mark in marks:
        for char in old[read : mark.offset]:
            matched += matched < len(letters) and char == new[letters[matched]]
        read = max(read, mark.offset)
        yield mark.at(letters[matched - 1] + 1 if matched else 0)
