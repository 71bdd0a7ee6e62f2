"""Reads HTML and XHTML. The readers of EPUB and Markdown use it too."""

import re
from functools import partial
from html import escape

from lxml import etree

from corpusdb.errors import CorpusError
from corpusdb.metadata import year_in
from corpusdb.readers import walker
from corpusdb.readers.document import Document
from corpusdb.readers.html_structure import STANZAS, heading_level, marked_elements
from corpusdb.readers.markup import Element, decode_markup, parse_xml_text, text_of
from corpusdb.readers.structure import LICENCE, NOTES, finish
from corpusdb.readers.walker import LeftOut, Role, Treatment, by_name, leave_out, walk

_NAVIGATION = LeftOut("navigation")
_PAGE_NUMBERS = LeftOut("page and line numbers", Role.FLOAT)
# After the HTML standard's section on rendering. Other elements may be part of a word.
_ROLES = by_name(
    {
        Role.BLOCK: "p div section article main header footer aside blockquote ul ol li dl dt dd "
        "table tr caption figure figcaption address center hr body details summary form "
        "fieldset legend dialog menu dir search",
        Role.HEADING: "h1 h2 h3 h4 h5 h6 hgroup",
        Role.PREFORMATTED: "pre listing xmp plaintext",
        Role.LINE: "br",
        Role.SPACED: "td th option optgroup text foreignobject",
        Role.APART: "button label input output meter progress q embed svg math marquee",
        Role.PHRASE: "a cite time data abbr dfn tspan",
        Role.SILENT: "script style rp metadata",
        _NAVIGATION: "nav",
        LeftOut("form fields", Role.APART): "select datalist textarea",
        LeftOut("fallback text", Role.NOTE): "noscript noframes noembed iframe object applet "
        "audio video canvas",
        LeftOut("picture descriptions", Role.NOTE): "img desc title",
        LeftOut(walker.HIDDEN.reason, Role.FLOAT): "template",
        walker.DELETIONS: "del",
        walker.RUBY: "rt rtc",
        walker.VARIANTS: "annotation annotation-xml epub:case",
    }
)
# What `epub:type` and ARIA's `role` say of an element.
_MEANINGS = by_name(
    {
        walker.NOTE_MARKS: "noteref backlink",
        _PAGE_NUMBERS: "pagebreak",
        walker.CONTENTS: "toc loi lot landmarks page-list pagelist",
        walker.INDEX: "index",
        walker.NOTES: "footnote footnotes endnote endnotes rearnote rearnotes",
        walker.FRONT_MATTER: "cover titlepage halftitlepage z3998:dramatis-personae",
        LeftOut(LICENCE): "imprint colophon copyright-page",
        walker.STAGE_DIRECTIONS: "z3998:stage-direction",
        _NAVIGATION: "navigation banner contentinfo search",
    }
)
_CLASSES = by_name(
    {
        _PAGE_NUMBERS: "pagenum pageno pagenumber page-number linenum lnum",
        walker.NOTE_MARKS: "fnanchor noteref footnote-ref footnote-reference",
        Role.GROUP: " ".join(STANZAS),
        LeftOut(NOTES): "transnote tnote",
    }
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_BLOCK_STYLE = re.compile(r"display\s*:\s*(?:block|flex|grid|list-item|table|inline-block)", re.I)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(\]\]>|\Z)", re.S)
# An HTML parser takes XHTML's <td/> for an opening tag, and may stop at an early </body>.
_EMPTY = re.compile(r"<(?!br\b)([A-Za-z][\w:]*)(\s[^<>]*)?/>")
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.I)


def read(data: bytes) -> Document:
    root = parse(decode_markup(data))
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
    if re.search(r"<!DOCTYPE[^<>]*\[\s*<!ENTITY", text[:2000]):  # Only XML knows these.
        text = etree.tostring(parse_xml_text(text), encoding=str)
    text = _CDATA.sub(lambda found: escape(found[1], quote=False) if found[2] else found[0], text)
    text = _EARLY_END.sub("", _EMPTY.sub(r"<\1\2></\1>", text))
    root = etree.fromstring(text.encode() or b" ", parser)
    # The parser gives up silently, and the rest of the text would be lost.
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise CorpusError("its elements are nested too deeply to read. Close its open tags")
    if root is None:
        return etree.Element("html")
    for image in root.iter("img"):
        image.text = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", image.get("alt", ""))
    return root


def add_text(root: Element, document: Document, left_out_as: str = "") -> None:
    """Add a page to the document or, given a reason, leave it out."""
    body = root.find("body")
    is_play = body is not None and "z3998:drama" in body.get("epub:type", "")
    roles = partial(_role, is_play=is_play)
    if left_out_as:
        leave_out(root, roles, document, left_out_as)
    else:
        walk(root, roles, document, marked=marked_elements(root), levels=heading_level)


def _role(element: Element, is_play: bool) -> Treatment:
    name = element.tag
    role = _ROLES.get(name, Role.INLINE)
    if role is Role.SILENT or (name == "title" and _is_page_title(element)):
        return Role.SILENT
    if element.attrib and (marked := _marked(element, role)):
        return marked
    if role is Role.HEADING and is_play:
        return Role.TITLE
    if name == "a" and _is_note_mark(element):
        return walker.NOTE_MARKS
    if name == "sup" and text_of(element).isdigit():
        return Role.APART
    if name == "img" and re.fullmatch(r"\W?[^\W\d]", element.text or ""):
        return Role.INLINE  # An ornamental initial.
    if name in ("ul", "ol", "table") and _is_link_list(element):
        return walker.CONTENTS
    if name in ("header", "footer", "aside") and _is_page_furniture(element):
        return _NAVIGATION
    return role


def _marked(element: Element, usual: Treatment) -> Treatment | None:
    """The treatment that the element's attributes call for, if any."""
    for meaning in f"{element.get('epub:type', '')} {element.get('role', '')}".split():
        if meaning == "z3998:persona" and element.tag == "td":
            return walker.SPEAKERS
        role = _MEANINGS.get(meaning.removeprefix("doc-"))
        if isinstance(role, LeftOut):
            return LeftOut(role.reason) if usual is Role.BLOCK else role
    style = element.get("style", "")
    if element.get("hidden", "until-found") != "until-found" or _HIDING_STYLE.search(style):
        return LeftOut(walker.HIDDEN.reason, usual if isinstance(usual, Role) else usual.role)
    for name in element.get("class", "").lower().split():
        if name == "toc" and _is_link_list(element, fewest=1):
            return walker.CONTENTS
        role = _CLASSES.get(name)
        # A page number's class on a long text is an unclosed tag.
        if role and (role not in (_PAGE_NUMBERS, walker.NOTE_MARKS) or len(text_of(element)) < 30):
            return role
    return Role.SPACED if usual is Role.INLINE and _BLOCK_STYLE.search(style) else None


def _is_page_title(title: Element) -> bool:
    return next(title.iterancestors("body", "svg"), None) is None


def _is_note_mark(link: Element) -> bool:
    """Whether it is a raised or bracketed mark that links to a place in a page."""
    mark = text_of(link) if "#" in link.get("href", "") else ""
    if not walker.NOTE_MARK.fullmatch(mark):
        return False
    raised = link.find(".//sup") is not None or next(link.iterancestors("sup"), None) is not None
    return raised or not mark[0].isalnum()


def _is_link_list(element: Element, fewest: int = 3) -> bool:
    links = [link for link in element.iter("a") if re.match(r"[^:]*#", link.get("href", ""))]
    return len(links) >= fewest and sum(len(text_of(a)) for a in links) > 0.7 * len(
        text_of(element)
    )


def _is_page_furniture(element: Element) -> bool:
    """Whether a header, footer or aside lies outside the text that a page marks as its main one."""
    if next(element.iterancestors("main", "article", "section", "blockquote"), None) is not None:
        return False
    return next(element.itersiblings("main", "article", preceding=True), None) is not None or (
        next(element.itersiblings("main", "article"), None) is not None
        and element.find(".//h1") is None
    )
