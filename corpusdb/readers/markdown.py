"""Markdown, with its title, author, year and language from a block at the top."""

import re

from markdown_it import MarkdownIt

from corpusdb.metadata import year_in
from corpusdb.readers import html
from corpusdb.readers.decoding import decode
from corpusdb.readers.document import Document
from corpusdb.readers.markup import text_of
from corpusdb.readers.structure import finish

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w-]+:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_FIELD = r"(?:#+ +)?(title|author|year|date|lang|language):[ \t]*(\S.*)"
_OPENING_FIELDS = re.compile(rf"(?:\s*{_FIELD}\n){{2,}}", re.I)
_NOTE_MARK = re.compile(r"\[\^[^\]\s]{1,40}\]:?")


def read(data: bytes) -> Document:
    text = decode(data)
    document = Document([])
    if top := _FRONT_MATTER.match(text) or _OPENING_FIELDS.match(text):
        found = re.findall(f"^{_FIELD}", top[0], re.I | re.M)
        fields = {name.lower(): value.strip().strip("\"'[]") for name, value in found}
        document.describe(
            title=fields.get("title"),
            author=fields.get("author"),
            year=year_in(fields.get("year") or fields.get("date", "")),
            language=fields.get("language") or fields.get("lang"),
        )
        text = text[top.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    page = html.parse(parser.render(_NOTE_MARK.sub("", text)))
    html.add_text(page, document)
    if len(titles := page.findall(".//h1")) == 1:
        document.describe(title=text_of(titles[0]))
    return finish(document)
