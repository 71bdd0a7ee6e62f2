"""Walks a tree of XML or HTML into paragraphs. A reader only says what role each element has."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from lxml import etree

from corpusdb.readers import hyphens, marks
from corpusdb.readers.document import Document
from corpusdb.readers.marks import Mark
from corpusdb.readers.markup import Element
from corpusdb.readers.outline import Outline
from corpusdb.readers.paragraphs import paragraphs, unwrapped
from corpusdb.readers.plays import DIRECTIONS, PREFIXES, spaced
from corpusdb.readers.settings import settings


class Role(Enum):
    INLINE = auto()  # May be part of a word.
    PHRASE = auto()  # May be part of a word, but not of one that another phrase is part of.
    APART = auto()  # Never part of a neighbouring word. Punctuation may touch it.
    SPACED = auto()  # Has a space on either side.
    LINE = auto()
    BREAK = auto()  # The end of a printed line: a space, unless a hyphen breaks a word there.
    JOIN = auto()  # A break inside a word, with or without a hyphen.
    GLUE = auto()  # No space here, whatever the file's layout.
    BLOCK = auto()
    GROUP = auto()  # One paragraph, in which blocks are lines.
    PREFORMATTED = auto()
    HEADING = auto()  # A paragraph, and the title of a section.
    TITLE = auto()  # The title of a section only.
    FLOAT = auto()  # Comes after the paragraph that it interrupts, even in mid-word.
    NOTE = auto()  # Comes after its paragraph too, and stands between words.
    SILENT = auto()  # Not text at all.


class LeftOut(NamedTuple):
    """An element whose words are left out, with the role that it has if everything is kept."""

    reason: str
    role: Role = Role.BLOCK


Treatment = Role | LeftOut
Roles = Callable[[Element], Treatment]
Levels = Callable[[Element], int]  # From 1 for the outermost.

CAPTIONS = LeftOut("captions", Role.NOTE)
COMMENTS = LeftOut("comments", Role.FLOAT)
CONTENTS = LeftOut("contents")
DELETIONS = LeftOut("deletions", Role.FLOAT)
FRONT_MATTER = LeftOut("front matter")
HIDDEN = LeftOut("hidden text", Role.INLINE)
INDEX = LeftOut("index")
NOTES = LeftOut("notes", Role.NOTE)
NOTE_MARKS = LeftOut("note marks", Role.APART)
RUBY = LeftOut("ruby", Role.FLOAT)
RUNNING_HEADS = LeftOut("running heads", Role.NOTE)
SPEAKERS = LeftOut(PREFIXES, Role.LINE)
STAGE_DIRECTIONS = LeftOut(DIRECTIONS, Role.APART)
VARIANTS = LeftOut("variants", Role.FLOAT)

NOTE_MARK = re.compile(r"[\[({]?(?:\d{1,4}[a-z]?|[a-z]|[ivx]{1,5}|[*†‡§¶]{1,3})[\])}]?")

_HEADINGS = (Role.HEADING, Role.TITLE)
_PARAGRAPHS = (Role.BLOCK, Role.GROUP, Role.PREFORMATTED, *_HEADINGS)
_LINES = (Role.LINE, *_PARAGRAPHS)  # Within a group, a paragraph is a line.
_UNSEEN = (Role.INLINE, Role.SILENT, Role.FLOAT)
_EDGES = (Role.PHRASE, Role.APART, Role.BREAK, Role.GLUE, Role.JOIN)  # A later one prevails.
_HYPHENS = "-‐¬\xad⸗"
# The hyphen of "pre- and post-war" joins nothing.
_REST_OF_WORD = re.compile(r"(?!(?:and|or|und|oder)\b)[^\W\d_]")


@dataclass
class Span:
    """Where an element's text lies in a paragraph. An element has a span in each of its own."""

    element: Element
    paragraph: int
    start: int
    end: int


def by_name(kinds: Mapping[Treatment, str]) -> dict[str, Treatment]:
    return {name: role for role, names in kinds.items() for name in names.split()}


def walk(
    root: Element,
    roles: Roles,
    document: Document,
    tracked: Collection[str] = (),
    marked: Mapping[Element, Mark] | None = None,
    levels: Levels | None = None,
) -> list[Span]:
    """Add the tree's text to the document. Returns the spans of elements with a tracked tag.

    `marked` has the elements that are divisions, speeches, quotations or verse. `levels` gives a
    heading's level.
    """
    first = len(document.paragraphs)
    walker = _Walker(roles, document, settings().keep_all, tracked, marked, levels)
    walker.walk(root)
    if walker.has_broken_words:
        texts = [*document.paragraphs[first:], *document.headings.values()]
        # Taking a hyphen out would shift the spans.
        texts = [*map(hyphens.keep, texts)] if walker.spans else hyphens.mend(texts, typeset=True)
        count = len(document.paragraphs) - first
        for index, text in enumerate(texts[:count], first):
            document.rewrite(index, text)
        document.headings = dict(zip(document.headings, texts[count:], strict=True))
    return walker.spans


def leave_out(root: Element, roles: Roles, document: Document, reason: str) -> None:
    """Count a whole tree as left out or, if everything is kept, add it to the document."""
    walk(root, lambda each: LeftOut(reason) if each is root else roles(each), document)


class _Paragraph:
    """Collects text. What separates two pieces is settled when the second arrives."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.space = ""  # A space or a line break, if one is due.
        self.edge: Role | None = None  # The strongest of _EDGES since the last piece.
        self.is_verse = False  # Whether the last piece is.

    def add(self, text: str) -> int | None:
        """Returns where the text starts, or None if it is only space."""
        if text[0].isspace():
            self.space = self.space or " "
            if text.isspace():
                return None
        words = " ".join(unwrapped(text).split())
        if self.pieces and (gap := self._gap(words)):
            self.pieces.append(gap)
            self.length += 1
        self.pieces.append(words)
        self.length += len(words)
        self.space, self.edge = " " * text[-1].isspace(), None
        return self.length - len(words)

    def mark(self, edge: Role) -> None:
        if self.edge is None or _EDGES.index(edge) > _EDGES.index(self.edge):
            self.edge = edge

    def _gap(self, following: str) -> str:
        last = self.pieces[-1][-1]
        if self.edge is Role.GLUE:
            return ""
        if self.edge is Role.JOIN:
            self._drop_hyphen()
            return ""
        if self.edge is Role.BREAK:
            before = "".join(self.pieces[-2:])[-2:-1]
            if last in _HYPHENS and before.isalpha() and _REST_OF_WORD.match(following):
                self._drop_hyphen()
                return "" if last in "¬\xad" else hyphens.BROKEN
            is_wrap = "\n" not in unwrapped(f"{self.pieces[-1][-12:]}\n{following[0]}")
            return "" if is_wrap and self.space != "\n" else self.space or " "
        if self.edge is Role.APART and _needs_space(last, following[0]):
            return self.space or " "
        return self.space

    def _drop_hyphen(self) -> None:
        if self.pieces[-1][-1] in _HYPHENS:
            self.pieces[-1] = self.pieces[-1][:-1]
            self.length -= 1


def _needs_space(before: str, after: str) -> bool:
    ends = unicodedata.category(before)[0] in "LMN" or before in ".,;:!?…”)]"
    return ends and (after.isalnum() or after in "„([¿¡")


class _Walker:
    def __init__(
        self,
        roles: Roles,
        document: Document,
        keep_all: bool,
        tracked: Collection[str] = (),
        marked: Mapping[Element, Mark] | None = None,
        levels: Levels | None = None,
    ) -> None:
        self.spans: list[Span] = []
        self.has_broken_words = False
        self._roles, self._document = roles, document
        self._keep_all, self._tracked = keep_all, tracked
        self._text = _Paragraph()
        self._raw: list[str] | None = None  # Takes the text instead, while it is preformatted.
        self._open: list[Role] = []
        self._owner: int | None = None  # The depth of the element that the paragraph belongs to.
        self._titles: dict[int, str] = {}  # Of the enclosing divisions, by depth.
        self._floats: list[Element] = []  # Waiting for the paragraph's end.
        self._inside: dict[Element, Span | None] = {}  # The open tracked elements.
        self._marked, self._levels = marked or {}, levels
        self._outline = Outline(document)

    def walk(self, root: Element, root_role: Role | None = None) -> None:
        events = etree.iterwalk(root, events=("start", "end"))
        outline = self._outline
        for event, element in events:
            if event == "end":
                self._leave()
                if element is outline.innermost:
                    if outline.kind == marks.SPEECH and self._text.pieces:
                        self._flush(Role.BLOCK)
                    outline.close(self._text.length)
                self._inside.pop(element, None)
                if element is not root:
                    self._add(element.tail)
            elif self._enter(element, (element is root and root_role) or self._roles(element)):
                self._add(element.text)
            else:
                events.skip_subtree()
        self._flush(Role.BLOCK)

    def _add(self, text: str | None) -> None:
        if not text:
            return
        if self._raw is not None:
            self._raw.append(text)
        elif (start := self._text.add(text)) is not None:
            if self._outline.in_verse is not self._text.is_verse:
                self._text.is_verse = self._outline.in_verse
                self._outline.change_form(start)
            for element, span in self._inside.items():
                if span is None:
                    span = Span(element, len(self._document.paragraphs), start, start)
                    self._inside[element] = span
                    self.spans.append(span)
                span.end = self._text.length

    def _enter(self, element: Element, treatment: Treatment) -> bool:
        """Open an element, and say whether its content is read here."""
        role = treatment.role if isinstance(treatment, LeftOut) else treatment
        if self._separate(role, opening=True):
            self._flush(Role.BLOCK)
            if role is not Role.BLOCK:
                self._owner = len(self._open)
                self._raw = [] if role is Role.PREFORMATTED else None
        self._open.append(role)
        if isinstance(treatment, LeftOut) and not self._keep_all:
            words = self._words_of(element)
            self._document.leave_out(treatment.reason, words)
            if treatment.reason == STAGE_DIRECTIONS.reason:
                self._outline.add(marks.direction(words, self._text.length))
            return False
        if role is Role.FLOAT or role is Role.NOTE:
            self._floats.append(element)
            return False
        if self._tracked and element.tag in self._tracked:
            self._inside[element] = None
        if (mark := self._marked.get(element)) is not None:
            if mark.kind == marks.SPEECH and self._text.pieces:
                self._flush(Role.BLOCK)  # No sentence may cross the edge of a speech.
            if mark.kind != marks.DIVISION or self._owner is None:
                self._outline.open(element, mark, self._text.length)
                if mark.kind == marks.DIVISION and mark.label:  # It has no head.
                    self._start_section(mark.label)
        elif self._levels and self._owner == len(self._open) - 1 and role in _HEADINGS:
            self._outline.open(element, Mark(marks.HEADING, rank=self._levels(element)))
        return role is not Role.SILENT

    def _words_of(self, element: Element) -> str:
        if not len(element):
            return " ".join((element.text or "").split())
        scratch = Document([])
        _Walker(self._roles, scratch, keep_all=True).walk(element, Role.BLOCK)
        return hyphens.keep("\n\n".join(scratch.paragraphs))

    def _leave(self) -> None:
        role = self._open.pop()
        if self._owner == len(self._open):
            self._owner = None
        if self._separate(role, opening=False):
            self._flush(role)
        if self._titles:
            self._titles.pop(len(self._open) + 1, None)

    def _separate(self, role: Role, opening: bool) -> bool:
        """Mark an element's edge, and say whether a paragraph ends there."""
        if role in _UNSEEN:
            return False
        text = self._text
        if role in _LINES:
            if self._owner is None and role is not Role.LINE:
                return True
            text.space = "\n"
            if self._raw and not self._raw[-1].endswith("\n"):
                self._raw.append("\n")
        elif role is Role.SPACED or (self._raw is not None and role is Role.APART):
            self._add(" ")
        elif role is not Role.PHRASE:
            text.mark(Role.APART if role is Role.NOTE else role)
        elif not opening:
            text.mark(Role.PHRASE)
        elif text.edge is Role.PHRASE:
            text.mark(Role.APART)
        return False

    def _flush(self, role: Role) -> None:
        """End the paragraph."""
        if self._raw is not None:
            self._document.paragraphs += _preformatted("".join(self._raw))
            self._raw = None
        elif self._text.pieces:
            self._store("".join(self._text.pieces), role)
            self._text = _Paragraph()
            self._inside = dict.fromkeys(self._inside)
        floats, self._floats = self._floats, []
        for element in floats:
            inner = _Walker(self._roles, self._document, self._keep_all, self._tracked)
            inner.walk(element, Role.BLOCK)
            self.spans += inner.spans
            self.has_broken_words |= inner.has_broken_words

    def _store(self, text: str, role: Role) -> None:
        document, index = self._document, len(self._document.paragraphs)
        self.has_broken_words |= hyphens.BROKEN in text
        if role is Role.HEADING:
            document.headings[index] = text.replace("\n", " ")
            self._outline.entitle(document.headings[index], is_paragraph=True)
        elif role is Role.TITLE:
            self._start_section(title := text.replace("\n", " "))
            self._outline.entitle(title, is_paragraph=False)
            if not self._keep_all:
                self._outline.forget_text()
                document.leave_out("headings", hyphens.keep(text))
                while self.spans and self.spans[-1].paragraph == index:
                    self.spans.pop()
                return
        document.paragraphs.append(text)

    def _start_section(self, title: str) -> None:
        """Give the next paragraph a title that is not in the text, after those of outer divisions."""
        self._titles[len(self._open)] = title
        *outer, inner = (each for _, each in sorted(self._titles.items()))
        whole = ", ".join([*(each.rstrip(".") for each in outer), inner])
        self._document.headings[len(self._document.paragraphs)] = whole


def _preformatted(text: str) -> list[str]:
    if "Project Gutenberg" in text[:2000]:  # Its header and markers are found by their lines.
        return [block for each in re.split(r"\n\s*\n", text) if (block := each.strip())]
    return paragraphs(spaced(text))
