"""What every reader produces."""

from dataclasses import dataclass, field
from typing import NamedTuple

Word = tuple[str, str, str | None]  # Form, lemma and tag.


class Sentence(NamedTuple):
    paragraph: int  # Equal for the sentences of one paragraph.
    text: str
    words: list[Word]
    starts: list[int]  # Of the words, in the text.


@dataclass
class Document:
    """A text in paragraphs. A line break inside a paragraph marks a line of verse."""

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

    @property
    def size(self) -> int:
        return sum(map(len, self.paragraphs))

    def leave_out(self, reason: str, text: str) -> None:
        """Count and record a passage that is not part of the text."""
        if words := len(text.split()):
            self.left_out[reason] = self.left_out.get(reason, 0) + words
            self.passages.append((reason, text.strip()))

    def drop(self, reasons: dict[int, str]) -> None:
        """Leave out the paragraphs at these indexes, with their headings."""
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
        self.paragraphs = [self.paragraphs[index] for index in kept]

    def describe(self, **fields: str | None) -> None:
        """Set the fields that have a value and are not known yet."""
        for name, value in fields.items():
            if value and value.strip():
                self.metadata.setdefault(name, " ".join(value.split()))


def unique_parts(ids: list[str], numbers: list[int]) -> list[str]:
    """Name the documents of one file: by their ids if each has its own, else by their numbers."""
    ids = [" ".join(each.split()) for each in ids]
    return ids if all(ids) and len(set(ids)) == len(ids) else list(map(str, numbers))
