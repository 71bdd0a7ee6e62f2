"""Parses XML, and walks a tree of XML or HTML into paragraphs."""

import re
from collections.abc import Callable
from enum import Enum, auto
from html.entities import html5

from lxml import etree

from corpusdb.errors import CorpusError
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.paragraphs import paragraphs

Element = etree._Element

FIRST_ETEXT_YEAR = "1971"  # A later date in a file is often that of the file, not of the work.

_ENTITY = re.compile(r"&(\w+;)")
_LINE = "\0"  # No parser lets it through, so it can stand for a line break that is meant.


class Role(Enum):
    INLINE = auto()
    SPACED = auto()  # Inline, but never part of a neighbouring word.
    LINE = auto()
    JOIN = auto()  # A break inside a word.
    BLOCK = auto()
    GROUP = auto()  # One paragraph, in which blocks are lines.
    PREFORMATTED = auto()
    HEADING = auto()  # A paragraph, and the title of a section.
    TITLE = auto()  # The title of a section only.
    SILENT = auto()  # Not text at all.


# An element's role, or the name under which its words are reported as left out.
Roles = Callable[[Element], Role | str]


def by_name(kinds: dict[Role | str, str]) -> dict[str, Role | str]:
    return {name: role for role, names in kinds.items() for name in names.split()}


def parse_xml(data: bytes) -> Element:
    text = decode(data).lstrip()
    if "<!ENTITY" not in text:
        # These are declared in a DTD, and no DTD is ever loaded.
        text = _ENTITY.sub(_numeric, text)
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        huge_tree=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (?:use|try|see) (?:XML_|xml)\w+(?: option)?\.?", "", error.msg)
        raise CorpusError(
            f"its XML cannot be read ({cause.strip()}). Correct it, and use no outside entities"
        ) from None


def _numeric(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(char)};" for char in html5.get(entity[1], "")) or entity[0]


def tag(element: Element) -> str:
    """Without its namespace."""
    return element.tag.rpartition("}")[2]


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def walk(root: Element, roles: Roles, document: Document) -> None:
    """Add the tree's text to the document."""
    _Walker(document).walk(root, roles)


class _Walker:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._pieces: list[str] = []
        self._open: list[Role | str] = []
        self._owner: int | None = None  # The depth of the element that the paragraph belongs to.
        self._titles: dict[int, str] = {}  # Of the enclosing divisions, by depth.
        self._joining = False

    def walk(self, root: Element, roles: Roles) -> None:
        events = etree.iterwalk(root, events=("start", "end"))
        for event, element in events:
            if event == "start":
                role = roles(element)
                self._enter(role)
                if isinstance(role, str):
                    self._document.leave_out(role, text_of(element))
                if isinstance(role, str) or role is Role.SILENT:
                    events.skip_subtree()
                else:
                    self._add(element.text)
            else:
                self._leave()
                if element is not root:
                    self._add(element.tail)
        self._flush(Role.BLOCK)

    def _add(self, text: str | None) -> None:
        if text and self._joining:
            text = text.lstrip()
        if text:
            self._pieces.append(text)
            self._joining = False

    def _enter(self, role: Role | str) -> None:
        if role is Role.JOIN:
            while self._pieces and self._pieces[-1].isspace():
                self._pieces.pop()
            if self._pieces:
                self._pieces[-1] = self._pieces[-1].rstrip().rstrip("-¬\xad")
            self._joining = True
        elif self._separate(role):
            self._flush(Role.BLOCK)
            if role is not Role.BLOCK:
                self._owner = len(self._open)
        self._open.append(role)

    def _leave(self) -> None:
        role = self._open.pop()
        if self._owner == len(self._open):
            self._owner = None
        if self._separate(role):
            self._flush(role)
        self._titles.pop(len(self._open) + 1, None)

    def _separate(self, role: Role | str) -> bool:
        """Mark an element's edge, and say whether a paragraph ends there."""
        if role is Role.INLINE or role is Role.SILENT or role is Role.JOIN or isinstance(role, str):
            return False
        if role is Role.SPACED:
            self._pieces.append(" ")
        elif role is Role.LINE or self._owner is not None:
            self._pieces.append(_LINE)
        else:
            return True
        return False

    def _flush(self, role: Role | str) -> None:
        raw, document = "".join(self._pieces), self._document
        self._pieces.clear()
        if role is Role.PREFORMATTED:
            document.paragraphs += _preformatted(re.sub(f"{_LINE}+", "\n", raw))
            return
        lines = [line for each in raw.split(_LINE) if (line := " ".join(each.split()))]
        if not lines:
            return
        if role is Role.TITLE:
            self._titles[len(self._open)] = " ".join(lines)
            *outer, inner = (title for _, title in sorted(self._titles.items()))
            path = [*(title.rstrip(".") for title in outer), inner]
            document.headings[len(document.paragraphs)] = ", ".join(path)
            return
        if role is Role.HEADING:
            document.headings[len(document.paragraphs)] = " ".join(lines)
        document.paragraphs.append("\n".join(lines))


def _preformatted(text: str) -> list[str]:
    if "Project Gutenberg" in text[:2000]:  # Its header and markers are found by their lines.
        return [block for each in re.split(r"\n\s*\n", text) if (block := each.strip())]
    return paragraphs(text)
