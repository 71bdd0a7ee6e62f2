"""TEI: the author's text of prose and verse, and the spoken text of a play."""

import re
from functools import partial

from corpusdb.metadata import year_in
from corpusdb.readers.document import Document, unique_parts
from corpusdb.readers.markup import (
    FIRST_ETEXT_YEAR,
    Element,
    Role,
    by_name,
    parse_xml,
    tag,
    text_of,
    walk,
)

_XML = "{http://www.w3.org/XML/1998/namespace}"
_DIVISIONS = {"div", *(f"div{level}" for level in range(8))}
_KINDS: dict[Role | str, str] = {
    Role.BLOCK: "p ab body text group item list row table epigraph opener closer salute signed "
    "dateline byline trailer argument postscript floatingText u " + " ".join(_DIVISIONS),
    Role.GROUP: "sp",
    Role.LINE: "l",
    Role.SPACED: "cell label s space gap milestone addrLine",
    Role.SILENT: "figDesc desc interp interpGrp index certainty rdg rdgGrp del binaryObject",
    "front matter": "front titlePage castList",
    "back matter": "back",
    "speakers": "speaker",
    "stage directions": "stage set",
    "notes": "note",
    "captions": "figure",
    "running heads": "fw",
}
_ROLES = by_name(_KINDS)
_DIVISION_TYPES = {
    **dict.fromkeys(["contents", "toc"], "contents"),
    **dict.fromkeys(["titlepage", "liminal", "imprimatur", "privilege"], "front matter"),
    **dict.fromkeys(["notes", "footnotes", "endnotes"], "notes"),
    "index": "index",
}
_ORIGINALS = ("sic", "abbr", "orig", "am")
_LIFE_SPAN = re.compile(r"\s*\([^()]*\d{3}[^()]*\)\.?$")
_EDITION = re.compile(r"(?:\s*:[^:]*\b(?:edition|édition|ausgabe)\b[^:]*)+$", re.I)


def read(data: bytes) -> list[Document]:
    """One document a TEI element, of which a teiCorpus has several."""
    root = parse_xml(data)
    works = [each for each in root.iter("{*}TEI", "TEI.2") if each.find("{*}text") is not None]
    documents = [_document(work) for work in works]
    if len(works) > 1:
        ids = [work.get(f"{_XML}id", "") for work in works]
        parts = unique_parts(ids, list(range(1, len(ids) + 1)))
        for document, part in zip(documents, parts, strict=True):
            document.part = part
    return documents


def _document(work: Element) -> Document:
    document = Document([])
    for text in work.findall("{*}text"):
        # A novel may quote a scene; a play is mostly speeches.
        spoken = sum(len(text_of(speech)) for speech in text.iter("{*}sp"))
        is_play = spoken > 0 and 2 * spoken > len(text_of(text.find("{*}body")))
        _space_words(text)
        walk(text, partial(_role, is_play=is_play), document)
        document.describe(language=text.get(f"{_XML}lang"))
    language = work.find("{*}teiHeader//{*}langUsage/{*}language")
    statement = "{*}teiHeader/{*}fileDesc/{*}titleStmt/"
    titles = work.findall(statement + "{*}title")
    title = min(titles, key=lambda each: each.get("type", "main") != "main", default=None)
    document.describe(language=work.get(f"{_XML}lang"))
    # A composer named beside the poet must not take the play out of the poet's works.
    authors = filter(None, map(_name, work.findall(statement + "{*}author")))
    document.describe(
        title=_EDITION.sub("", text_of(title)[:1000]),
        author=next(authors, None),
        coauthors="; ".join(authors),
        year=_year(work),
        language=None if language is None else language.get("ident"),
    )
    return document


def _space_words(text: Element) -> None:
    """Tokenised editions need not have spaces between their words."""
    for word in text.iter("{*}w"):
        following = word.getnext()
        touches = following is not None and not word.tail and tag(following) == "w"
        if touches and following is not None and not (word.get("join") or following.get("join")):
            word.tail = " "


def _role(element: Element, is_play: bool) -> Role | str:
    name, parent = tag(element), element.getparent()
    above = "" if parent is None else tag(parent)
    if name in ("lb", "pb", "cb"):
        return Role.JOIN if element.get("break") == "no" else Role.SPACED
    if above == "choice" and parent is not None:
        chosen = min(parent, key=lambda each: tag(each) in _ORIGINALS)
        return Role.INLINE if element is chosen else Role.SILENT
    if name == "rdg" and parent is not None and parent.find("{*}lem") is None:
        return Role.INLINE if element is parent.find("{*}rdg") else Role.SILENT
    if name == "head":
        if above not in _DIVISIONS and above not in ("body", "lg"):
            return Role.BLOCK
        return Role.TITLE if is_play else Role.HEADING
    if name == "lg":  # A poem of several stanzas is not one paragraph.
        return Role.GROUP if element.find("{*}lg") is None else Role.BLOCK
    if name in _DIVISIONS:
        kind = element.get("type", "").lower()
        if is_play and kind in ("preface", "dedication") and element.find(".//{*}sp") is None:
            return "front matter"
        return _DIVISION_TYPES.get(kind, Role.BLOCK)
    if name == "trailer" and is_play:
        return "stage directions"
    if name in ("stage", "note", "speaker") and (element.tail or "")[:1].isalnum():
        element.tail = f" {element.tail}"  # The words on either side stay apart.
    return _ROLES.get(name, Role.INLINE)


def _name(author: Element) -> str:
    named = author.find("{*}persName")
    named = author if named is None else named
    parts = [text_of(each) for each in named if tag(each) in ("forename", "nameLink", "surname")]
    name = " ".join(parts) or (named.text or "").strip() or text_of(named)
    return _LIFE_SPAN.sub("", name)


def _year(work: Element) -> str:
    """The earliest date of the work. Those of the file's own publication do not count."""
    dates = [
        date
        for path in (
            "{*}standOff/{*}listEvent/{*}event",
            "{*}teiHeader//{*}creation//{*}date",
            "{*}text/{*}front//{*}docDate",
        )
        for date in work.findall(path)
    ]
    for source in work.findall("{*}teiHeader//{*}sourceDesc"):
        for date in source.iter("{*}date"):
            book = next(date.iterancestors("{*}bibl", "{*}biblFull", "{*}biblStruct"), source)
            kind = book.get("type", "").lower()
            if "first" in kind or ("digital" not in kind and _year_of(date) < FIRST_ETEXT_YEAR):
                dates.append(date)
    return min(filter(None, map(_year_of, dates)), default="")


def _year_of(date: Element) -> str:
    return year_in(date.get("when") or date.get("notAfter") or text_of(date))
