"""EPUB: the pages of the spine, in its order."""

import posixpath
from urllib.parse import unquote

from corpusdb.errors import CorpusError
from corpusdb.metadata import year_in
from corpusdb.readers import html
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.markup import FIRST_ETEXT_YEAR, Element, parse_xml, text_of
from corpusdb.readers.packages import member, open_zip
from corpusdb.readers.structure import finish

_OPF = "{http://www.idpf.org/2007/opf}"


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
    items = {item.get("id"): item for item in package.iter("{*}item")}
    for id_ in dict.fromkeys(each.get("idref") for each in package.iter("{*}itemref")):
        item = items.get(id_)
        link = unquote(str(id_) if item is None else item.get("href", "").partition("#")[0])
        name = posixpath.normpath(posixpath.join(posixpath.dirname(location), link))
        if item is None or name not in names:
            raise CorpusError(f"its page {link} is missing. Fetch the book again")
        if name in locked:
            raise CorpusError("it is encrypted (DRM). Use a copy without protection")
        if item.get("media-type", "").startswith("image/") or not archive.getinfo(name).file_size:
            continue
        page = html.parse(decode(member(archive, name)))
        if "nav" in item.get("properties", "").split():
            document.leave_out("contents", text_of(page.find("body")))
        else:
            html.add_text(page, document)

    authors = [e for e in package.iter("{*}creator") if e.get(f"{_OPF}role", "aut") == "aut"]
    document.describe(
        title=text_of(package.find(".//{*}title")),
        author="; ".join(map(text_of, authors)),
        language=text_of(package.find(".//{*}language")),
        year=_year(package),
    )
    return finish(document)


def _year(package: Element) -> str:
    """The date of an EPUB is as a rule that of the file."""
    years = [
        year
        for date in package.iter("{*}date")
        if (year := year_in(text_of(date)))
        and (year < FIRST_ETEXT_YEAR or "original" in date.get(f"{_OPF}event", ""))
    ]
    return min(years, default="")
