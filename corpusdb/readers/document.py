"""What every reader produces."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from corpusdb.readers.grammar import Grammar
from corpusdb.readers.marks import HEADING, PROSE, VERSE, Mark, Marks, realigned

Word = tuple[str, str, str | None]  # Form, lemma and tag.


class Sentence(NamedTuple):
    paragraph: int  # Equal for the sentences of one paragraph.
    text: str
    words: list[Word]
    starts: list[int]  # Of the words, in the text.
    grammar: list[Grammar] | None = None  # Of the words, if the file gives any.


@dataclass
class Document:
    """A text in paragraphs. A line break inside a paragraph is the author's, as in verse."""

    paragraphs: list[str]
    metadata: dict[str, str] = field(default_factory=dict)
    headings: dict[int, str] = field(default_factory=dict)  # By the paragraph they stand before.
    part: str = ""  # Tells the documents of one file apart.
    left_out: dict[str, int] = field(default_factory=dict)  # Words, by what they were.
    passages: list[tuple[str, str]] = field(default_factory=list)  # Left out: reason and text.
    sentences: list[Sentence] = field(default_factory=list)  # Only if the file is annotated.
    # The paragraphs at which --split cuts, with their fields. None until they are looked for.
    starts: dict[int, dict[str, str]] | None = None
    warning: str = ""  # Why text may be missing.
    marks: Marks = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(map(len, self.paragraphs))

    def leave_out(self, reason: str, text: str) -> None:
        """Count and record a passage that is not part of the text."""
        if words := len(text.split()):
            self.left_out[reason] = self.left_out.get(reason, 0) + words
            self.passages.append((reason, text.strip()))

    def mark(self, index: int, *marks: Mark) -> None:
        """Add marks to a paragraph, after those that it has."""
        self.marks.setdefault(index, []).extend(marks)

    def rewrite(self, index: int, text: str) -> None:
        """Replace a paragraph by a shortened form of it. Its marks stay with their words."""
        old, self.paragraphs[index] = self.paragraphs[index], text
        if len(text) != len(old) and any(mark.offset for mark in self.marks.get(index, ())):
            self.marks[index] = list(realigned(self.marks[index], old, text))

    def drop(self, reasons: dict[int, str]) -> None:
        """Leave out the paragraphs at these indexes, with their headings. Speeches go on."""
        if not reasons:
            return
        for index, reason in sorted(reasons.items()):
            self.leave_out(reason, self.paragraphs[index])
        kept = [index for index in range(len(self.paragraphs)) if index not in reasons]
        self.headings = {
            new: self.headings[old] for new, old in enumerate(kept) if old in self.headings
        }
        if self.starts:
            self.starts = {
                new: self.starts[old] for new, old in enumerate(kept) if old in self.starts
            }
        marks, self.marks = self.marks, {}
        for old, own in sorted(marks.items()):
            if old in reasons:
                own = [mark.at(0) for mark in own if mark.kind not in (HEADING, VERSE, PROSE)]
            self.mark(bisect_left(kept, old), *own)
        self.paragraphs = [self.paragraphs[index] for index in kept]

    def cut(self, cuts: Mapping[int, Iterable[int]]) -> dict[tuple[int, int], int]:
        """Cut paragraphs at the starts of lines, given as offsets.

        Returns the index of each new paragraph by its old index and offset.
        """
        moved: dict[tuple[int, int], int] = {}
        texts, marks = self.paragraphs, self.marks
        self.paragraphs, self.marks = [], {}
        for index, text in enumerate(texts):
            edges = sorted({0, *(at for at in cuts.get(index, ()) if at < len(text))})
            waiting, in_verse = marks.get(index, [])[::-1], False
            for start, end in pairwise([*edges, len(text) + 1]):
                new = moved[index, start] = len(self.paragraphs)
                self.paragraphs.append(text[start : end - 1])
                if in_verse:
                    self.mark(new, Mark(VERSE))
                while waiting and (waiting[-1].offset < end or end > len(text)):
                    mark = waiting.pop()
                    in_verse = mark.kind == VERSE or (in_verse and mark.kind != PROSE)
                    self.mark(new, mark.at(max(mark.offset - start, 0)))
        moved[len(texts), 0] = len(self.paragraphs)
        if len(texts) in marks:
            self.mark(len(self.paragraphs), *marks[len(texts)])
        self.headings = {moved[at, 0]: title for at, title in self.headings.items()}
        if self.starts:
            self.starts = {moved[at, 0]: fields for at, fields in self.starts.items()}
        return moved

    def describe(self, **fields: str | None) -> None:
        """Set the fields that have a value and are not known yet."""
        for name, value in fields.items():
            if value and value.strip():
                self.metadata.setdefault(name, " ".join(value.split()))


def unique_parts(ids: list[str], numbers: list[int]) -> list[str]:
    """Name the documents of one file: by their ids if each has its own, else by their numbers."""
    ids = [" ".join(each.split()) for each in ids]
    return ids if all(ids) and len(set(ids)) == len(ids) else list(map(str, numbers))
