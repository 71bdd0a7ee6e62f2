"""Reads EPUB: the pages of the spine, in its order."""

import posixpath
from urllib.parse import unquote

from corpusdb.errors import CorpusError, counted
from corpusdb.metadata import year_in
from corpusdb.readers import html
from corpusdb.readers.document import Document
from corpusdb.readers.markup import FIRST_ETEXT_YEAR, Element, decode_markup, parse_xml, text_of
from corpusdb.readers.packages import member, open_zip
from corpusdb.readers.structure import finish

_OPF = "{http://www.idpf.org/2007/opf}"
_PAGE_TYPES = (
    "",
    "application/xhtml+xml",
    "text/html",
    "image/svg+xml",
    "application/x-dtbook+xml",
    "text/x-oeb1-document",
)


def read(data: bytes) -> Document:
    archive = open_zip(data)
    names = set(archive.namelist())
    container = parse_xml(member(archive, "META-INF/container.xml"))
    location = container.findall(".//{*}rootfile")[0].get("full-path", "")
    package = parse_xml(member(archive, location))
    locked = set()
    if "META-INF/encryption.xml" in names:
        ciphers = parse_xml(member(archive, "META-INF/encryption.xml")).iter("{*}CipherReference")
        locked = {unquote(each.get("URI", "")) for each in ciphers}

    document = Document([])
    items = {item.get("id", ""): item for item in package.iter("{*}item")}
    spine = {
        each.get("idref", ""): each.get("linear") != "no" for each in package.iter("{*}itemref")
    }
    unread = 0
    for id_ in sorted(spine, key=lambda id_: not spine[id_]):
        item = _readable(id_, items)
        link = unquote(id_ if item is None else item.get("href", "").partition("#")[0])
        name = posixpath.normpath(posixpath.join(posixpath.dirname(location), link))
        if item is None or name not in names:
            raise CorpusError(f"its page {link} is missing. Fetch the book again")
        if name in locked:
            raise CorpusError("it is encrypted (DRM). Use a copy without protection")
        if (kind := item.get("media-type", "")) not in _PAGE_TYPES:
            unread += not kind.startswith("image/")
        elif archive.getinfo(name).file_size:
            reason = "" if spine[id_] or not any(spine.values()) else "non-linear pages"
            if "nav" in item.get("properties", "").split():
                reason = "contents"
            html.add_text(html.parse(decode_markup(member(archive, name))), document, reason)
    if unread:
        document.warning = f"passed over {counted(unread, 'page')} in another format than XHTML"

    titles = package.findall(".//{*}title")
    main = [each for each in titles if "main" in _refinements(package, each, "title-type")]
    authors = [each for each in package.iter("{*}creator") if _is_author(package, each)]
    document.describe(
        title=text_of(next(iter(main or titles), None)),
        author="; ".join(map(text_of, authors)),
        language=text_of(package.find(".//{*}language")),
        year=_year(package),
    )
    return finish(document)


def _readable(id_: str, items: dict[str, Element]) -> Element | None:
    """The first page among an item and its fallbacks, or else the item itself."""
    seen, item = set(), items.get(id_)
    while item is not None and item not in seen:
        if item.get("media-type", "") in _PAGE_TYPES:
            return item
        seen.add(item)
        item = items.get(item.get("fallback", ""))
    return items.get(id_)


def _refinements(package: Element, element: Element, name: str) -> list[str]:
    """The values of a property that EPUB 3 attaches to an element of the metadata."""
    return [
        text_of(meta)
        for meta in package.iter("{*}meta")
        if meta.get("refines") == f"#{element.get('id')}" and meta.get("property") == name
    ]


def _is_author(package: Element, creator: Element) -> bool:
    roles = _refinements(package, creator, "role")
    return "aut" in (roles or [creator.get(f"{_OPF}role") or creator.get("role") or "aut"])


def _year(package: Element) -> str:
    """The work's year, if the book gives one. Most dates in an EPUB are those of the file."""
    years = [
        year
        for date in package.iter("{*}date")
        if (year := year_in(text_of(date)))
        and (int(year) < FIRST_ETEXT_YEAR or "original" in date.get(f"{_OPF}event", ""))
    ]
    return min(years, default="")
