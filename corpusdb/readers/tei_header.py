"""The title, authors, year and language of a TEI work."""

import re

from corpusdb.metadata import year_in
from corpusdb.readers.document import Document
from corpusdb.readers.markup import FIRST_ETEXT_YEAR, Element, tag, text_of
from corpusdb.readers.walker import Role, by_name, walk

XML = "{http://www.w3.org/XML/1998/namespace}"

_LIFE_SPAN = re.compile(r"\s*\([^()]*\d{3}[^()]*\)\.?$")
_EDITION = re.compile(r"(?:\s*:[^:]*\b(?:edition|édition|ausgabe)\b[^:]*)+$", re.I)
_NAME_PARTS = by_name(
    {
        Role.APART: "forename surname nameLink genName addName roleName name persName orgName",
        Role.SILENT: "idno note date birth death floruit affiliation email address ptr "
        "occupation nationality sex desc stage",
    }
)
_DATE_ATTRIBUTES = [
    name + kind
    for name in ("when", "notAfter", "to", "from", "notBefore", "value")
    for kind in ("", "-iso")
]
_BEFORE_CHRIST = re.compile(r"\b(\d{1,4}) ?(?:B\.? ?C|v\. ?Chr|av\. ?J|a\. ?C)")


def describe(work: Element, document: Document) -> None:
    language = work.find("{*}teiHeader//{*}langUsage/{*}language")
    statement = "{*}teiHeader/{*}fileDesc/{*}titleStmt/"
    titles = work.findall(statement + "{*}title")
    title = min(titles, key=lambda each: each.get("type", "main") != "main", default=None)
    document.describe(language=work.get(f"{XML}lang"))
    # A composer named beside the poet must not take the play out of the poet's works.
    authors = filter(None, map(name_of, work.findall(statement + "{*}author")))
    document.describe(
        title=_EDITION.sub("", text_of(title)[:1000]),
        author=next(authors, None),
        coauthors="; ".join(authors),
        year=_year(work),
        language=None if language is None else language.get("ident"),
    )


def name_of(author: Element) -> str:
    """The whole name, without identifiers, dates and notes. Of several spellings, the first."""
    named = author.find("{*}persName")
    if named is None or (author.text or "").strip():
        named = author
    scratch = Document([])
    walk(named, lambda each: _NAME_PARTS.get(tag(each), Role.INLINE), scratch)
    name = re.sub(r"\(\W*\)", "", " ".join(scratch.paragraphs)[:1000])
    return _LIFE_SPAN.sub("", name).strip(" ,;")


def _year(work: Element) -> str:
    """The earliest date of the work. Those of the file's own publication do not count."""
    dates = [
        date
        for path in (
            "{*}standOff/{*}listEvent/{*}event",
            "{*}teiHeader//{*}creation//{*}date",
            "{*}teiHeader//{*}origDate",
            "{*}text/{*}front//{*}docDate",
        )
        for date in work.findall(path)
    ]
    dates += [each for each in work.findall("{*}teiHeader//{*}creation") if not len(each)]
    for source in work.findall("{*}teiHeader//{*}sourceDesc"):
        for date in source.iter("{*}date"):
            book = next(date.iterancestors("{*}bibl", "{*}biblFull", "{*}biblStruct"), source)
            kind = book.get("type", "").lower()
            is_early = (_year_of(date) or 0) < FIRST_ETEXT_YEAR
            of_a_person = next(date.iterancestors("{*}author", "{*}editor"), None) is not None
            if not of_a_person and ("first" in kind or ("digital" not in kind and is_early)):
                dates.append(date)
    return str(min(filter(None, map(_year_of, dates)), default=""))


def _year_of(date: Element) -> int | None:
    value = next(filter(None, map(date.get, _DATE_ATTRIBUTES)), "").strip()
    if year := re.match(r"-\d{1,6}(?!\d)|\d{3,4}(?=$|[-/T])", value):
        return int(year[0])
    if year := _BEFORE_CHRIST.search(text_of(date)):
        return -int(year[1])
    return int(year_in(value or text_of(date)) or 0) or None
