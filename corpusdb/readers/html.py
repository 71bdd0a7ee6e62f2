"""HTML and XHTML, which EPUB and Markdown also come down to."""

import re
from functools import partial

from lxml import etree

from corpusdb.errors import CorpusError
from corpusdb.metadata import year_in
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.markup import Element, Role, by_name, text_of, walk
from corpusdb.readers.structure import LICENCE, NOTES, finish

_ROLES = by_name(
    {
        Role.BLOCK: "p div section article main header footer aside blockquote ul ol li dl dt dd "
        "table tr caption figure figcaption address center hr body details summary form",
        Role.HEADING: "h1 h2 h3 h4 h5 h6 hgroup",
        Role.PREFORMATTED: "pre",
        Role.LINE: "br",
        Role.SPACED: "td th",
        Role.SILENT: "title script style template noscript svg iframe object select button "
        "textarea rt rp annotation del",
        "navigation": "nav",
    }
)
# What `epub:type` and ARIA's `role` say of an element.
_MEANINGS = by_name(
    {
        Role.SILENT: "noteref backlink pagebreak",
        "contents": "toc loi lot landmarks page-list",
        "index": "index",
        "notes": "footnote footnotes endnote endnotes rearnote rearnotes",
        "front matter": "cover titlepage halftitlepage z3998:dramatis-personae",
        LICENCE: "imprint colophon copyright-page",
        "stage directions": "z3998:stage-direction",
        "navigation": "navigation banner contentinfo search",
    }
)
_CLASSES = by_name(
    {
        Role.SILENT: "pagenum pageno pagenumber page-number linenum lnum fnanchor noteref",
        Role.GROUP: "stanza linegroup",
        NOTES: "transnote tnote",
    }
)
# An HTML parser takes XHTML's <td/> for an opening tag, and may stop at an early </body>.
_EMPTY = re.compile(r"<(?!br\b)([A-Za-z][\w:]*)(\s[^<>]*)?/>")
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.I)


def read(data: bytes) -> Document:
    root = parse(decode(data))
    document = Document([])
    add_text(root, document)
    metas = {
        (meta.get("name") or meta.get("property") or "").lower(): meta.get("content", "")
        for meta in root.iter("meta")
    }
    document.describe(title=metas.get("dc.title"), author=metas.get("author"))
    document.describe(
        title=text_of(root.find("head/title")),
        author=metas.get("dc.creator"),
        language=root.get("lang") or root.get("xml:lang") or metas.get("dc.language"),
        year=year_in(metas.get("article:published_time") or metas.get("date", "")),
    )
    if title := document.metadata.get("title"):
        document.metadata["title"] = re.sub(r"(?i)^the project gutenberg e-?book of ", "", title)
    return finish(document)


def parse(text: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    text = _EARLY_END.sub("", _EMPTY.sub(r"<\1\2></\1>", text))
    root = etree.fromstring(text.encode() + b"<p>", parser)
    # The parser gives up silently, and the rest of the text would be lost.
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise CorpusError("its elements are nested too deeply to read. Close its open tags")
    return root


def add_text(root: Element, document: Document) -> None:
    body = root.find("body")
    is_play = body is not None and "z3998:drama" in body.get("epub:type", "")
    walk(root, partial(_role, is_play=is_play), document)


def _role(element: Element, is_play: bool) -> Role | str:
    name = element.tag
    role = _ROLES.get(name, Role.INLINE)
    if element.attrib and (marked := _marked(element)):
        return marked
    if role is Role.HEADING and is_play:
        return Role.TITLE
    if name in ("ul", "ol", "table") and _is_link_list(element):
        return "contents"
    if name in ("header", "footer", "aside") and _is_page_furniture(element):
        return "navigation"
    return role


def _marked(element: Element) -> Role | str | None:
    for meaning in f"{element.get('epub:type', '')} {element.get('role', '')}".split():
        if meaning == "z3998:persona" and element.tag == "td":
            return "speakers"
        if role := _MEANINGS.get(meaning.removeprefix("doc-")):
            return role
    if "hidden" in element.attrib or "display:none" in element.get("style", "").replace(" ", ""):
        return "hidden text"
    for name in element.get("class", "").lower().split():
        if name == "toc" and _is_link_list(element, fewest=1):
            return "contents"
        # A page number's class on a long text is an unclosed tag.
        if (role := _CLASSES.get(name)) and (role is not Role.SILENT or len(text_of(element)) < 30):
            return role
    return None


def _is_link_list(element: Element, fewest: int = 3) -> bool:
    links = [link for link in element.iter("a") if re.match(r"[^:]*#", link.get("href", ""))]
    return len(links) >= fewest and sum(len(text_of(a)) for a in links) > 0.7 * len(
        text_of(element)
    )


def _is_page_furniture(element: Element) -> bool:
    """Only a page that marks its main text tells us what is not."""
    if next(element.iterancestors("main", "article", "section", "blockquote"), None) is not None:
        return False
    return next(element.itersiblings("main", "article", preceding=True), None) is not None or (
        next(element.itersiblings("main", "article"), None) is not None
        and element.find(".//h1") is None
    )
