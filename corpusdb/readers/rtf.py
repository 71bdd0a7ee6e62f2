"""Reads Rich Text Format, with tracked changes accepted.

striprtf turns RTF into text, but drops notes and text boxes unseen, and keeps hidden text. So the
source first gets a mark wherever the kind of text changes, and striprtf passes the marks through.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lxml import etree
from striprtf.striprtf import rtf_to_text

from corpusdb.errors import CorpusError
from corpusdb.readers import walker
from corpusdb.readers.document import Document
from corpusdb.readers.markup import Element, text_of
from corpusdb.readers.settings import settings
from corpusdb.readers.structure import finish
from corpusdb.readers.styles import paragraph_role, style_level
from corpusdb.readers.walker import Role, Treatment, by_name, walk

_MARK, _LINE = "\ufdd0", "\ufdd1"  # Unicode keeps these characters for a program's own use.
# The groups that hold other text than the body.
_DESTINATIONS = by_name(
    {
        walker.NOTES: "footnote",
        walker.COMMENTS: "annotation",
        walker.RUNNING_HEADS: "header headerl headerr headerf footer footerl footerr footerf",
        Role.FLOAT: "shptxt dptxbxtext",
        Role.SILENT: "title author fldinst",
    }
)
_FORMATS = by_name({walker.HIDDEN: "v", walker.DELETIONS: "deleted"})
_PARAGRAPH_NAMES: dict[Treatment, str] = {
    Role.BLOCK: "p",
    walker.CONTENTS: "toc",
    walker.INDEX: "index",
}
_LEVELS = {f"h{level}": level for level in range(1, 10)}
_PARAGRAPHS = by_name(_PARAGRAPH_NAMES | {Role.HEADING: " ".join(_LEVELS)})
_ROLES = _DESTINATIONS | _FORMATS | _PARAGRAPHS | by_name({Role.LINE: "br", walker.RUBY: "rt"})
# What striprtf is given for a control word that it would misread.
_REPLACEMENTS = {
    **dict.fromkeys(["info", "shp", "shpgrp", "shpinst", "ud", "field"], "{}"),
    **dict.fromkeys(["do", "object", "result"], "{}"),
    **dict.fromkeys(["cell", "nestcell", "column"], "\\par "),
    "line": "{}" + _LINE,
    "zwnj": "{}\u200c",
    "zwj": "{}\u200d",
    "listtext": "\\*\\listtext ",
    "NeXTGraphic": "\\*\\NeXTGraphic ",
}
_WORDS = [*_DESTINATIONS, *_FORMATS, *_REPLACEMENTS, "bin"]
_WORDS += ["plain", "pard", "s", "outlinelevel", "super", "nosupersub"]
_TOKEN = re.compile(
    rf"\\[\\{{}}]|[{{}}]|(?:\\\*\s*)?\\({'|'.join(_WORDS)})(?![a-zA-Z])(-?\d{{1,10}})? ?"
)
_STYLE = re.compile(r"\{\\s(\d+)[^{};]*?\\[a-z]+-?\d* ([^\\{};]+);\}|\{\\s(\d+) ([^\\{};]+);\}")
# The code of the field that sets a reading above a word: EQ \o(\s\up 9(reading),word).
_RUBY = re.compile(r"\s*EQ\b.{0,200}?\\s\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)")
_CHARACTER_SETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850", "ansicpg10000": "mac_roman"}


class _State(NamedTuple):
    destination: str = ""
    format: str = ""
    paragraph: str = "p"


def read(data: bytes) -> Document:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data.startswith(b"{\\rtf"):
        raise CorpusError("it does not begin as RTF does. If it is plain text, name it .txt")
    document = Document([])
    root = _tree(_to_text("".join(_marked(data.decode("latin-1"), document))))
    _read_ruby(root)
    walk(root, _role, document, levels=lambda heading: _LEVELS[heading.tag])
    document.describe(title=text_of(root.find(".//title")), author=text_of(root.find(".//author")))
    return finish(document)


def _role(element: Element) -> Treatment:
    if element.tag == "super" and re.fullmatch(r"[\d,–-]+", text_of(element)):
        return Role.APART
    return _ROLES.get(element.tag, Role.INLINE)


def _read_ruby(root: Element) -> None:
    """Take each word with a reading out of its field's code, which alone holds it."""
    for code in root.findall(".//fldinst"):
        if ruby := _RUBY.match(text_of(code)):
            code.clear()
            code.tag, code.text = "span", ruby[2]
            etree.SubElement(code, "rt").text = ruby[1]


def _marked(source: str, document: Document) -> Iterator[str]:
    """The source in pieces, without binary data, and with a mark at each change of state."""
    styles = {
        a or b: _paragraph_name((first or second).strip())
        for a, first, b, second in _STYLE.findall(source)
    }
    # Of the two spellings in a \upr group, the second is in Unicode.
    source = re.sub(r"\\upr\s*\{", r"{\\*\\ansi ", source)
    state, at = _State(), 0
    outer: list[_State] = []
    while token := _TOKEN.search(source, at):
        yield source[at : token.start()]
        at, before, (word, number) = token.end(), state, token.groups()
        if word == "bin":
            at += max(int(number or 0), 0)
        elif word == "fldinst" and state.destination:
            yield token[0]
        elif word in _DESTINATIONS:
            state = _State(word, "", state.paragraph)
        else:
            yield _REPLACEMENTS.get(word, token[0])
            if token[0] == "{":
                outer.append(state)
            elif token[0] == "}" and outer:
                state = outer.pop()
                if not outer:
                    if re.search("[A-Za-z]", source[at:]):
                        document.warning = "it goes on after its closing brace; that is not read"
                    return
            elif word:
                state = _formatted(state, word, number, styles)
        if state != before:
            yield f"{{}}{_MARK}{','.join(state)}{_MARK}"
    yield source[at:]


def _paragraph_name(style: str) -> str:
    """The element for the paragraphs of a style."""
    return _PARAGRAPH_NAMES.get(paragraph_role([style])) or f"h{style_level([style])}"


def _formatted(state: _State, word: str, number: str | None, styles: dict[str, str]) -> _State:
    if word == "plain" or (word == state.format and number == "0"):
        return state._replace(format="")
    if word in _FORMATS and number != "0":
        return state._replace(format=word)
    if word in ("super", "nosupersub") and state.format in ("", "super"):
        return state._replace(format="super" if word == "super" and number != "0" else "")
    if word in ("pard", "s") and not state.destination:
        return state._replace(paragraph=styles.get(number or "", "p"))
    if word == "outlinelevel" and number != "9" and state == _State():
        name = f"h{int(number or 0) + 1}"
        return state._replace(paragraph=name if name in _LEVELS else "h1")
    return state


def _to_text(source: str) -> str:
    """Run striprtf, on bytes and fonts that are spelled as it expects them."""
    declared = re.findall(r"\\(mac|pca?|ansicpg[1-9]\d*)\b", source[:1000]) or ["ansicpg1252"]
    encoding = _CHARACTER_SETS.get(declared[-1]) or declared[-1].replace("ansicpg", "cp")
    source = re.sub(r"\\ansicpg\d+", r"\\ansi", source)
    if chosen := settings().encoding:
        encoding, source = chosen, re.sub(r"\\fcharset\d+", r"\\fnil", source)
    source = re.sub(r"[\x80-\xff]+", _escaped, source)
    source = re.sub(r"(\\'\w\w)[\r\n]+", r"\1", source)
    if re.fullmatch("cp9(32|36|49|50)", encoding) or re.search(
        r"\\fcharset1(2[89]|3[046])", source
    ):
        # The second byte of a character may be written as the letter that it equals.
        trail = r"(?i)(\\'[89a-f]\w)(\\[\\{}]|[@-\[\]-z|~])"
        source = re.sub(trail, lambda pair: f"{pair[1]}\\'{ord(pair[2][-1]):02x}", source)
    if default := re.search(r"\\deff(\d+)", source[:1000]):
        source = re.sub(r"(?<!\\)(?=\\(?:deff\d|plain))", rf"\\f{default[1]}", source)
    try:
        # A line break keeps one font of the table from taking the next one's character set.
        text: str = rtf_to_text(source.replace(";}", ";}\n"), encoding)
    except (UnicodeDecodeError, LookupError) as error:
        raise CorpusError(f"its code page does not fit ({error}). Give --encoding") from None
    # A character beyond U+FFFF is written as a surrogate pair.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _escaped(run: re.Match[str]) -> str:
    return "".join(f"\\'{ord(byte):02x}" for byte in run[0])


def _tree(text: str) -> Element:
    """Paragraphs, with an element for each stretch of text."""
    root = etree.Element("rtf")
    paragraph = etree.SubElement(root, "p")
    pieces = re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text).split(_MARK)
    states = [_State(), *(_State(*mark.split(",")) for mark in pieces[1::2])]
    for (before, state), piece in zip(pairwise([_State(), *states]), pieces[::2], strict=True):
        name = state.destination or state.format or "span"
        for number, stretch in enumerate([piece] if state.destination else piece.split("\n")):
            if number:
                paragraph = etree.SubElement(root, "p")
            if not stretch:
                continue
            if not state.destination:
                paragraph.tag = state.paragraph
            holder = next(reversed(paragraph), None)
            if holder is None or holder.tag != name or state.destination != before.destination:
                holder = etree.SubElement(paragraph, name)
            for count, line in enumerate(stretch.split(_LINE)):
                if count:
                    etree.SubElement(holder, "br")
                etree.SubElement(holder, "span").text = line
    return root
